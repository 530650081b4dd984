/** The join operator. Keys become small integers once for each distinct value, and rows are then matched by array. */
import { converter } from '../base/cast.js';
import { getOrCreate } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import { overLimit } from '../base/limits.js';
import type { Scope } from '../base/memory.js';
import { type ColumnType, isNumeric, type Value } from '../base/types.js';
import { choose, column, type Expr, longLiteral } from '../expression/expr.js';
import { vectorOf } from '../segment/build-vector.js';
import { jsonTextOf } from '../segment/codec.js';
import { distinctRows } from '../segment/distinct.js';
import { lazyColumn, type Table, takeRows, withColumns } from '../segment/table.js';
import { gather, takeOrNull } from '../segment/take.js';
import { type Vector, valueAt } from '../segment/vector.js';
import { columnOf } from './evaluate.js';
import type { Execution } from './execution.js';
import type { PlanOf } from './plan.js';
import { narrow } from './select-rows.js';
import { wholeOf } from './spans.js';
import { type Part, resolve, unusedName, type View, viewOf } from './view.js';

const NO_MATCH = -1;

/** For the rows of both sides, numbers that are equal where the keys are, and below `count`. */
interface KeyIds {
  readonly left: Int32Array;
  readonly right: Int32Array;
  readonly count: number;
}

export function joinParts(leftParts: readonly Part[], plan: PlanOf<'join'>): Part[] {
  const isMatched = new Uint8Array(plan.right.rowCount);
  const parts = leftParts.map(
    (part): Part =>
      async (execution) =>
        join(await part(execution), plan, isMatched, execution),
  );
  const unmatchedRight: Part = async ({ scope }) => {
    const rows = Int32Array.from(isMatched.keys()).filter((row) => isMatched[row] === 0);
    return viewOf(takeRows(plan.right, scope.copy(rows), scope));
  };
  return plan.keepsRight ? [...parts, unmatchedRight] : parts;
}

async function join(source: View, plan: PlanOf<'join'>, isMatched: Uint8Array, execution: Execution): Promise<View> {
  const { scope } = execution;
  const view = await narrow(source, execution);
  const { leftRows, rightRows } = pairRows(await matchKeys(view, plan, execution), plan.keepsLeft, execution);
  if (plan.keepsRight) for (const row of rightRows) if (row !== NO_MATCH) isMatched[row] = 1;

  let table = leftRows ? takeRows(view.table, leftRows, scope) : view.table;
  const outputs = new Map(view.outputs);
  for (const [name, right] of plan.right.columns) {
    const ownName = unusedName(table, name);
    table = withColumns(table, [[ownName, lazyColumn(() => takeOrNull(right.vector(), rightRows, scope))]]);
    outputs.set(name, column(ownName));
  }
  return leftRows
    ? { table, outputs, spans: wholeOf(table.rowCount), isTimeSorted: false, conditions: [] }
    : { ...view, table, outputs };
}

async function matchKeys(view: View, { keys, right, leftCondition }: PlanOf<'join'>, execution: Execution) {
  const { scope } = execution;
  const leftVector = async (expr: Expr) => (await columnOf(resolve(view, expr), view.table, execution)).vector();
  const matches: KeyIds[] = [];
  for (const key of keys) {
    const rightVector = rightKey(right, key.right, scope);
    matches.push(matchValues(await leftVector(key.left), rightVector, key.matchesNull, scope));
  }
  if (leftCondition || matches.length === 0) {
    const isTrue = await leftVector(choose(leftCondition ?? longLiteral(1), longLiteral(1), longLiteral(0)));
    matches.push(matchValues(isTrue, vectorOf('LONG', new Array(right.rowCount).fill(1), scope), false, scope));
  }
  return matches.reduce((earlier, next) => combineIds(earlier, next));
}

function rightKey(right: Table, name: string, scope: Scope): Vector {
  const found = right.columns.get(name);
  return found?.vector() ?? vectorOf('STRING', new Array(right.rowCount).fill(null), scope);
}

