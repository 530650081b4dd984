/**
 * The commonest join: a string column to a small table with one row for each key, such as a lookup. The partner is
 * found once for each dictionary entry, so a right column is a table indexed by the left codes and no row is paired.
 */
import { fillAscending } from '../../base/collections.js';
import { column } from '../../expression/expr.js';
import { narrowNumbers } from '../../segment/build-vector.js';
import { NULL_CODE } from '../../segment/dictionary.js';
import { type Column, lazyColumn, type Table, withColumns } from '../../segment/table.js';
import { takeOrNull, takeVector } from '../../segment/take.js';
import type { Vector } from '../../segment/vector.js';
import { columnOf } from '../evaluate.js';
import type { Execution } from '../execution.js';
import type { PlanOf } from '../plan.js';
import { rowsIn } from '../spans.js';
import { resolve, unusedName, type View } from '../view.js';
import { matchValues, NO_MATCH } from './key-ids.js';

/** Right columns are made for the whole table, which is wasteful for a view of much less than that. */
const LEAST_SHARE_OF_TABLE = 1 / 8;

/** Nothing, when the join is of any other kind. */
export async function joinByCode(view: View, right: Table, plan: PlanOf<'join'>, execution: Execution) {
  const { scope } = execution;
  const { table } = view;
  const [key] = plan.keys;
  if (plan.keys.length !== 1 || plan.leftCondition || plan.pairCondition || plan.keepsRight) return undefined;
  const leftKey = resolve(view, key.left);
  const left = leftKey.kind === 'column' ? table.columns.get(leftKey.name)?.vector() : undefined;
  const isWorthIt = (entries: number) => rowsIn(view.spans) >= Math.max(entries, table.rowCount * LEAST_SHARE_OF_TABLE);
  if (left?.kind !== 'coded' || !isWorthIt(left.dictionary.size)) return undefined;

  const entries = { ...left, codes: fillAscending(scope.allocate(Int32Array, left.dictionary.size)) };
  const ids = matchValues(entries, (await columnOf(key.right, right, execution)).vector(), key.matchesNull, scope);
  const rowsById = new Int32Array(ids.count).fill(NO_MATCH);
  for (const [row, id] of ids.right.entries()) {
    if (id === NO_MATCH) continue;
    if (rowsById[id] !== NO_MATCH) return undefined;
    rowsById[id] = row;
  }
  const partners = ids.left.map((id) => (id === NO_MATCH ? NO_MATCH : rowsById[id]));

  const added = new Map<string, Column>();
  const add = (hint: string, byCode: () => Vector) => {
    const name = unusedName(table, hint);
    added.set(
      name,
      lazyColumn(() => takeVector(byCode(), left.codes, scope)),
    );
    return column(name);
  };
  const outputs = new Map(view.outputs);
  for (const [name, { vector }] of right.columns)
    outputs.set(
      name,
      add(`right ${name}`, () => takeOrNull(vector(), partners, scope)),
    );
  const isAlwaysMatched = !partners.includes(NO_MATCH, NULL_CODE + 1) && !left.codes.includes(NULL_CODE);
  const flags = partners.map((row) => Number(row !== NO_MATCH));
  const matched =
    plan.keepsLeft || isAlwaysMatched ? [] : [add('is matched', () => narrowNumbers('LONG', flags, undefined, scope))];
  return {
    ...view,
    table: withColumns(table, added),
    outputs,
    conditions: [...view.conditions, ...matched],
  } satisfies View;
}
