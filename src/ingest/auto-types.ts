/**
 * Druid gives an `auto` column a type in each segment, from the values that the segment holds. A pack has one type for
 * each column, so the segments of a load are dealt into a pack for each combination of types. Most loads have just one.
 */
import { commonType, typeOfJson } from '../base/cast.js';
import { fillAscending, sumOf } from '../base/collections.js';
import type { Json } from '../base/json.js';
import type { Scope } from '../base/memory.js';
import { arrayOf, type ColumnType, JSON_TYPE } from '../base/types.js';
import { vectorOf } from '../segment/build-vector.js';
import { NULL_CODE } from '../segment/dictionary.js';
import { ownTypesName } from '../segment/own-types.js';
import type { RowRange } from '../segment/statistics.js';
import { type Column, lazyColumn, once, type Table, takeRows, vectorNamed, withColumns } from '../segment/table.js';
import { gather, takeVector } from '../segment/take.js';
import type { CodedVector, Vector } from '../segment/vector.js';
import { asCast } from './coercion.js';
import { convertColumn } from './convert.js';
import { typeOfEntry } from './entry-types.js';
import { hasValues, isNested, isNullAt, overlay, type RawColumn } from './raw.js';
import type { RolledUp } from './rollup.js';

/** What the segments that share a pack have in common. */
export interface TypedPack<S> {
  readonly table: Table;
  /** With their rows counted in this table. */
  readonly segments: readonly S[];
  /** The columns whose values had several types before they were cast to one. */
  readonly mixed: readonly string[];
}

interface Typing {
  readonly type: ColumnType;
  readonly isMixed: boolean;
}

/**
 * `autoColumns` are as they were read, before the rollup. `optional` tells which of those rows name a column, for each
 * that a segment has only if one of its rows does. `segments` cover the table.
 */
export function* packsByTypes<S extends RowRange>(
  { table, firstRows }: RolledUp,
  segments: readonly S[],
  autoColumns: ReadonlyMap<string, RawColumn>,
  optional: ReadonlyMap<string, (row: number) => boolean>,
  scope: Scope,
): Generator<TypedPack<S>> {
  const typers = [...autoColumns].map(([name, raw]) => ({ name, raw, typingOf: typerOf(raw) }));
  const typed = segments.map((segment) => {
    const rawRows = firstRows.subarray(segment.firstRow, segment.firstRow + segment.rowCount);
    const present = typers.filter(({ name }) => rawRows.some(optional.get(name) ?? (() => true)));
    return { segment, columns: present.map(({ name, raw, typingOf }) => ({ name, raw, ...typingOf(rawRows) })) };
  });
  const groups = Map.groupBy(typed, ({ columns }) => JSON.stringify(columns.map(({ name, type }) => [name, type])));
  for (const group of groups.values()) {
    const members = group.map(({ segment }) => segment);
    const part =
      groups.size === 1 ? { table, firstRows, segments } : packedTogether({ table, firstRows }, members, scope);
    const columns = new Map<string, Column>();
    const mixed: string[] = [];
    for (const [index, { name, raw, type }] of group[0].columns.entries()) {
      const parts = once(() => raw.map((vector) => takeVector(vector, part.firstRows, scope)).filter(hasValues));
      const { rowCount } = part.table;
      if (type !== vectorNamed(table, name).type) {
        columns.set(
          name,
          lazyColumn(() => convertColumn(parts(), asCast(type), rowCount, scope)),
        );
      }
      if (group.some((member) => member.columns[index].isMixed)) {
        mixed.push(name);
        columns.set(
          ownTypesName(name),
          lazyColumn(() => ownTypesOf(parts(), type, rowCount, scope)),
        );
      }
    }
    const present = new Set(group[0].columns.map(({ name }) => name));
    const kept = [...part.table.columns].filter(([name]) => present.has(name) || !optional.has(name));
    yield { table: withColumns({ ...part.table, columns: new Map(kept) }, columns), segments: part.segments, mixed };
  }
}

/** The type of each value that does not have the column's. */
function ownTypesOf(column: RawColumn, columnType: ColumnType, rowCount: number, scope: Scope): Vector {
  const read = (value: Json) => (isUntypedArray(value) || typeOfJson(value) === columnType ? null : typeOfJson(value));
  const parts = column
    .filter((part) => typeOfPart(part) !== columnType)
    .map((part) => {
      if (part.type === JSON_TYPE) return convertColumn([part], { type: 'STRING', read }, rowCount, scope);
      const codes = scope.allocate(Uint8Array, rowCount);
      for (let row = 0; row < rowCount; row++) codes[row] = isNullAt(part, row) ? 0 : 1;
      return takeVector(vectorOf('STRING', [null, typeOfPart(part)], scope), codes, scope);
    });
  return overlay(parts.filter(hasValues), 'STRING', rowCount, scope);
}

/** Nothing in it tells the type of its elements. */
function isUntypedArray(value: Json): boolean {
  return Array.isArray(value) && value.every((element) => element === null);
}

function typeOfPart({ kind, type }: Vector): ColumnType {
  return kind === 'lists' ? arrayOf('STRING') : type;
}

/** The rows of the segments end to end, and the segments with their places among them. */
function packedTogether<S extends RowRange>({ table, firstRows }: RolledUp, segments: readonly S[], scope: Scope) {
  const rowCount = sumOf(segments, (segment) => segment.rowCount);
  const rows = scope.allocate(Int32Array, rowCount);
  let filled = 0;
  const moved = segments.map((segment) => {
    const firstRow = filled;
    filled += segment.rowCount;
    fillAscending(rows.subarray(firstRow, filled), segment.firstRow);
    return { ...segment, firstRow };
  });
  return { table: takeRows(table, rows, scope), firstRows: gather(firstRows, rows, scope), segments: moved };
}

/** Rows without any value are strings. */
function typerOf(column: RawColumn): (rows: Int32Array) => Typing {
  const finders = column.map((part) => (part.type === JSON_TYPE ? jsonTypeFinder(part as CodedVector) : finder(part)));
  return (rows) => {
    const types = [...new Set(finders.flatMap((find) => find(rows)))];
    const type = types.length === 0 ? 'STRING' : types.reduce(commonType);
    return { type, isMixed: types.length > 1 && type !== JSON_TYPE };
  };
}

type TypeFinder = (rows: Int32Array) => ColumnType[];

function finder(part: Vector): TypeFinder {
  return (rows) => (rows.some((row) => !isNullAt(part, row)) ? [typeOfPart(part)] : []);
}

function jsonTypeFinder({ codes, dictionary }: CodedVector): TypeFinder {
  const typeByCode = new Array<ColumnType | undefined>(dictionary.size);
  return (rows) => {
    const types = new Set<ColumnType>();
    let lastType: ColumnType | undefined;
    for (let at = 0; at < rows.length; at++) {
      const code = codes[rows[at]];
      if (code === NULL_CODE) continue;
      typeByCode[code] ??= typeOfEntry(dictionary, code);
      const type = typeByCode[code];
      if (!type || type === lastType) continue;
      lastType = type;
      if (isNested(type)) return [JSON_TYPE];
      types.add(type);
    }
    return [...types];
  };
}
