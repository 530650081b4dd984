/** The benchmark's tables, and how each engine loads one: every row and every column, with no rollup. */
import { EDIT_DIMENSIONS, EDIT_METRICS, generateEdits } from '../data/generator/edits.js';
import { generateSales } from '../data/generator/sales.js';
import { DAY_MILLIS, type Extent, START_MILLIS } from '../data/generator/times.js';
import type { Load } from './engines/protocol.js';
import { generateReadings } from './readings.js';

export const DAYS = 30;

export interface Table {
  name: string;
  generate(extent: Extent): Iterable<object>;
  dimensions: (string | object)[];
  /** DuckDB's most specific type for each column, in the order of the file. */
  sqlTypes: Record<string, string>;
  /** For the peers that gain by being told: the columns with nulls, and the strings with few and with many values. */
  nullable: string[];
  fewValued: string[];
  manyValued: string[];
}

const PLACE_NAMES = ['cityName', 'countryIsoCode', 'countryName', 'regionIsoCode', 'regionName'];

export const EDITS: Table = {
  name: 'edits',
  generate: generateEdits,
  dimensions: [...EDIT_DIMENSIONS, ...EDIT_METRICS.map((name) => ({ type: 'long', name }))],
  sqlTypes: {
    time: 'TIMESTAMP',
    ...Object.fromEntries(EDIT_DIMENSIONS.map((name) => [name, name.startsWith('is') ? 'BOOLEAN' : 'VARCHAR'])),
    ...Object.fromEntries(EDIT_METRICS.map((name) => [name, 'INTEGER'])),
    metroCode: 'INTEGER',
  },
  nullable: [...PLACE_NAMES, 'metroCode'],
  fewValued: [...PLACE_NAMES, 'channel', 'namespace'],
  manyValued: ['page', 'user'],
};

/** Multiplying by a prime that does not divide the span gives every millisecond another place in it. */
const SHUFFLING_PRIME = 1_000_003;

export const SHUFFLED_EDITS: Table = {
  ...EDITS,
  name: 'shuffled-edits',
  *generate(extent) {
    for (const edit of generateEdits(extent)) {
      const offset = ((Date.parse(edit.time) - START_MILLIS) * SHUFFLING_PRIME) % (extent.days * DAY_MILLIS);
      yield { ...edit, time: new Date(START_MILLIS + offset).toISOString() };
    }
  },
};

export const SALES: Table = {
  name: 'sales',
  generate: generateSales,
  dimensions: [
    'store',
    'category',
    'customer',
    { type: 'long', name: 'quantity' },
    { type: 'double', name: 'price' },
    { type: 'double', name: 'discount' },
    'tags',
    { type: 'auto', name: 'sizes' },
    { type: 'json', name: 'shipping' },
  ],
  sqlTypes: {
    time: 'TIMESTAMP',
    store: 'VARCHAR',
    category: 'VARCHAR',
    customer: 'VARCHAR',
    quantity: 'INTEGER',
    price: 'DOUBLE',
    discount: 'DOUBLE',
    tags: 'VARCHAR[]',
    sizes: 'INTEGER[]',
    shipping: 'STRUCT(carrier VARCHAR, days INTEGER, parcel STRUCT(grams INTEGER))',
  },
  nullable: ['discount'],
  fewValued: ['store', 'category'],
  manyValued: ['customer'],
};

const TAG_NAMES = ['host', 'zone', 'service'];

export const READINGS: Table = {
  name: 'readings',
  generate: generateReadings,
  dimensions: [
    ...TAG_NAMES,
    ...['cpu', 'latency', 'temperature'].map((name) => ({ type: 'double', name })),
    ...['requests', 'errors', 'bytes'].map((name) => ({ type: 'long', name })),
  ],
  sqlTypes: {
    time: 'TIMESTAMP',
    ...Object.fromEntries(TAG_NAMES.map((name) => [name, 'VARCHAR'])),
    cpu: 'DOUBLE',
    latency: 'DOUBLE',
    temperature: 'DOUBLE',
    requests: 'INTEGER',
    errors: 'INTEGER',
    bytes: 'BIGINT',
  },
  nullable: ['temperature'],
  fewValued: TAG_NAMES,
  manyValued: [],
};

export const sqlString = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** DuckDB's reader for a file. It is told the format and the types, so that it spends no time detecting them. */
export function sqlReader(table: Table, file: string): string {
  if (file.endsWith('.parquet')) return `read_parquet(${sqlString(file)})`;
  const columns = Object.entries(table.sqlTypes).map(([name, type]) => `'${name}': '${type}'`);
  const common = `${sqlString(file)}, columns = {${columns.join(', ')}}`;
  return file.endsWith('.csv')
    ? `read_csv(${common}, auto_detect = false, header = true, quote = '"', escape = '"')`
    : `read_json(${common}, format = 'newline_delimited')`;
}

function inputFormatOf(file: string) {
  if (file.endsWith('.parquet')) return { type: 'parquet' };
  return file.endsWith('.csv') ? { type: 'csv', findColumnsFromHeader: true } : { type: 'json' };
}

/** `schema` replaces fields of the `dataSchema`. */
export function taskOf(table: Table, file: string, { segmentGranularity = 'day', ...schema }: Record<string, unknown>) {
  const spec = {
    dataSchema: {
      dataSource: table.name,
      timestampSpec: { column: 'time', format: file.endsWith('.parquet') ? 'millis' : 'iso' },
      dimensionsSpec: { dimensions: table.dimensions },
      granularitySpec: { segmentGranularity, queryGranularity: 'none', rollup: false },
      ...schema,
    },
    ioConfig: {
      type: 'index_parallel',
      inputSource: { type: 'local', files: [file] },
      inputFormat: inputFormatOf(file),
    },
  };
  return { type: 'index_parallel', spec };
}

export function tableLoad(table: Table, file: string, segmentGranularity = 'day'): Load {
  return {
    specs: [taskOf(table, file, { segmentGranularity })],
    sql: `CREATE TABLE ${table.name} AS FROM ${sqlReader(table, file)}`,
  };
}
