/** Finds the rows of a view that pass its conditions. */
import { fillAscending } from '../base/collections.js';
import type { Execution } from './execution.js';
import { RowLoop } from './row-loop.js';
import { dealSpans, laneCountFor, morselsOf, rowsIn, runSpans, type Span, type SpanKernel } from './spans.js';
import { isWhole, type View, withRows } from './view.js';

/** With a limit, the first round looks at this many rows, and each later one at four times as many. */
const FIRST_ROUND_ROWS = 4096;

/** The numbers of the first `limit` rows that pass, in order. */
export async function selectRows(view: View, execution: Execution, limit = Number.POSITIVE_INFINITY) {
  const total = rowsIn(view.spans);
  if (view.conditions.length === 0) return listRows(sliceSpans(view.spans, 0, limit), execution);
  const rows = execution.scope.allocate(Int32Array, total);
  const loop = new RowLoop(view, execution);
  const keep = `${loop.kernel.array(rows)('tag + kept++')} = row;`;
  const kernel = loop.build(
    'selectRows',
    `let kept = output[span] | 0;\n${loop.forEachRow(keep)}\noutput[span] = kept;`,
  );
  let count = 0;
  let roundRows = limit < total ? Math.max(limit, FIRST_ROUND_ROWS) : total;
  for (let seen = 0; seen < total && count < limit; seen += roundRows, roundRows *= 4) {
    count = await keepRows(kernel, sliceSpans(view.spans, seen, roundRows), rows, count, execution);
  }
  return rows.subarray(0, Math.min(count, limit));
}

/**
 * Runs a kernel that writes some numbers for each span to `kept`, from index `tag` on, and how many to `output[span]`.
 * Closes the gaps between them, and gives the index after the last.
 */
export async function keepRows(
  kernel: SpanKernel,
  spans: readonly Span[],
  kept: Int32Array,
  start: number,
  execution: Execution,
): Promise<number> {
  let position = start;
  const morsels = morselsOf(spans).map(({ from, to }) => {
    position += to - from;
    return { from, to, tag: position - (to - from) };
  });
  const lanes = dealSpans(morsels, laneCountFor(position - start, execution));
  const counts = (await runSpans<number>(kernel, lanes, execution)).flat();
  let end = start;
  morsels.forEach(({ tag }, index) => {
    if (tag !== end) kept.copyWithin(end, tag, tag + counts[index]);
    end += counts[index];
  });
  return end;
}

function listRows(spans: readonly Span[], { scope }: Execution): Int32Array {
  const rows = scope.allocate(Int32Array, rowsIn(spans));
  let at = 0;
  for (const { from, to } of spans) {
    fillAscending(rows.subarray(at, at + to - from), from);
    at += to - from;
  }
  return rows;
}

/** The `count` rows that come after the first `skipped`. */
function sliceSpans(spans: readonly Span[], skipped: number, count: number): Span[] {
  const sliced: Span[] = [];
  let passed = 0;
  for (const { from, to } of spans) {
    const start = from + Math.max(0, skipped - passed);
    const end = Math.min(to, from + skipped + count - passed);
    if (start < end) sliced.push({ from: start, to: end });
    passed += to - from;
  }
  return sliced;
}

/** The same view over a table that holds just its rows, so that an expression can be computed for the whole table. */
export async function narrow(view: View, execution: Execution): Promise<View> {
  return isWhole(view) ? view : withRows(view, await selectRows(view, execution), execution.scope);
}
