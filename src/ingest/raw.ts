/**
 * The input before it has a schema. A field may hold text in one row and a number in the next, so its column is a few
 * vectors of one type each, of which at most one is not null in any row. Most fields have just one.
 */
import { commonType, converter } from '../base/cast.js';
import type { Json } from '../base/json.js';
import type { Scope } from '../base/memory.js';
import { arrayOf, type ColumnType, elementOf, isArray, isComplex, JSON_TYPE, type Value } from '../base/types.js';
import { nullVector } from '../segment/build-vector.js';
import { concatVectors } from '../segment/concat.js';
import { NULL_CODE } from '../segment/dictionary.js';
import { distinctRows } from '../segment/distinct.js';
import { usedCodes } from '../segment/recode.js';
import { gather, takeVector } from '../segment/take.js';
import { type CodeArray, lengthOf, listAt, type Vector, valueAt } from '../segment/vector.js';
import { typeOfEntry } from './entry-types.js';

export type RawColumn = readonly Vector[];

export interface RawTable {
  readonly times: Float64Array;
  readonly fields: ReadonlyMap<string, RawColumn>;
}

export function pickRawRows({ times, fields }: RawTable, rows: Int32Array, scope: Scope): RawTable {
  if (rows.length === times.length) return { times, fields };
  const pick = (column: RawColumn) => column.map((part) => takeVector(part, rows, scope)).filter(hasValues);
  return {
    times: gather(times, rows, scope),
    fields: new Map([...fields].map(([name, column]) => [name, pick(column)])),
  };
}

/** One field of several tables, end to end. `rowCounts` are those of the tables. */
export function joinColumns(columns: readonly RawColumn[], rowCounts: readonly number[], scope: Scope): RawColumn {
  const types = new Set(columns.flat().map(({ type }) => type));
  return [...types].map((type) => {
    const parts = columns.map(
      (column, index) => column.find((part) => part.type === type) ?? nullVector(type, rowCounts[index], scope),
    );
    return concatVectors(parts, scope);
  });
}

export function isNullAt(vector: Vector, row: number): boolean {
  if (vector.kind === 'coded') return vector.codes[row] === NULL_CODE;
  if (vector.kind === 'lists') {
    const start = vector.offsets[row];
    return vector.offsets[row + 1] === start + 1 && vector.codes[start] === NULL_CODE;
  }
  return vector.nulls?.[row] === 1;
}

/** The length of the vector when every row is null. */
export function firstRowWithValue(vector: Vector): number {
  const length = lengthOf(vector);
  let row = 0;
  while (row < length && isNullAt(vector, row)) row++;
  return row;
}

export function hasValues(vector: Vector): boolean {
  return firstRowWithValue(vector) < lengthOf(vector);
}

/** For each row, the index of the part that holds its value. A null row counts as the first part's. */
export function partOfEachRow(column: RawColumn, rowCount: number): Int32Array {
  const parts = new Int32Array(rowCount);
  for (let index = 1; index < column.length; index++) {
    for (let row = 0; row < rowCount; row++) if (!isNullAt(column[index], row)) parts[row] = index;
  }
  return parts;
}

/** One vector from parts that all have `type`. */
export function overlay(parts: RawColumn, type: ColumnType, rowCount: number, scope: Scope): Vector {
  if (parts.length <= 1) return parts[0] ?? nullVector(type, rowCount, scope);
  const positions = partOfEachRow(parts, rowCount).map((part, row) => part * rowCount + row);
  return takeVector(concatVectors(parts, scope), positions, scope);
}

export interface DistinctValues {
  /** As JSON. One that no row uses is null. */
  readonly values: readonly Json[];
  /** For each row, the index of its value. */
  readonly indexes: CodeArray;
}

/** Lets a conversion run once for each value instead of once for each row. */
export function distinctValues(part: Vector, scope: Scope): DistinctValues {
  const toJson = converter(part.kind === 'lists' ? arrayOf('STRING') : part.type, JSON_TYPE) as (value: Value) => Json;
  if (part.kind === 'coded') {
    const values = new Array<Json>(part.dictionary.size).fill(null);
    for (const code of usedCodes(part.codes, values.length)) values[code] = toJson(part.dictionary.get(code));
    return { values, indexes: part.codes };
  }
  const { numbers, examples } = distinctRows(part, scope);
  const cellAt = (row: number) =>
    part.kind === 'lists' && !isNullAt(part, row) ? listAt(part, row) : valueAt(part, row);
  return { values: Array.from(examples, (row) => toJson(cellAt(row))), indexes: numbers };
}

/** Anything deeper than an array of scalars is stored as nested JSON. */
export function isNested(type: ColumnType): boolean {
  return isComplex(elementOf(type)) || isArray(elementOf(type));
}

/** The narrowest type that holds every value. */
export function naturalTypeOf(column: RawColumn): ColumnType {
  const types = new Set<ColumnType>();
  for (const type of typesIn(column)) {
    if (types.has(type)) continue;
    if (isNested(type)) return JSON_TYPE;
    types.add(type);
  }
  return types.size === 0 ? 'STRING' : [...types].reduce(commonType);
}

/** Lazy, since one nested value settles the matter. */
function* typesIn(column: RawColumn): Generator<ColumnType> {
  for (const part of column) {
    if (part.kind === 'lists') yield arrayOf('STRING');
    else if (part.kind === 'numbers' || part.type !== JSON_TYPE) yield part.type;
    else {
      for (const code of usedCodes(part.codes, part.dictionary.size)) {
        const type = typeOfEntry(part.dictionary, code);
        if (type) yield type;
      }
    }
  }
}
