/** Druid's datasources. */
import * as v from 'valibot';
import { castValue, commonType, typeOfJson } from '../base/cast.js';
import { invalidInput, suggest } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { byType, columnType, json, shortOrFull, text, type VariantInput, variant } from '../base/schema.js';
import { type ColumnType, JSON_TYPE, TIME_COLUMN } from '../base/types.js';
import type { Execution } from '../engine/execution.js';
import { filtered, type Plan } from '../engine/plan.js';
import { and, call, cast, column, type Expr, longLiteral, or } from '../expression/expr.js';
import { type Filter, filterSchema } from '../expression/filter/index.js';
import { declaredAs } from '../expression/filter/subject.js';
import { virtualColumnSchema } from '../expression/virtual-column.js';
import { vectorOf } from '../segment/build-vector.js';
import { type Table, tableOf } from '../segment/table.js';
import type { Slice } from '../store/timeline.js';
import { condense, ETERNITY, type Interval } from '../time/interval.js';
import { JOIN_FIELDS, joinSource } from './join.js';
import type { NativeQuery } from './native-query.js';
import { querySchema } from './query-schema.js';
import type { DataSource, Source } from './source.js';

function storedSource(names: readonly string[]): DataSource {
  return {
    open: async (intervals, { snapshot, probe }) => {
      for (const name of names) probe?.touched.dataSources.add(name);
      return {
        pieces: names
          .flatMap((name) => snapshot.timeline.slices(name, intervals))
          .sort((a, b) => a.interval.start - b.interval.start),
        rowsOf: (pieces, inOrder) => ({ kind: 'scan', slices: pieces as Slice[], inOrder }),
        columnsOf: (piece) => snapshot.packOf((piece as Slice).segment).columns.map(({ name }) => name),
      };
    },
    tables: names,
  };
}

/** Rows in memory. Without a time column, Druid takes them all to be at the epoch. */
function tableSource(table: Table, intervals: readonly Interval[]): Source {
  const hasTime = table.columns.has(TIME_COLUMN);
  const time = cast(call('coalesce', [column(TIME_COLUMN), longLiteral(0)]), 'LONG');
  const input: Plan = { kind: 'table', table };
  const timed: Plan = { kind: 'project', input, columns: [{ name: TIME_COLUMN, expr: time }], keepsInput: true };
  const isWithin = ({ start, end }: Interval) =>
    and([
      ...(start > ETERNITY.start ? [call('>=', [time, longLiteral(start)])] : []),
      ...(end < ETERNITY.end ? [call('<', [time, longLiteral(end)])] : []),
    ]);
  return {
    pieces: condense(intervals).map((interval) => ({ interval })),
    rowsOf: (pieces) => filtered(hasTime ? input : timed, or(pieces.map(({ interval }) => isWithin(interval)))),
    columnsOf: () => [...table.columns.keys()],
  };
}

function inlineTable(
  names: readonly string[],
  types: readonly (ColumnType | null)[],
  rows: Json[][],
  { scope }: Execution,
) {
  const vectors = names.map((name, index) => {
    const cells = rows.map((row) => row[index] ?? null);
    const found = cells.map(typeOfJson).filter((type) => type !== undefined);
    const type = types[index] ?? (found.length > 0 ? found.reduce(commonType) : 'STRING');
    const read = (cell: Json) =>
      castValue(cell, JSON_TYPE, type === 'STRING' && Array.isArray(cell) ? 'ARRAY<STRING>' : type);
    return [name, vectorOf(type, cells.map(read), scope)] as const;
  });
  return tableOf(rows.length, vectors);
}

export function lookupTable(name: string, { lookups, scope }: Execution): Table {
  const lookup = lookups.get(name);
  if (!lookup) throw invalidInput('lookup', `there is no lookup "${name}"; ${suggest(name, [...lookups.keys()])}`);
  const keys = vectorOf('STRING', [...lookup.keys()], scope);
  return tableOf(lookup.size, Object.entries({ k: keys, v: vectorOf('STRING', [...lookup.values()], scope) }));
}

function subquerySource(query: NativeQuery): DataSource {
  const { asTable, queryType, context } = query;
  if (!asTable)
    throw invalidInput('query', `a ${queryType} query cannot be a subquery; use groupBy, topN, timeseries or scan`);
  return {
    open: async (intervals, execution, outer) => {
      // Druid streams one groupBy into another, sketches and all. Any other subquery is finished and held in memory.
      const isStreamed = queryType === 'groupBy' && outer?.queryType === 'groupBy';
      const table = await asTable(execution, context.finalize ?? !isStreamed);
      const mostRows = outer?.context.maxSubqueryRows ?? context.maxSubqueryRows;
      if (!isStreamed && mostRows >= 0 && table.rowCount > mostRows) {
        execution.warn('subquery-rows', `A subquery has more than ${mostRows} rows; raise context.maxSubqueryRows`);
      }
      const hidesTime = query.isTimeless && !isStreamed;
      const columns = new Map([...table.columns].filter(([name]) => !hidesTime || name !== TIME_COLUMN));
      return tableSource({ ...table, columns }, intervals);
    },
  };
}

