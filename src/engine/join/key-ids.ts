/** Turns the keys of both sides of a join into small integers, so that rows are then matched by array. */
import { converter } from '../../base/cast.js';
import { getOrCreate } from '../../base/collections.js';
import { invalidInput } from '../../base/errors.js';
import type { Scope } from '../../base/memory.js';
import { type ColumnType, isNumeric, type Value } from '../../base/types.js';
import { jsonTextOf } from '../../segment/codec.js';
import { NULL_CODE } from '../../segment/dictionary.js';
import { distinctRows } from '../../segment/distinct.js';
import { usedCodes } from '../../segment/recode.js';
import { gather } from '../../segment/take.js';
import { type CodeArray, type Vector, valueAt } from '../../segment/vector.js';

export const NO_MATCH = -1;

/** For the rows of both sides, numbers that are equal where the keys are, and below `count`. */
export interface KeyIds {
  readonly left: Int32Array;
  readonly right: Int32Array;
  readonly count: number;
}

/** The left value is converted to the right one's type, as Druid does. */
export function matchValues(left: Vector, right: Vector, matchesNull: boolean, scope: Scope): KeyIds {
  if (left.kind === 'lists' || right.kind === 'lists') {
    throw invalidInput('', 'a multi-value column cannot be a join key; unnest it first');
  }
  if (left.kind === 'coded' && right.kind === 'coded' && left.dictionary === right.dictionary) {
    return matchCodes(left.codes, right.codes, left.dictionary.size, matchesNull, scope);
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

/** A table that is joined with a summary of itself shares its dictionaries, so no value has to be decoded. */
function matchCodes(left: CodeArray, right: CodeArray, size: number, matchesNull: boolean, scope: Scope): KeyIds {
  const idsByCode = new Int32Array(size).fill(NO_MATCH);
  for (let row = 0; row < right.length; row++) idsByCode[right[row]] = right[row];
  if (!matchesNull) idsByCode[NULL_CODE] = NO_MATCH;
  return { left: gather(idsByCode, left, scope), right: gather(idsByCode, right, scope), count: size };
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
  if (vector.kind === 'coded' && vector.dictionary.size < vector.codes.length / 2) {
    const idsByCode = new Int32Array(vector.dictionary.size);
    for (const code of usedCodes(vector.codes, idsByCode.length)) {
      const isAbsentNull = code === NULL_CODE && !vector.codes.includes(NULL_CODE);
      idsByCode[code] = isAbsentNull ? NO_MATCH : idOf(vector.dictionary.get(code));
    }
    return gather(idsByCode, vector.codes, scope);
  }
  const { numbers, examples } = distinctRows(vector, scope);
  const ids = examples.map((row) => idOf(valueAt(vector, row)));
  return gather(ids, numbers, scope);
}

export function combineIds(a: KeyIds, b: KeyIds): KeyIds {
  const ids = new Map<number, number>();
  const pair = (first: number, second: number) => (first < 0 || second < 0 ? NO_MATCH : first * b.count + second);
  const right = a.right.map((id, row) => {
    const key = pair(id, b.right[row]);
    return key === NO_MATCH ? NO_MATCH : getOrCreate(ids, key, () => ids.size);
  });
  const left = a.left.map((id, row) => ids.get(pair(id, b.left[row])) ?? NO_MATCH);
  return { left, right, count: ids.size };
}
