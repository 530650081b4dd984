/** A key that depends only on sorted times is the same for runs of adjacent rows, so the loop never reads a time. */
import { DruidError } from '../../base/errors.js';
import { firstIndex } from '../../base/search.js';
import { type Bound, columnsIn } from '../../expression/bound.js';
import { TIME_BUCKET } from '../../expression/functions/time-bucket.js';
import { vectorOf } from '../../segment/build-vector.js';
import { distinctRows } from '../../segment/distinct.js';
import { takeRows } from '../../segment/table.js';
import { gather, takeVector } from '../../segment/take.js';
import type { Vector } from '../../segment/vector.js';
import { bucketsOf, type Granularity } from '../../time/granularity.js';
import { evaluate } from '../evaluate.js';
import type { Execution } from '../execution.js';
import { RowLoop } from '../row-loop.js';
import { timesOf } from '../scan.js';
import { rowsIn, type Span } from '../spans.js';
import { isSortedTime, type View } from '../view.js';
import type { DenseKey } from './dense-keys.js';

export interface TimeRuns {
  /** The tag of each is the key's digit. */
  readonly spans: readonly Span[];
  readonly key: DenseKey;
  /** The key of every row of the table. */
  column(): Vector;
}

/** The spans that share a key, and the key of each. */
interface KeyedSpans {
  readonly spans: readonly Span[];
  readonly values: Vector;
}

/** With shorter runs than this, searching for their ends costs more than computing each row's key. */
const SHORTEST_AVERAGE_RUN = 64;

export async function timeRuns(bound: Bound, view: View, execution: Execution): Promise<TimeRuns | undefined> {
  const { scope } = execution;
  const runs = runsOfBuckets(bound, view, execution) ?? (await runsOfSteps(bound, view, execution));
  if (!runs) return undefined;
  const { numbers, examples } = distinctRows(runs.values, scope);
  const spans = runs.spans.map(({ from, to }, run) => ({ from, to, tag: numbers[run] }));
  const decode = (digits: Int32Array) => takeVector(runs.values, gather(examples, digits, scope), scope);
  const column = () => {
    const runOfRow = scope.zeros(Int32Array, view.table.rowCount);
    for (const [run, { from, to }] of spans.entries()) runOfRow.fill(run, from, to);
    return takeVector(runs.values, runOfRow, scope);
  };
  return { spans, key: { size: examples.length, digit: () => 'tag', decode }, column };
}

function runsOfBuckets(bound: Bound, view: View, { scope }: Execution): KeyedSpans | undefined {
  if (bound.kind !== 'call' || bound.site.name !== TIME_BUCKET.name || !isSortedTime(view, bound.args[0])) {
    return undefined;
  }
  const buckets = bucketsOf(bound.site.options as Granularity);
  const starts: number[] = [];
  const spans = splitByTime(view, (time) => {
    starts.push(buckets.start(time));
    return buckets.next(starts[starts.length - 1]);
  });
  return spans && { spans, values: vectorOf('LONG', starts, scope) };
}

/** For any other expression that reads the time only to some step, such as the name of its day. */
async function runsOfSteps(bound: Bound, view: View, execution: Execution): Promise<KeyedSpans | undefined> {
  const [time] = columnsIn(bound);
  if (!time || !isSortedTime(view, time)) return undefined;
  const { generator } = new RowLoop(view, execution);
  const step = generator.stepOfOnlyInput(bound, time);
  if (!step || generator.domainOf(bound).size > mostRunsOf(view)) return undefined;
  const spans = splitByTime(view, (millis) => (Math.floor(millis / step) + 1) * step);
  if (!spans) return undefined;
  const firstRows = execution.scope.copy(Int32Array.from(spans, ({ from }) => from));
  try {
    return { spans, values: await evaluate(bound, takeRows(view.table, firstRows, execution.scope), execution) };
  } catch (error) {
    // The rows that the key fails for may be ones that the filter drops.
    if (error instanceof DruidError && !execution.signal.aborted) return undefined;
    throw error;
  }
}

function mostRunsOf(view: View): number {
  return view.spans.length + rowsIn(view.spans) / SHORTEST_AVERAGE_RUN;
}

/** `endOf` is asked once for each run, in order, for the time at which it ends. Nothing, when there are none or too many. */
function splitByTime(view: View, endOf: (time: number) => number): Span[] | undefined {
  const times = timesOf(view.table);
  const mostRuns = mostRunsOf(view);
  const spans: Span[] = [];
  for (const span of view.spans) {
    for (let from = span.from; from < span.to;) {
      const end = endOf(times[from]);
      const to = times[span.to - 1] < end ? span.to : firstIndex(from + 1, span.to, (row) => times[row] >= end);
      if (spans.push({ from, to }) > mostRuns) return undefined;
      from = to;
    }
  }
  return spans.length > 0 ? spans : undefined;
}