/** The left value is converted to the right column's type, as Druid does. */
function matchValues(left: Vector, right: Vector, matchesNull: boolean, scope: Scope): KeyIds {
  if (left.kind === 'lists' || right.kind === 'lists') {
    throw invalidInput('condition', 'a multi-value column cannot be a join key; unnest it first');
  }
  const toKey = keyFunctionOf(right.type);
  const toRightType = exactConverter(left.type, right.type);
  const ids = new Map<Value, number>();
  const rightIds = mapValues(right, scope, (value) =>
    value === null && !matchesNull ? NO_MATCH : getOrCreate(ids, toKey(value), () => ids.size),
  );
  const leftIds = mapValues(left, scope, (value) => {
    const converted = toRightType(value);
    return converted === null && value !== null ? NO_MATCH : (ids.get(toKey(converted)) ?? NO_MATCH);
  });
  return { left: leftIds, right: rightIds, count: ids.size };
}

function keyFunctionOf(type: ColumnType): (value: Value) => Value {
  return type === 'STRING' || isNumeric(type) ? (value) => value : jsonTextOf(type);
}

/** Gives null where a fraction would be lost, since 1.5 equals no long. */
function exactConverter(from: ColumnType, to: ColumnType): (value: Value) => Value {
  const convert = converter(from, to);
  if (to !== 'LONG' || from === 'LONG') return convert;
  const toDouble = converter(from, 'DOUBLE');
  return (value) => (Number.isInteger(toDouble(value)) ? convert(value) : null);
}

/** `idOf` for each row, computed once for each distinct value. */
function mapValues(vector: Vector, scope: Scope, idOf: (value: Value) => number): Int32Array {
  const { numbers, examples } = distinctRows(vector, scope);
  const ids = examples.map((row) => idOf(valueAt(vector, row)));
  return gather(ids, numbers, scope);
}

function combineIds(a: KeyIds, b: KeyIds): KeyIds {
  const ids = new Map<number, number>();
  const pair = (first: number, second: number) => (first < 0 || second < 0 ? NO_MATCH : first * b.count + second);
  const right = a.right.map((id, row) => {
    const key = pair(id, b.right[row]);
    return key === NO_MATCH ? NO_MATCH : getOrCreate(ids, key, () => ids.size);
  });
  const left = a.left.map((id, row) => ids.get(pair(id, b.left[row])) ?? NO_MATCH);
  return { left, right, count: ids.size };
}

/** Without `leftRows`, each left row appears once, so the left columns need no copy. */
function pairRows({ left, right, count }: KeyIds, keepsLeft: boolean, { scope, limits }: Execution) {
  // The right rows of each id, as a chain in row order.
  const firstRows = new Int32Array(count);
  const rowCounts = new Int32Array(count);
  const nextRows = new Int32Array(right.length);
  for (let row = right.length - 1; row >= 0; row--) {
    if (right[row] === NO_MATCH) continue;
    nextRows[row] = rowCounts[right[row]]++ === 0 ? NO_MATCH : firstRows[right[row]];
    firstRows[right[row]] = row;
  }
  let total = 0;
  let isOneToOne = true;
  for (let row = 0; row < left.length; row++) {
    const made = left[row] === NO_MATCH ? Number(keepsLeft) : rowCounts[left[row]];
    total += made;
    if (made !== 1) isOneToOne = false;
  }
  if (total > limits.maxIntermediateRows)
    throw overLimit(limits, 'maxIntermediateRows', `The join makes ${total} rows`);
  const leftRows = scope.allocate(Int32Array, total);
  const rightRows = scope.allocate(Int32Array, total);
  let at = 0;
  for (let row = 0; row < left.length; row++) {
    if (left[row] === NO_MATCH && !keepsLeft) continue;
    let match = left[row] === NO_MATCH ? NO_MATCH : firstRows[left[row]];
    do {
      leftRows[at] = row;
      rightRows[at++] = match;
      if (match !== NO_MATCH) match = nextRows[match];
    } while (match !== NO_MATCH);
  }
  return { leftRows: isOneToOne ? undefined : leftRows, rightRows };
}
