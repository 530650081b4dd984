/** Runs a kernel over spans of rows, a morsel at a time, on as many threads as the work is worth. */
import { sumOf } from '../base/collections.js';
import { defineMaker, type Recipe } from '../base/portable.js';
import { compileKernel, type Kernel, type KernelFunction } from '../expression/kernel.js';
import type { Execution } from './execution.js';
import { Pace } from './pace.js';
import { type LaneTask, runLanes } from './pool.js';

/** The rows from `from` up to `to`. The kernel is given `tag`, and makes of it what it likes. */
export interface Span {
  readonly from: number;
  readonly to: number;
  readonly tag?: number;
}

/**
 * The parameters of a kernel that runs over spans. `output` is an array for the lane, which the caller gets back, and
 * `span` counts the lane's spans. A span without rows must change nothing but `output`.
 */
export const SPAN_PARAMETERS = ['from', 'to', 'tag', 'lane', 'output', 'span'];

export interface SpanKernel extends Kernel {
  /** Its rows may be slow, so it is given each span in pieces, in order, that are short enough to stop between. */
  readonly isPaced?: boolean;
}

const MORSEL_ROWS = 65_536;
/** Less than this is done sooner than a worker wakes. */
export const LEAST_ROWS_PER_LANE = 100_000;
/** More lanes than threads, so that a thread that starts late or runs slowly holds nobody up. */
const LANES_PER_THREAD = 4;

export function rowsIn(spans: readonly Span[]): number {
  return sumOf(spans, ({ from, to }) => to - from);
}

export function wholeOf(rowCount: number): Span[] {
  return [{ from: 0, to: rowCount }];
}

export function morselsOf(spans: readonly Span[], rows = MORSEL_ROWS): Span[] {
  const morsels: Span[] = [];
  for (const { from, to, tag } of spans) {
    for (let start = from; start < to; start += rows)
      morsels.push({ from: start, to: Math.min(to, start + rows), tag });
  }
  return morsels;
}

export function laneCountFor(rowCount: number, { threads }: Execution): number {
  if (threads === 1) return 1;
  return Math.max(1, Math.min(threads * LANES_PER_THREAD, Math.floor(rowCount / LEAST_ROWS_PER_LANE)));
}

/** Deals spans, in order and whole, into `laneCount` lanes of about equal work. */
export function dealSpans(spans: readonly Span[], laneCount: number): Span[][] {
  const rowsPerLane = Math.max(1, rowsIn(spans)) / laneCount;
  const lanes = Array.from({ length: laneCount }, (): Span[] => []);
  let rows = 0;
  for (const span of spans) {
    const middle = rows + (span.to - span.from) / 2;
    lanes[Math.min(laneCount - 1, Math.floor(middle / rowsPerLane))].push(span);
    rows += span.to - span.from;
  }
  return lanes;
}

/** For a kernel that does not care how its rows are split. */
export function lanesOf(spans: readonly Span[], execution: Execution): Span[][] {
  return dealSpans(morselsOf(spans), laneCountFor(rowsIn(spans), execution));
}

interface SpanJob<Input> {
  readonly source: string;
  readonly isPaced?: boolean;
  readonly inputs: readonly Input[];
  /** For each lane: from, to and tag of each span. */
  readonly lanes: readonly Int32Array[];
}

/** Gives each lane's `output`. */
export function runSpans<Item>(kernel: SpanKernel, lanes: readonly (readonly Span[])[], execution: Execution) {
  const { source, inputs, isPaced } = kernel;
  const job = { source, isPaced, lanes: lanes.map(packSpans) };
  const recipes = inputs.map((input) => input.recipe);
  const isPortable = recipes.every((recipe) => recipe !== undefined);
  const task = {
    value: spanTask<Item>({ ...job, inputs: inputs.map((input) => input.value) }),
    recipe: isPortable ? { maker: SPAN_TASK, input: { ...job, inputs: recipes } } : undefined,
  };
  return runLanes(task, lanes.length, execution);
}

function packSpans(spans: readonly Span[]): Int32Array {
  const packed = new Int32Array(spans.length * 3);
  spans.forEach(({ from, to, tag = 0 }, index) => {
    packed[index * 3] = from;
    packed[index * 3 + 1] = to;
    packed[index * 3 + 2] = tag;
  });
  return packed;
}

function spanTask<Item>({ source, isPaced, inputs: given, lanes }: SpanJob<unknown>): LaneTask<Item[]> {
  // Frozen copies all have one hidden class, so no later query makes the kernel bail out.
  const inputs = Object.freeze([...given]);
  const kernel = compileKernel(source);
  return async (lane, checkpoint) => {
    const output: Item[] = [];
    const spans = lanes[lane];
    if (spans.length > 0) rehearse(kernel, inputs, spans, lane);
    const pace = isPaced ? new Pace() : undefined;
    let rowsToCheckpoint = 0;
    for (let span = 0; span * 3 < spans.length; span++) {
      let from = spans[span * 3];
      const end = spans[span * 3 + 1];
      do {
        if (rowsToCheckpoint <= 0) {
          pace?.stop();
          await checkpoint();
          rowsToCheckpoint = pace?.start() ?? MORSEL_ROWS / 2;
        }
        const to = pace ? Math.min(end, from + rowsToCheckpoint) : end;
        kernel(inputs, from, to, spans[span * 3 + 2], lane, output, span);
        rowsToCheckpoint -= to - from;
        from = to;
      } while (from < end);
    }
    return output;
  };
}

const REHEARSALS = 128;
const SHORTEST_REHEARSED_SPAN = 2 ** 13;

/**
 * V8 records types, and decides to optimize, by how much of a function it has interpreted. Given only long spans, a kernel
 * is optimized before the code around its loop has types. It bails out there, and then stays in a version that is entered
 * in mid-loop and is three times slower. Calls without rows prevent and cure that, and cost next to nothing.
 */
function rehearse(kernel: KernelFunction, inputs: readonly unknown[], [from, to, tag]: Int32Array, lane: number): void {
  if (to - from < SHORTEST_REHEARSED_SPAN) return;
  // The second array shows a kernel that has begun to record what a new output is like.
  for (const unread of [[], []]) {
    for (let call = 0; call < REHEARSALS; call++) kernel(inputs, from, from, tag, lane, unread, 0);
  }
}

const SPAN_TASK = 'spanTask';

export function spanTaskMaker(follow: (recipe: Recipe) => unknown) {
  return defineMaker(SPAN_TASK, (job: SpanJob<Recipe>) => spanTask({ ...job, inputs: job.inputs.map(follow) }));
}
