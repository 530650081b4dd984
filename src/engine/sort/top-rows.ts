/** Before a sort with a limit, drops in one pass the rows that the first key alone rules out. */
import { portable } from '../../base/portable.js';
import { firstIndex } from '../../base/search.js';
import { bind } from '../../expression/bind.js';
import { type Bound, columnIn } from '../../expression/bound.js';
import type { Code } from '../../expression/code.js';
import type { Expr } from '../../expression/expr.js';
import { NULL_CODE } from '../../segment/dictionary.js';
import { originOf } from '../../segment/table.js';
import { isPlainNumber } from '../evaluate.js';
import type { Execution } from '../execution.js';
import { type DenseKey, denseKey, keyOfDistinctNumbers, slotOfKeys } from '../group/dense-keys.js';
import type { SortKey } from '../plan.js';
import { RowLoop } from '../row-loop.js';
import { timesOf } from '../scan.js';
import { dealSpans, laneCountFor, morselsOf, rowsIn, runSpans, type Span } from '../spans.js';
import { isSortedTime, type Part, resolve, type View, withRows } from '../view.js';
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
  const view = canTrim ? { ...source, spans: trim(source, key, wanted) } : source;
  if (!isWorthIt(view)) return view;

  return keepCandidates(view, bound, key, wanted, [], execution);
}

/** Parts with at least the first `wanted` rows by `key` for each combination of `per`, which keep their order. */
export function thinEachToTop(parts: readonly Part[], per: readonly Expr[], key: SortKey | undefined, wanted: number) {
  if (!key || key.comparator || wanted === 0) return parts;
  return parts.map(
    (part): Part =>
      async (execution) => {
        const view = await part(execution);
        const rowCount = rowsIn(view.spans);
        if (rowCount <= FEWEST_ROWS_TO_THIN) return view;
        const bindOutput = (expr: Expr) => bind(resolve(view, expr), view.table, execution.lookups);
        const partitionKeys: DenseKey[] = [];
        let kept = wanted;
        for (const expr of per) {
          const bound = bindOutput(expr);
          const partitionKey = (await denseKey(bound, view, execution)) ?? keyOfDistinctNumbers(bound, view, execution);
          if (!partitionKey) return view;
          partitionKeys.push(partitionKey);
          kept *= partitionKey.size;
        }
        if (rowCount <= kept * LEAST_ROWS_PER_WANTED) return view;
        return keepCandidates(view, bindOutput(key.expr), key, wanted, partitionKeys, execution);
      },
  );
}

async function keepCandidates(
  view: View,
  bound: Bound,
  key: SortKey,
  wanted: number,
  partitionKeys: readonly DenseKey[],
  execution: Execution,
): Promise<View> {
  const loop = new RowLoop(view, execution);
  const code = scoreOf(bound, key, view, loop);
  if (!code) return view;
  const [sign, lowest] = key.descending ? ['-', Number.POSITIVE_INFINITY] : ['+', Number.NEGATIVE_INFINITY];
  const keeper = loop.kernel.capture(portable(candidateKeeper, { wanted, scoreOfNaN: -lowest }));
  const locate = `const candidates = (output[${slotOfKeys(partitionKeys, loop.generator)}] ??= ${keeper}.create());
    let threshold = +candidates.threshold;`;
  const offer = `const score = ${code.isNull} ? ${key.nullsLast ? Number.POSITIVE_INFINITY : lowest} : ${sign}${code.value};
    if (!(score > threshold)) threshold = +${keeper}.offer(candidates, score, row);`;
  const isPartitioned = partitionKeys.length > 0;
  const statements = isPartitioned ? loop.forEachRow(`${locate}\n${offer}`) : `${locate}\n${loop.forEachRow(offer)}`;
  // Each lane finds its own thresholds, so there are no spare ones.
  const laneCount = Math.min(laneCountFor(rowsIn(view.spans), execution), execution.threads);
  const spans = dealSpans(morselsOf(view.spans), laneCount);
  const lanes = await runSpans<Candidates>(loop.build('topRows', statements), spans, execution);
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

/** Each span is sorted by time, so any that has enough rows tells a time beyond which no row of any span is wanted. */
function trim({ spans, table }: View, { descending }: SortKey, wanted: number): readonly Span[] {
  const times = timesOf(table);
  const full = spans.filter(({ from, to }) => to - from >= wanted);
  if (full.length === 0) return spans;
  const limits = full.map(({ from, to }) => times[descending ? to - wanted : from + wanted - 1]);
  const limit = limits.reduce((a, b) => (descending ? Math.max(a, b) : Math.min(a, b)));
  const within = ({ from, to }: Span): Span =>
    descending
      ? { from: firstIndex(from, to, (row) => times[row] >= limit), to }
      : { from, to: firstIndex(from, to, (row) => times[row] > limit) };
  const reaches = ({ from, to }: Span) => from < to && (descending ? times[to - 1] >= limit : times[from] <= limit);
  return spans.filter(reaches).map(within);
}
