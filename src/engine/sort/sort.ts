/** The sort operator, which also applies the limit above it. It orders row numbers, and moves no column. */
import { fillAscending } from '../../base/collections.js';
import { type Comparator, nullsFirst } from '../../base/compare.js';
import { radixSort } from '../../base/radix-sort.js';
import { bind } from '../../expression/bind.js';
import { type Expr, isNull } from '../../expression/expr.js';
import type { Column } from '../../segment/table.js';
import { gatherInto } from '../../segment/take.js';
import { columnOf, materialize } from '../evaluate.js';
import type { Execution } from '../execution.js';
import { reduceParts } from '../parts.js';
import type { PlanOf, SortKey } from '../plan.js';
import { narrow } from '../select-rows.js';
import { type Part, resolve, type View, viewOf, withRows } from '../view.js';
import { ranksBy, sortWords, type Words } from './sort-words.js';
import { thinEachToTop, thinToTop } from './top-rows.js';

const LONGEST_LOAD_BY_LOOP = 256;

type Order = Pick<PlanOf<'sort'>, 'keys' | 'reversesTies'>;

/** Gives only the first `wanted` rows. */
export async function sort(parts: readonly Part[], order: Order, wanted: number, execution: Execution): Promise<View> {
  if (parts.length === 1) return sortView(await parts[0](execution), order, wanted, execution);
  const sortsParts = Number.isFinite(wanted) || order.reversesTies;
  const table = await reduceParts(parts, execution, async (view, inPart) =>
    materialize(sortsParts ? await sortView(view, order, wanted, inPart) : view, inPart),
  );
  return sortView(viewOf(table), { keys: order.keys }, wanted, execution);
}

/** Gives at least the first `wanted` rows for each value of the first key. */
export function sortEach(parts: readonly Part[], order: Order, wanted: number, execution: Execution): Promise<View> {
  const [per, key] = order.keys;
  return sort(thinEachToTop(parts, [per.expr], key, wanted), order, Number.POSITIVE_INFINITY, execution);
}

async function sortView(source: View, order: Order, wanted: number, execution: Execution): Promise<View> {
  const resolved = order.keys.map((key) => ({ ...key, expr: resolve(source, key.expr) }));
  const keys = resolved.flatMap((key): SortKey[] =>
    key.nullsLast && !key.descending ? [{ expr: isNull(key.expr) }, key] : [key],
  );
  const thinned =
    keys.length > 0 && !resolved[0].comparator ? await thinToTop(source, resolved[0], wanted, execution) : source;
  const view = await narrow(thinned, execution);
  const columns: Column[] = [];
  for (const { expr } of keys) columns.push(await columnOf(expr, view.table, execution));

  // A later key is read only if the earlier ones leave a tie.
  const levels: { readonly words: Words[number]; readonly flip: number }[] = [];
  let keysRead = 0;
  const levelAt = (depth: number) => {
    while (depth >= levels.length && keysRead < keys.length) {
      const { order: textOrder, descending, comparator } = keys[keysRead];
      const vector = columns[keysRead++].vector();
      const words = comparator
        ? [ranksBy(vector, compile(comparator, view, execution), execution.scope)]
        : sortWords(vector, textOrder, execution.scope);
      levels.push(...words.map((word) => ({ words: word, flip: descending ? -1 : 0 })));
    }
    return levels.at(depth);
  };
  const rows = fillAscending(execution.scope.allocate(Int32Array, view.table.rowCount));
  if (order.reversesTies) rows.reverse();
  const loadWords = (items: Int32Array, target: Uint32Array, from: number, to: number, depth: number) => {
    const level = levelAt(depth);
    if (!level) return false;
    const { words, flip } = level;
    if (to - from <= LONGEST_LOAD_BY_LOOP) for (let i = from; i < to; i++) target[i] = words[items[i]];
    else gatherInto(words, items.subarray(from, to), target.subarray(from, to));
    if (flip !== 0) for (let i = from; i < to; i++) target[i] ^= flip;
    return true;
  };
  radixSort(rows, loadWords, Math.min(wanted, rows.length));
  return withRows(view, rows.subarray(0, Math.min(wanted, rows.length)), execution.scope);
}

function compile(comparator: Expr, view: View, { lookups }: Execution): Comparator {
  return nullsFirst(bind(resolve(view, comparator), view.table, lookups).constant as Comparator);
}
