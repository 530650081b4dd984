/** Turns one key of a join's right side into small ids, and finds the ids of the left side's values. */
import { converter } from '../../base/cast.js';
import { fillAscending } from '../../base/collections.js';
import type { Scope } from '../../base/memory.js';
import { type ColumnType, isNumeric, type Value } from '../../base/types.js';
import { jsonTextOf } from '../../segment/codec.js';
import { ByteDictionary, type Dictionary, NULL_CODE } from '../../segment/dictionary.js';
import { distinctRows } from '../../segment/distinct.js';
import { findEntries } from '../../segment/entry-order.js';
import { once } from '../../segment/table.js';
import { gather } from '../../segment/take.js';
import { type CodedVector, type NumberVector, valueAt } from '../../segment/vector.js';
import { NO_MATCH, type NumberIds, numberIds } from './number-ids.js';

export type KeyVector = CodedVector | NumberVector;

/** An id for each row, which is below `count`, or `NO_MATCH`. */
export interface Ids {
  readonly ids: Int32Array;
  readonly count: number;
}

export interface KeyIndex extends Ids {
  readonly type: ColumnType;
  readonly nullId: number;
  /** `value` is of the key's type, and not null. */
  idOf(value: Value): number;
  /** When the ids are codes of this dictionary. */
  readonly dictionary?: Dictionary;
  /** When the values are JavaScript numbers. */
  readonly numbers?: NumberIds;
}

export function indexKey(right: KeyVector, matchesNull: boolean, scope: Scope): KeyIndex {
  const index = isPlainNumbers(right) ? indexNumbers(right) : indexValues(right, scope);
  const { ids, nullId } = index;
  if (!matchesNull) for (let row = 0; row < ids.length; row++) if (ids[row] === nullId) ids[row] = NO_MATCH;
  return index;
}

function isPlainNumbers(vector: KeyVector): vector is NumberVector {
  return vector.kind === 'numbers' && !(vector.values instanceof BigInt64Array);
}

/** One kind of array keeps the loops over it fast. */
function doublesOf({ values }: NumberVector): Float64Array {
  return values instanceof Float64Array ? values : new Float64Array(values as Int32Array);
}

function indexNumbers(right: NumberVector): KeyIndex {
  const { type, nulls, range } = right;
  const values = doublesOf(right);
  const numbers = numberIds(values.length, range);
  const ids = new Int32Array(values.length);
  for (let row = 0; row < ids.length; row++) ids[row] = nulls?.[row] ? NO_MATCH : numbers.add(values[row]);
  const nullId = numbers.count;
  if (nulls) for (let row = 0; row < ids.length; row++) if (nulls[row]) ids[row] = nullId;
  const idOf = (value: Value) => (typeof value === 'number' ? numbers.find(value) : NO_MATCH);
  return { type, ids, count: nullId + 1, nullId, idOf, numbers };
}

function indexValues(right: KeyVector, scope: Scope): KeyIndex {
  const { type } = right;
  const distinct = once(() => distinctRows(right, scope));
  const dictionary = right.kind === 'coded' ? right.dictionary : undefined;
  const ids = right.kind === 'coded' ? new Int32Array(right.codes) : distinct().numbers.map((number) => number + 1);
  if (right.kind === 'numbers' && right.nulls) {
    for (let row = 0; row < ids.length; row++) if (right.nulls[row]) ids[row] = NULL_CODE;
  }
  // A table that is joined with a summary of itself shares its dictionaries, and then no value is ever decoded.
  const toKey = type === 'STRING' || isNumeric(type) ? (value: Value) => value : jsonTextOf(type);
  const idsByKey = once(
    () => new Map(Array.from(distinct().examples, (row) => [toKey(valueAt(right, row)), ids[row]])),
  );
  const idOf = (value: Value) => idsByKey().get(toKey(value)) ?? NO_MATCH;
  return { type, ids, count: dictionary?.size ?? ids.length + 1, nullId: NULL_CODE, idOf, dictionary };
}

/** The id of each left row. */
export function findIds(index: KeyIndex, left: KeyVector, scope: Scope): Int32Array {
  if (left.kind === 'coded' && left.dictionary === index.dictionary) return new Int32Array(left.codes);
  if (left.kind === 'coded' && left.dictionary.size <= left.codes.length) {
    return gather(idsByCode(index, left, scope), left.codes, scope);
  }
  const needsNoRounding = index.type !== 'FLOAT' || left.type === 'FLOAT';
  if (index.numbers && isPlainNumbers(left) && needsNoRounding) return findNumbers(index.numbers, index.nullId, left);
  const { numbers, examples } = distinctRows(left, scope);
  const idOf = leftValueFinder(index, left.type);
  const ids = examples.map((row) => idOf(valueAt(left, row)));
  return gather(ids, numbers, scope);
}

export function idsByCode(index: KeyIndex, { type, dictionary }: CodedVector, scope: Scope): Int32Array {
  const right = index.dictionary;
  if (dictionary === right) return fillAscending(new Int32Array(dictionary.size));
  const areSorted = dictionary instanceof ByteDictionary && right instanceof ByteDictionary;
  if (areSorted && type === 'STRING' && index.type === type) {
    const match = (owner: Scope) => owner.copy(findEntries(dictionary, right));
    return right.cacheKey === undefined ? match(scope) : dictionary.index(`codes in ${right.cacheKey}`, scope, match);
  }
  const idOf = leftValueFinder(index, type);
  return new Int32Array(dictionary.size).map((_, code) => idOf(dictionary.get(code)));
}

function findNumbers(numbers: NumberIds, nullId: number, left: NumberVector): Int32Array {
  const { nulls } = left;
  const values = doublesOf(left);
  const ids = new Int32Array(values.length);
  for (let row = 0; row < ids.length; row++) ids[row] = nulls?.[row] ? nullId : numbers.find(values[row]);
  return ids;
}

/** A left value is converted to the right one's type, as in Druid, except that 1.5 equals no long. */
function leftValueFinder({ type, nullId, idOf }: KeyIndex, leftType: ColumnType): (value: Value) => number {
  const convert = converter(leftType, type);
  const mayLoseFraction = type === 'LONG' && leftType !== 'LONG';
  const toDouble = mayLoseFraction ? converter(leftType, 'DOUBLE') : undefined;
  return (value) => {
    if (value === null) return nullId;
    const converted = toDouble && !Number.isInteger(toDouble(value)) ? null : convert(value);
    return converted === null ? NO_MATCH : idOf(converted);
  };
}

/** The ids of two keys taken together. */
export interface CombinedIndex extends Ids {
  findIds(first: Int32Array, second: Int32Array): Int32Array;
}

export function combineKeys(first: Ids, second: Ids): CombinedIndex {
  const numbers = numberIds(first.ids.length, { min: 0, max: first.count * second.count });
  const combine = (highs: Int32Array, lows: Int32Array, method: 'add' | 'find') => {
    const ids = new Int32Array(highs.length);
    for (let row = 0; row < ids.length; row++) {
      const isMissing = highs[row] === NO_MATCH || lows[row] === NO_MATCH;
      ids[row] = isMissing ? NO_MATCH : numbers[method](highs[row] * second.count + lows[row]);
    }
    return ids;
  };
  const ids = combine(first.ids, second.ids, 'add');
  return { ids, count: numbers.count, findIds: (highs, lows) => combine(highs, lows, 'find') };
}
