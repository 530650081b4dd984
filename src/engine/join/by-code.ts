/**
 * The commonest join: a string column to a small table with one row for each key, such as a lookup. The partner is
 * found once for each dictionary entry, so a right column is a table indexed by the left codes and no row is paired.
 */
import type { Scope } from '../../base/memory.js';
import { CONDITION_RANGE } from '../../expression/definition.js';
import { column } from '../../expression/expr.js';
import { narrowNumbers } from '../../segment/build-vector.js';
import { NULL_CODE } from '../../segment/dictionary.js';
import { type Column, lazyColumn, pickedColumn, withColumns } from '../../segment/table.js';
import { takeOrNull } from '../../segment/take.js';
import type { CodedVector, Vector } from '../../segment/vector.js';
import { hasNullCode } from '../evaluate.js';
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
  const keyColumn = isLookup ? codedKeyColumn(left, right) : undefined;
  if (!keyColumn) return undefined;
  const key = keyColumn.vector() as CodedVector;
  const partners = firstPartners(idsByCode(right.indexes[0], key, scope), right.chains, scope);
  const byRow = (byCode: () => Vector) => pickedColumn(lazyColumn(byCode), () => key.codes, scope);
  // An inner join drops the rows without a partner, so any right row will do for them, which spares a null mask.
  const needsNulls = plan.keepsLeft || right.table.rowCount === 0;
  const rightRows = needsNulls ? partners : orFirstRow(partners, scope);
  const view = withRightColumns(left, right.table, ({ vector }) =>
    byRow(() => takeOrNull(narrowed(vector(), scope), rightRows, scope)),
  );
  const isAlwaysMatched = () => !partners.includes(NO_MATCH, NULL_CODE + 1) && !hasNullCode(keyColumn, scope);
  if (plan.keepsLeft || isAlwaysMatched()) return view;

  const name = unusedName(view.table, 'is matched');
  return {
    ...view,
    table: withColumns(view.table, [[name, byRow(() => matchFlags(partners, scope))]]),
    conditions: [...view.conditions, column(name)],
  };
}

function orFirstRow(partners: Int32Array, scope: Scope): Int32Array {
  const rows = scope.allocate(Int32Array, partners.length);
  for (let code = 0; code < rows.length; code++) rows[code] = Math.max(0, partners[code]);
  return rows;
}

/** The left rows read a right column in no order, so the less of the cache it takes, the better. */
function narrowed(vector: Vector, scope: Scope): Vector {
  return vector.kind === 'numbers' && vector.range ? narrowNumbers('LONG', vector.values, vector.nulls, scope) : vector;
}

function matchFlags(partners: Int32Array, scope: Scope): Vector {
  const values = scope.allocate(Int8Array, partners.length);
  for (let code = 0; code < values.length; code++) values[code] = Number(partners[code] !== NO_MATCH);
  return { kind: 'numbers', type: 'LONG', values, range: CONDITION_RANGE };
}

function codedKeyColumn(left: View, { keys: [key] }: RightSide): Column | undefined {
  const expr = resolve(left, key.left);
  const found = expr.kind === 'column' ? left.table.columns.get(expr.name) : undefined;
  const vector = found?.vector();
  if (vector?.kind !== 'coded') return undefined;
  const isWorthIt = rowsIn(left.spans) >= Math.max(vector.dictionary.size, left.table.rowCount * LEAST_SHARE_OF_TABLE);
  return isWorthIt ? found : undefined;
}
