/** Makes vectors from values and from other arrays. */
import { isSharedArrayBuffer } from 'node:util/types';
import { fillAscending } from '../base/collections.js';
import { kindOf, type Scope } from '../base/memory.js';
import { type ColumnType, isNumeric, isSketch, type Long, type NumericType, type Value } from '../base/types.js';
import { jsonTextOf } from './codec.js';
import { NULL_CODE, ValueDictionary } from './dictionary.js';
import { rangeOf } from './range.js';
import {
  type CodedVector,
  codeArrayKind,
  type ListVector,
  type NumberArray,
  type NumberVector,
  numberArrayKind,
  type Range,
  safeRange,
  type Vector,
} from './vector.js';

/** A STRING value may be an array of strings, which makes the vector multi-value. */
export function vectorOf(type: ColumnType, values: readonly Value[], scope: Scope): Vector {
  if (isNumeric(type)) return numbersOf(type, values as (Long | null)[], scope);
  if (type === 'STRING' && values.some(Array.isArray)) return listsOf(values, scope);
  return codedOf(type, values, scope);
}

function numbersOf(type: NumericType, values: readonly (Long | null)[], scope: Scope): NumberVector {
  const nulls = values.includes(null) ? scope.allocate(Uint8Array, values.length) : undefined;
  if (nulls) for (let row = 0; row < values.length; row++) nulls[row] = Number(values[row] === null);
  if (values.some((value) => typeof value === 'bigint')) {
    const longs = BigInt64Array.from(values, (value) => BigInt(value ?? 0));
    return { kind: 'numbers', type, values: scope.copy(longs), nulls };
  }
  const doubles = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) doubles[row] = (values[row] as number | null) ?? 0;
  return narrowNumbers(type, doubles, nulls, scope);
}

/** The numbers in the narrowest shared array that holds them, which may be `source`. `nulls` must be shared already. */
export function narrowNumbers(
  type: NumericType,
  source: NumberArray,
  nulls: Uint8Array | undefined,
  scope: Scope,
): NumberVector {
  const isWide = source instanceof BigInt64Array;
  const doubles = isWide ? Float64Array.from(source, Number) : source;
  const range = type === 'LONG' ? rangeOfLongs(rangeOf(doubles, nulls)) : undefined;
  const kind = numberArrayKind(type, range);
  const fits = kindOf(source) === kind && isSharedArrayBuffer(source.buffer);
  const values = fits ? source : scope.allocate(kind, source.length);
  if (!fits) (values as Float64Array).set((values instanceof BigInt64Array ? source : doubles) as Float64Array);
  return { kind: 'numbers', type, values, nulls: nulls?.includes(1) ? nulls : undefined, range };
}

function rangeOfLongs({ min, max }: Range): Range | undefined {
  return min > max ? safeRange(0, 0) : safeRange(min, max);
}

function codedOf(type: ColumnType, values: readonly Value[], scope: Scope): CodedVector {
  if (isSketch(type)) {
    const codes = fillAscending(scope.allocate(Int32Array, values.length), 1);
    for (let row = 0; row < values.length; row++) if (values[row] === null) codes[row] = NULL_CODE;
    return { kind: 'coded', type, codes, dictionary: new ValueDictionary([null as Value].concat(values)) };
  }
  const keyOf = type === 'STRING' ? (value: Value) => value : jsonTextOf(type);
  const distinct: Value[] = [null];
  const codesByKey = new Map<Value, number>([[keyOf(null), NULL_CODE]]);
  const wideCodes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const key = keyOf(values[row]);
    let code = codesByKey.get(key);
    if (code === undefined) {
      code = distinct.push(values[row]) - 1;
      codesByKey.set(key, code);
    }
    wideCodes[row] = code;
  }
  const codes = scope.allocate(codeArrayKind(distinct.length), values.length);
  codes.set(wideCodes);
  return { kind: 'coded', type, codes, dictionary: new ValueDictionary(distinct) };
}

function listsOf(values: readonly Value[], scope: Scope): ListVector {
  const offsets = scope.zeros(Int32Array, values.length + 1);
  const elements: Value[] = [];
  values.forEach((value, row) => {
    if (Array.isArray(value)) for (const element of value) elements.push(element);
    else elements.push(value);
    offsets[row + 1] = elements.length;
  });
  const { codes, dictionary } = codedOf('STRING', elements, scope);
  return { kind: 'lists', type: 'STRING', offsets, codes, dictionary };
}

/** `length` rows of null. */
export function nullVector(type: ColumnType, length: number, scope: Scope): Vector {
  if (!isNumeric(type)) {
    return { kind: 'coded', type, codes: scope.zeros(Uint8Array, length), dictionary: new ValueDictionary([null]) };
  }
  const range = type === 'LONG' ? safeRange(0, 0) : undefined;
  const values = scope.zeros(numberArrayKind(type, range), length);
  return { kind: 'numbers', type, values, nulls: scope.allocate(Uint8Array, length).fill(1), range };
}

/** The same strings as one list a row. */
export function asLists(vector: CodedVector | ListVector, scope: Scope): ListVector {
  if (vector.kind === 'lists') return vector;
  const offsets = fillAscending(scope.allocate(Int32Array, vector.codes.length + 1));
  return { kind: 'lists', type: 'STRING', offsets, codes: vector.codes, dictionary: vector.dictionary };
}
