/**
 * The commonest join: a string column to a small table with one row for each key, such as a lookup. The partner is
 * found once for each dictionary entry, so a right column is a table indexed by the left codes and no row is paired.
 */
import type { Scope } from '../../base/memory.js';
import { column } from '../../expression/expr.js';
import { narrowNumbers } from '../../segment/build-vector.js';
import { NULL_CODE } from '../../segment/dictionary.js';
import { lazyColumn, withColumns } from '../../segment/table.js';
import { takeOrNull, takeVector } from '../../segment/take.js';
import type { CodedVector, Vector } from '../../segment/vector.js';
import type { PlanOf } from '../plan.js';
import { rowsIn } from '../spans.js';
import { resolve, unusedName, type View } from '../view.js';
import { idsByCode } from './key-index.js';
import { NO_MATCH } from './number-ids.js';
import { firstPartners } from './pairs.js';
import { type RightSide, withRightColumns } from './right-side.js';

/** Right columns are made for the whole table, which is wasteful for a view of much less than that. */
const LEAST_SHARE_OF_TABLE = 1 / 8;

/** Nothing, when the join is of any other kind. */
export function joinByCode(left: View, right: RightSide, plan: PlanOf<'join'>, scope: Scope): View | undefined {
  const isLookup = right.keys.length === 1 && right.chains.isUnique && !plan.pairCondition && !plan.keepsRight;
  const key = isLookup ? codedKey(left, right) : undefined;
  if (!key) return undefined;
  const partners = firstPartners(idsByCode(right.indexes[0], key), right.chains, scope);
  const byRow = (byCode: Vector) => takeVector(byCode, key.codes, scope);
  const view = withRightColumns(left, right.table, (vector) => byRow(takeOrNull(vector, partners, scope)));
  const isAlwaysMatched = () => !partners.includes(NO_MATCH, NULL_CODE + 1) && !key.codes.includes(NULL_CODE);
  if (plan.keepsLeft || isAlwaysMatched()) return view;

  const flags = partners.map((row) => Number(row !== NO_MATCH));
  const isMatched = lazyColumn(() => byRow(narrowNumbers('LONG', flags, undefined, scope)));
  const name = unusedName(view.table, 'is matched');
  return {
    ...view,
    table: withColumns(view.table, [[name, isMatched]]),
    conditions: [...view.conditions, column(name)],
  };
}

function codedKey(left: View, { keys: [key] }: RightSide): CodedVector | undefined {
  const expr = resolve(left, key.left);
  const vector = expr.kind === 'column' ? left.table.columns.get(expr.name)?.vector() : undefined;
  if (vector?.kind !== 'coded') return undefined;
  const isWorthIt = rowsIn(left.spans) >= Math.max(vector.dictionary.size, left.table.rowCount * LEAST_SHARE_OF_TABLE);
  return isWorthIt ? vector : undefined;
}
