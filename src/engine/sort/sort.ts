/** The sort operator, which also applies the limit above it. It orders row numbers, and moves no column. */
import { fillAscending } from '../../base/collections.js';
import { type Comparator, nullsFirst } from '../../base/compare.js';
import { radixSortInSteps } from '../../base/radix-sort.js';
import { bind } from '../../expression/bind.js';
import { type Expr, isNull } from '../../expression/expr.js';
import type { Column } from '../../segment/table.js';
import { gatherInto } from '../../segment/take.js';
import type { Vector } from '../../segment/vector.js';
import { checkpoint, inTurns } from '../checkpoint.js';
import { columnOf, materialize } from '../evaluate.js';
import type { Execution } from '../execution.js';
import { reduceParts } from '../parts.js';
import type { PlanOf, SortKey } from '../plan.js';
import { narrow } from '../select-rows.js';
import { type Part, resolve, type View, viewOf, withRows } from '../view.js';
import { type Level, ranksBy, sortWords } from './sort-words.js';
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
  const keys = resolved.flatMap(withNullsPlaced);
  const thinned =
    keys.length > 0 && !resolved[0].comparator ? await thinToTop(source, resolved[0], wanted, execution) : source;
  const view = await narrow(thinned, execution);
  const columns: Column[] = [];
  for (const { expr } of keys) columns.push(await columnOf(expr, view.table, execution));

  const levels: Level[] = [];
  const rows = fillAscending(execution.scope.allocate(Int32Array, view.table.rowCount));
  if (order.reversesTies) rows.reverse();
  const loadWords = (items: Int32Array, target: Uint32Array, from: number, to: number, depth: number) => {
    const level = levels.at(depth);
    if (!level) return false;
    const { words, flip } = level;
    if (to - from <= LONGEST_LOAD_BY_LOOP) for (let i = from; i < to; i++) target[i] = words[items[i]];
    else gatherInto(words, items.subarray(from, to), target.subarray(from, to));
    if (flip !== 0) for (let i = from; i < to; i++) target[i] ^= flip;
    return true;
  };
  let keysRead = 0;
  for (const depth of radixSortInSteps(rows, loadWords, Math.min(wanted, rows.length))) {
    // A later key is read only if the earlier ones leave a tie.
    for (; depth >= levels.length && keysRead < keys.length; keysRead++) {
      levels.push(...(await levelsOf(keys[keysRead], columns[keysRead].vector(), view, execution)));
    }
    await checkpoint(execution);
  }
  return withRows(view, rows.subarray(0, Math.min(wanted, rows.length)), execution.scope);
}

/** The same order, as keys in which null is the least value. */
export function withNullsPlaced(key: SortKey): SortKey[] {
  return key.nullsLast && !key.descending ? [{ expr: isNull(key.expr) }, key] : [key];
}

/** `vector` has the key's value for each row of the view's table. */
export async function levelsOf(key: SortKey, vector: Vector, view: View, execution: Execution): Promise<Level[]> {
  const { order, descending, comparator } = key;
  const words = comparator
    ? [await inTurns(ranksBy(vector, compile(comparator, view, execution), execution.scope), execution)]
    : await inTurns(sortWords(vector, order, execution.scope), execution);
  return words.map((word): Level => ({ words: word, flip: descending ? -1 : 0 }));
}

function compile(comparator: Expr, view: View, { lookups }: Execution): Comparator {
  return nullsFirst(bind(resolve(view, comparator), view.table, lookups).constant as Comparator);
}
