/** Writes a datasource as Parquet, with the spec that loads it into Druid or mini-druid as it is stored here. */
import { writeFile } from 'node:fs/promises';
import { fileWriter, ParquetWriter } from 'hyparquet-writer';
import { converter } from '../base/cast.js';
import { type JsonObject, stringifyJson } from '../base/json.js';
import {
  arrayOf,
  type ColumnType,
  elementOf,
  isArray,
  isSketch,
  JSON_TYPE,
  TIME_COLUMN,
  type Value,
} from '../base/types.js';
import type { Database } from '../database/database.js';
import { stream } from '../engine/execute.js';
import { type Execution, inNewScope } from '../engine/execution.js';
import { granularityOf } from '../ingest/compaction.js';
import { jsonTextOf } from '../segment/codec.js';
import type { Pack } from '../segment/pack.js';
import type { Table } from '../segment/table.js';
import { valuesOf } from '../segment/vector.js';
import { sketchToJson } from '../sketch/formats.js';
import type { Slice } from '../store/timeline.js';
import { granularityToJson } from '../time/granularity.js';
import { Output } from './output.js';
import { dataSchemaFor, mergeSchemas, type StoredColumn, type StoredSchema, shared } from './table-schema.js';

type SchemaElement = ParquetWriter['schema'][number];

const ROWS_PER_GROUP = 100_000;
const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;
const NUMBER_TYPES: Partial<Record<ColumnType, Omit<SchemaElement, 'name'>>> = {
  LONG: { type: 'INT64' },
  FLOAT: { type: 'FLOAT' },
  DOUBLE: { type: 'DOUBLE' },
};
const TIME: SchemaElement = {
  name: TIME_COLUMN,
  repetition_type: 'REQUIRED',
  type: 'INT64',
  converted_type: 'TIMESTAMP_MILLIS',
  logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MILLIS' },
};

/** Writes a file for each pack, all with the same columns. Nothing else may be using the database. */
export async function exportParquet(database: Database, dataSource: string, folder: string) {
  const { snapshot } = database;
  const slices = snapshot.timeline.slices(dataSource);
  const slicesByPack = Map.groupBy(slices, ({ segment }) => snapshot.packOf(segment));
  const packs = [...slicesByPack.keys()];
  const schema = mergeSchemas(packs.map(schemaOf), 'select the others into a new datasource, and export that');
  const lists = packs.flatMap(({ columns }) =>
    columns.filter(({ listOffsets }) => listOffsets).map(({ name }) => name),
  );
  const columns = schema.columns.map(({ name, type }) => ({
    name,
    type: type === 'STRING' && lists.includes(name) ? arrayOf(type) : type,
  }));

  using output = new Output(folder);
  const environment = database.environment(() => {}, new AbortController().signal);
  const files: string[] = [];
  let rowCount = 0;
  for (const ofPack of slicesByPack.values()) {
    const fill = async (path: string) => {
      rowCount += await inNewScope(environment, (execution) => writeRows(ofPack, columns, path, execution));
    };
    files.push(await output.write(`part-${String(files.length).padStart(5, '0')}.parquet`, fill));
  }
  const text = `${JSON.stringify(specFor(dataSource, schema, slices, files), null, 2)}\n`;
  const spec = await output.write('spec.json', (path) => writeFile(path, text));
  await output.sync();
  output.isKept = true;
  return { files, spec, rowCount };
}

function schemaOf({ columns, provenance }: Pack): StoredSchema {
  const aggregators = new Map(provenance.metrics.map(({ name, aggregator }) => [name, aggregator as JsonObject]));
  const others = columns.filter(({ name }) => name !== TIME_COLUMN);
  return {
    ...provenance,
    columns: others.map(({ name, type }) => ({ name, type, aggregator: aggregators.get(name) })),
  };
}

function specFor(dataSource: string, schema: StoredSchema, slices: readonly Slice[], files: readonly string[]) {
  const granularity = shared(slices.map(({ segment }) => granularityToJson(granularityOf(segment.interval))));
  // Rollup would merge the equal rows of a chunk's segments, and change a count of rows.
  const rollup = schema.rollup && new Set(slices.map(({ interval }) => interval.start)).size === slices.length;
  const transforms = schema.columns
    .filter(({ type }) => type === JSON_TYPE)
    .map(({ name }) => ({ type: 'expression', name, expression: `parse_json(${stringifyJson(name)})` }));
  const dataSchema = dataSchemaFor(dataSource, { ...schema, rollup }, granularity ?? 'day');
  return {
    type: 'index_parallel',
    spec: {
      dataSchema: { ...dataSchema, transformSpec: { transforms } },
      ioConfig: { type: 'index_parallel', inputSource: { type: 'local', files }, inputFormat: { type: 'parquet' } },
      tuningConfig: { type: 'index_parallel', maxParseExceptions: 0 },
    },
  };
}

/** Gives how many there were. */
async function writeRows(slices: Slice[], columns: readonly StoredColumn[], path: string, execution: Execution) {
  const schema = [{ name: 'root', num_children: 1 + columns.length }, TIME, ...columns.flatMap(elementsOf)];
  const writer = new ParquetWriter({ writer: fileWriter(path), schema });
  const withTime: StoredColumn[] = [{ name: TIME_COLUMN, type: 'LONG' }, ...columns];
  let rowCount = 0;
  for await (const table of stream({ kind: 'scan', slices, inOrder: true }, ROWS_PER_GROUP, execution)) {
    const columnData = withTime.map((column) => ({ name: column.name, data: cellsOf(table, column) }));
    await writer.write({ columnData, rowGroupSize: ROWS_PER_GROUP });
    rowCount += table.rowCount;
  }
  await writer.finish();
  return rowCount;
}

function elementsOf({ name, type }: StoredColumn): SchemaElement[] {
  if (!isArray(type)) return [{ name, repetition_type: 'OPTIONAL', ...(NUMBER_TYPES[type] ?? TEXT) }];
  return [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    ...elementsOf({ name: 'element', type: elementOf(type) }),
  ];
}

function cellsOf(table: Table, { name, type }: StoredColumn): unknown[] {
  const vector = table.columns.get(name)?.vector();
  if (!vector) return new Array(table.rowCount).fill(null);
  const write = cellWriter(type);
  const fromOne = converter(vector.type, type);
  const fromSeveral = vector.kind === 'lists' ? converter(arrayOf('STRING'), type) : fromOne;
  return valuesOf(vector).map((value) => write(Array.isArray(value) ? fromSeveral(value) : fromOne(value)));
}

function cellWriter(type: ColumnType): (value: Value) => unknown {
  const orNull = (write: (value: never) => unknown) => (value: Value) =>
    value === null ? null : write(value as never);
  if (isArray(type)) {
    const writeElement = cellWriter(elementOf(type));
    return orNull((elements: Value[]) => elements.map(writeElement));
  }
  if (type === 'LONG') return orNull(BigInt);
  if (type === JSON_TYPE) return orNull(jsonTextOf(type));
  return isSketch(type) ? orNull(sketchToJson(type)) : (value) => value;
}
