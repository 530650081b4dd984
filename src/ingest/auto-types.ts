/**
 * Druid gives an `auto` column a type in each segment, from the values that the segment holds. A pack has one type for
 * each column, so the segments of a load are dealt into a pack for each combination of types. Most loads have just one.
 */
import { commonType, typeOfJson } from '../base/cast.js';
import { fillAscending, sumOf } from '../base/collections.js';
import type { Json } from '../base/json.js';
import type { Scope } from '../base/memory.js';
import { arrayOf, type ColumnType, isArray, isComplex, JSON_TYPE } from '../base/types.js';
import { NULL_CODE } from '../segment/dictionary.js';
import type { RowRange } from '../segment/statistics.js';
import { lazyColumn, type Table, takeRows, vectorNamed, withColumns } from '../segment/table.js';
import { gather, takeVector } from '../segment/take.js';
import type { CodedVector, Vector } from '../segment/vector.js';
import { asCast } from './coercion.js';
import { convertColumn } from './convert.js';
import { hasValues, isNested, isNullAt, type RawColumn } from './raw.js';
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

/** `autoColumns` are as they were read, before the rollup. `segments` cover the table. */
export function* packsByTypes<S extends RowRange>(
  { table, firstRows }: RolledUp,
  segments: readonly S[],
  autoColumns: ReadonlyMap<string, RawColumn>,
  scope: Scope,
): Generator<TypedPack<S>> {
  const typers = [...autoColumns].map(([name, raw]) => ({ name, raw, typingOf: typerOf(raw) }));
  const typed = segments.map((segment) => {
    const rawRows = firstRows.subarray(segment.firstRow, segment.firstRow + segment.rowCount);
    return { segment, columns: typers.map(({ name, raw, typingOf }) => ({ name, raw, ...typingOf(rawRows) })) };
  });
  const groups = Map.groupBy(typed, ({ columns }) => columns.map(({ type, isMixed }) => [type, isMixed]).join());
  for (const group of groups.values()) {
    const [{ columns }] = group;
    const members = group.map(({ segment }) => segment);
    const mixed = columns.filter(({ isMixed }) => isMixed).map(({ name }) => name);
    const retyped = columns.filter(({ name, type }) => type !== vectorNamed(table, name).type);
    if (groups.size === 1 && retyped.length === 0) {
      yield { table, segments, mixed };
      return;
    }
    const { rows, moved } = packedTogether(members, scope);
    const rawRows = gather(firstRows, rows, scope);
    const recast = retyped.map(({ name, raw, type }) => {
      const parts = raw.map((part) => takeVector(part, rawRows, scope)).filter(hasValues);
      return [name, lazyColumn(() => convertColumn(parts, asCast(type), rows.length, scope))] as const;
    });
    yield { table: withColumns(takeRows(table, rows, scope), recast), segments: moved, mixed };
  }
}

/** The rows of the segments end to end, and the segments with their places in that list. */
function packedTogether<S extends RowRange>(segments: readonly S[], scope: Scope) {
  const rowCount = sumOf(segments, (segment) => segment.rowCount);
  const rows = scope.allocate(Int32Array, rowCount);
  let filled = 0;
  const moved = segments.map((segment) => {
    const firstRow = filled;
    filled += segment.rowCount;
    fillAscending(rows.subarray(firstRow, filled), segment.firstRow);
    return { ...segment, firstRow };
  });
  return { rows, moved };
}

/** Rows without any value are strings. */
function typerOf(column: RawColumn): (rows: Int32Array) => Typing {
  const finders = column.map((part) => (part.type === JSON_TYPE ? jsonTypeFinder(part as CodedVector) : finder(part)));
  return (rows) => {
    const types = [...new Set(finders.flatMap((find) => find(rows)))];
    const type = types.length === 0 ? 'STRING' : types.reduce(commonType);
    return { type, isMixed: types.length > 1 && !isArray(type) && !isComplex(type) };
  };
}

type TypeFinder = (rows: Int32Array) => ColumnType[];

function finder(part: Vector): TypeFinder {
  const type = part.kind === 'lists' ? arrayOf('STRING') : part.type;
  return (rows) => (rows.some((row) => !isNullAt(part, row)) ? [type] : []);
}

function jsonTypeFinder({ codes, dictionary }: CodedVector): TypeFinder {
  const typeByCode = new Array<ColumnType | undefined>(dictionary.size);
  return (rows) => {
    const types = new Set<ColumnType>();
    for (const row of rows) {
      const code = codes[row];
      if (code === NULL_CODE) continue;
      typeByCode[code] ??= typeOfJson(dictionary.get(code) as Json);
      const type = typeByCode[code];
      if (!type) continue;
      if (isNested(type)) return [JSON_TYPE];
      types.add(type);
    }
    return [...types];
  };
}
