/** The right side of a join, indexed once for all the parts of the left side. */
import { invalidInput } from '../../base/errors.js';
import type { Scope } from '../../base/memory.js';
import { anyValue, choose, column, FALSE, TRUE } from '../../expression/expr.js';
import { NULL_CODE } from '../../segment/dictionary.js';
import { type Column, type Table, withColumns } from '../../segment/table.js';
import { hasSeveralValues, type Vector } from '../../segment/vector.js';
import { checkpoint } from '../checkpoint.js';
import { columnOf } from '../evaluate.js';
import type { Execution } from '../execution.js';
import type { JoinKey, PlanOf } from '../plan.js';
import { resolve, unusedName, type View } from '../view.js';
import { type CombinedIndex, combineKeys, findIds, indexKey, type KeyIndex, type KeyVector } from './key-index.js';
import { NO_MATCH } from './number-ids.js';
import { type Chains, chainRows } from './pairs.js';

export interface RightSide {
  readonly table: Table;
  readonly keys: readonly JoinKey[];
  readonly indexes: readonly KeyIndex[];
  /** The first two keys, then the first three, and so on. */
  readonly combinations: readonly CombinedIndex[];
  readonly chains: Chains;
  /** For a join that keeps the right rows that have no partner. */
  readonly isMatched: Uint8Array;
}

export async function indexRightSide(table: Table, plan: PlanOf<'join'>, execution: Execution): Promise<RightSide> {
  const { scope } = execution;
  const keys = keysOf(plan);
  const indexes: KeyIndex[] = [];
  const combinations: CombinedIndex[] = [];
  for (const { right, matchesNull } of keys) {
    await checkpoint(execution);
    const vector = (await columnOf(right, table, execution)).vector();
    const index = indexKey(singleValues(vector, scope), matchesNull, scope);
    excludeSeveralValues(vector, index.ids);
    if (indexes.push(index) > 1) combinations.push(combineKeys(combinations.at(-1) ?? indexes[0], index));
  }
  const chains = chainRows(combinations.at(-1) ?? indexes[0]);
  return {
    table,
    keys,
    indexes,
    combinations,
    chains,
    isMatched: new Uint8Array(plan.keepsRight ? table.rowCount : 0),
  };
}

/** A condition on the left alone, or none at all, is one more key, which every right row has. */
function keysOf({ keys, leftCondition }: PlanOf<'join'>): readonly JoinKey[] {
  if (!leftCondition && keys.length > 0) return keys;
  return [...keys, { left: choose(anyValue(leftCondition ?? TRUE), TRUE, FALSE), right: TRUE, matchesNull: false }];
}

/** For each row of the view's table, the id under which `chains` lists its partners. */
export async function findPartners(left: View, right: RightSide, execution: Execution): Promise<Int32Array> {
  const { scope } = execution;
  const found: Int32Array[] = [];
  for (const [position, key] of right.keys.entries()) {
    await checkpoint(execution);
    const vector = (await columnOf(resolve(left, key.left), left.table, execution)).vector();
    if (hasSeveralValues(vector)) {
      throw invalidInput('', 'Joining against a multi-value dimension is not supported by Druid; unnest it first');
    }
    found.push(findIds(right.indexes[position], singleValues(vector, scope), scope));
  }
  return found.reduce((earlier, ids, position) => right.combinations[position - 1].findIds(earlier, ids));
}

/** Null for a row that does not have exactly one value. */
function singleValues(vector: Vector, scope: Scope): KeyVector {
  if (vector.kind !== 'lists') return vector;
  const { type, offsets, dictionary } = vector;
  const codes = scope.allocate(Int32Array, offsets.length - 1);
  for (let row = 0; row < codes.length; row++) {
    codes[row] = offsets[row + 1] - offsets[row] === 1 ? vector.codes[offsets[row]] : NULL_CODE;
  }
  return { kind: 'coded', type, codes, dictionary };
}

/** As in Druid, a right row that has several values equals nothing. */
function excludeSeveralValues(vector: Vector, ids: Int32Array): void {
  if (vector.kind !== 'lists') return;
  for (let row = 0; row < ids.length; row++) if (vector.offsets[row + 1] - vector.offsets[row] > 1) ids[row] = NO_MATCH;
}

/** `align` gives a right column one value for each row of the view's table. */
export function withRightColumns(view: View, right: Table, align: (column: Column) => Column): View {
  const outputs = new Map(view.outputs);
  const added = new Map<string, Column>();
  for (const [name, source] of right.columns) {
    const ownName = unusedName(view.table, `right ${name}`);
    outputs.set(name, column(ownName));
    added.set(ownName, align(source));
  }
  return { ...view, table: withColumns(view.table, added), outputs };
}