/**
 * An array stays an array even when it is declared a string, so an empty one gives no row. A column that is only named
 * stays that column, so its rows are kept even in a segment where it is all null.
 */
function toUnnest(virtual: Expr): Expr {
  const values = declaredAs(virtual, 'STRING') ?? virtual;
  return values.kind === 'each' && values.body.kind === 'column' ? values.body : values;
}

const anySource: v.GenericSchema<DataSourceSpec, DataSource> = v.lazy(() => dataSourceSchema);
const subquery = v.lazy((): v.GenericSchema<{ queryType: string }, NativeQuery> => querySchema as never);

const SIMPLE_SOURCES = {
  table: variant('A stored datasource. A bare name means the same.', { name: text }, ({ name }) =>
    storedSource([name]),
  ),
  inline: variant(
    'Rows that are written in the query.',
    {
      columnNames: v.array(text),
      columnTypes: v.nullish(v.array(v.nullable(columnType))),
      rows: v.array(v.array(json)),
    },
    ({ columnNames, columnTypes, rows }): DataSource => {
      if (columnTypes && columnTypes.length !== columnNames.length) {
        throw invalidInput('columnTypes', `give one type for each of the ${columnNames.length} columnNames`);
      }
      return {
        open: async (intervals, execution) =>
          tableSource(inlineTable(columnNames, columnTypes ?? [], rows, execution), intervals),
      };
    },
  ),
  lookup: variant(
    'A lookup, as the columns `k` and `v`.',
    { lookup: text },
    ({ lookup }): DataSource => ({
      open: async (intervals, execution) => tableSource(lookupTable(lookup, execution), intervals),
    }),
  ),
};

export const DATA_SOURCES = {
  ...SIMPLE_SOURCES,
  union: variant(
    'Several stored datasources as one. Columns are matched by name.',
    { dataSources: v.pipe(v.array(anySource), v.minLength(1, 'list at least one datasource')) },
    ({ dataSources }): DataSource => {
      const names = dataSources.map(({ tables }) => tables);
      if (names.includes(undefined)) throw invalidInput('dataSources', 'a union can only hold tables');
      return storedSource(names.flatMap((tables) => tables ?? []));
    },
  ),
  query: variant('The result of another query.', { query: subquery }, ({ query }) => subquerySource(query)),
  join: variant(
    'Two datasources joined on equal keys. The columns of the right one get a prefix.',
    { left: anySource, right: anySource, ...JOIN_FIELDS },
    joinSource,
  ),
  unnest: variant(
    'A row for each element of an array or each value of a multi-value string.',
    { base: anySource, virtualColumn: virtualColumnSchema, unnestFilter: v.nullish(filterSchema) },
    ({ base, virtualColumn, unnestFilter }): DataSource => ({
      open: async (intervals, execution) => {
        const source = await base.open(intervals, execution);
        const unnested = { ...virtualColumn, expr: toUnnest(virtualColumn.expr) };
        return {
          pieces: source.pieces,
          rowsOf: (pieces, inOrder) =>
            filtered({ kind: 'unnest', input: source.rowsOf(pieces, inOrder), column: unnested }, unnestFilter),
          columnsOf: (piece) => [...new Set([...source.columnsOf(piece), virtualColumn.name])],
        };
      },
    }),
  ),
  filter: variant(
    'The rows of another datasource that pass a filter.',
    { base: anySource, filter: v.nullish(filterSchema) },
    ({ base, filter }): DataSource => ({
      open: async (intervals, execution) => {
        const source = await base.open(intervals, execution);
        return { ...source, rowsOf: (pieces, inOrder) => filtered(source.rowsOf(pieces, inOrder), filter) };
      },
    }),
  ),
};

export type DataSourceSpec =
  | string
  | VariantInput<typeof SIMPLE_SOURCES>
  | { type: 'union'; dataSources: DataSourceSpec[] }
  | { type: 'query'; query: { queryType: string; [field: string]: unknown } }
  | ({ type: 'join'; left: DataSourceSpec; right: DataSourceSpec } & v.InferInput<
      v.ObjectSchema<typeof JOIN_FIELDS, undefined>
    >)
  | {
      type: 'unnest';
      base: DataSourceSpec;
      virtualColumn: v.InferInput<typeof virtualColumnSchema>;
      unnestFilter?: Filter | null;
    }
  | { type: 'filter'; base: DataSourceSpec; filter?: Filter | null };

export const dataSourceSchema: v.GenericSchema<DataSourceSpec, DataSource> = shortOrFull(
  v.pipe(
    text,
    v.transform((name) => storedSource([name])),
  ),
  byType<typeof DATA_SOURCES, 'type', 'table'>(
    { noun: 'datasource', defaultType: 'table', unsupported: ['globalTable', 'restrict'] },
    DATA_SOURCES,
  ),
) as v.GenericSchema<DataSourceSpec, DataSource>;
