/** Before a sort with a limit, drops in one pass the rows that the first key alone rules out. */
import { portable } from '../../base/portable.js';
import { firstIndex } from '../../base/search.js';
import { bind } from '../../expression/bind.js';
import { type Bound, columnIn } from '../../expression/bound.js';
import type { Code } from '../../expression/code.js';
import type { Expr } from '../../expression/expr.js';
import { NULL_CODE } from '../../segment/dictionary.js';
import { distinctRows } from '../../segment/distinct.js';
import { originOf } from '../../segment/table.js';
import { columnOf, isPlainNumber } from '../evaluate.js';
import type { Execution } from '../execution.js';
import type { SortKey } from '../plan.js';
import { RowLoop } from '../row-loop.js';
import { timesOf } from '../scan.js';
import { narrow } from '../select-rows.js';
import { lanesOf, rowsIn, runSpans, type Span } from '../spans.js';
import { isSortedTime, type View, withRows } from '../view.js';
import { bestRows, type Candidates, candidateKeeper } from './candidates.js';
import { isInCodeOrder, isNumericOrder } from './sort-words.js';

/** With fewer rows than this for each one wanted, sorting them all is as quick. */
const LEAST_ROWS_PER_WANTED = 8;
const FEWEST_ROWS_TO_THIN = 1024;

/** A view with at least the first `wanted` rows by `key`, in their original order. */
export async function thinToTop(source: View, key: SortKey, wanted: number, execution: Execution): Promise<View> {
  const isWorthIt = (view: View) => rowsIn(view.spans) > Math.max(FEWEST_ROWS_TO_THIN, wanted * LEAST_ROWS_PER_WANTED);
  if (wanted === 0 || !isWorthIt(source)) return source;
  const bound = bind(key.expr, source.table, execution.lookups);
  const canTrim = isSortedTime(source, bound) && source.conditions.length === 0 && isNumericOrder(key.order);
  const view = canTrim ? { ...source, spans: source.spans.map((span) => trim(span, source, key, wanted)) } : source;
  if (!isWorthIt(view)) return view;

  return keepCandidates(view, bound, key, wanted, undefined, execution);
}

/** A view with at least the first `wanted` rows by `key` for each value of `per`, which keep their order. */
export async function thinEachToTop(source: View, per: Expr, key: SortKey, wanted: number, execution: Execution) {
  if (wanted === 0 || rowsIn(source.spans) <= FEWEST_ROWS_TO_THIN) return source;
  const view = await narrow(source, execution);
  const { numbers, examples } = distinctRows((await columnOf(per, view.table, execution)).vector(), execution.scope);
  if (numbers.length <= examples.length * wanted * LEAST_ROWS_PER_WANTED) return view;
  return keepCandidates(view, bind(key.expr, view.table, execution.lookups), key, wanted, numbers, execution);
}

async function keepCandidates(
  view: View,
  bound: Bound,
  key: SortKey,
  wanted: number,
  partitions: Int32Array | undefined,
  execution: Execution,
): Promise<View> {
  const loop = new RowLoop(view, execution);
  const code = scoreOf(bound, key, view, loop);
  if (!code) return view;
  const [sign, lowest] = key.descending ? ['-', Number.POSITIVE_INFINITY] : ['+', Number.NEGATIVE_INFINITY];
  const keeper = loop.kernel.capture(portable(candidateKeeper, { wanted, scoreOfNaN: -lowest }));
  const locate = `const candidates = (output[${partitions ? loop.kernel.array(partitions)('row') : 0}] ??= ${keeper}.create());
    let threshold = +candidates.threshold;`;
  const offer = `const score = ${code.isNull} ? ${key.nullsLast ? Number.POSITIVE_INFINITY : lowest} : ${sign}${code.value};
    if (!(score > threshold)) threshold = +${keeper}.offer(candidates, score, row);`;
  const statements = partitions ? loop.forEachRow(`${locate}\n${offer}`) : `${locate}\n${loop.forEachRow(offer)}`;
  const lanes = await runSpans<Candidates>(
    loop.build('topRows', statements),
    lanesOf(view.spans, execution),
    execution,
  );
  const found = lanes.flatMap((lane) => Object.entries(lane));
  const rows = [...Map.groupBy(found, ([partition]) => partition).values()].flatMap((entries) =>
    bestRows(
      entries.map(([, candidates]) => candidates),
      wanted,
    ),
  );
  return withRows(view, execution.scope.copy(Int32Array.from(rows)), execution.scope);
}

function scoreOf(bound: Bound, { order }: SortKey, view: View, loop: RowLoop): Code | undefined {
  if (isPlainNumber(bound)) return isNumericOrder(order) ? loop.generator.generate(bound) : undefined;
  const vector = bound.kind === 'column' ? originOf(columnIn(view.table, bound)) : undefined;
  if (vector?.kind !== 'coded' || !isInCodeOrder(vector, order)) return undefined;
  const code = loop.generator.domainOf(bound).index();
  return { isNull: `(${code} === ${NULL_CODE})`, value: code, isPure: true };
}

/** Keeps the earliest or latest rows of a span that is sorted by time, and the rows tied with them. */
function trim({ from, to }: Span, view: View, { descending }: SortKey, wanted: number): Span {
  if (to - from <= wanted) return { from, to };
  const times = timesOf(view.table);
  if (descending) return { from: firstIndex(from, to, (row) => times[row] >= times[to - wanted]), to };
  return { from, to: firstIndex(from, to, (row) => times[row] > times[from + wanted - 1]) };
}
