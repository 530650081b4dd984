/** The benchmark's tables, and how each engine loads one: every row and every column, with no rollup. */
import { EDIT_DIMENSIONS, EDIT_METRICS, generateEdits } from '../data/generator/edits.js';
import { generateSales } from '../data/generator/sales.js';
import { DAY_MILLIS, type Extent, START_MILLIS } from '../data/generator/times.js';
import type { Load } from './engines/protocol.js';

export const DAYS = 30;

export interface Table {
  name: string;
  generate(extent: Extent): Iterable<object>;
  dimensions: (string | object)[];
  /** DuckDB's most specific type for each column, in the order of the file. */
  sqlTypes: Record<string, string>;
}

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
};

export const sqlString = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** DuckDB's reader for a file. It is told the format and the types, so that it spends no time detecting them. */
export function sqlReader(table: Table, file: string): string {
  const columns = Object.entries(table.sqlTypes).map(([name, type]) => `'${name}': '${type}'`);
  const common = `${sqlString(file)}, columns = {${columns.join(', ')}}`;
  return file.endsWith('.csv')
    ? `read_csv(${common}, auto_detect = false, header = true, quote = '"', escape = '"')`
    : `read_json(${common}, format = 'newline_delimited')`;
}

export function tableLoad(table: Table, file: string, segmentGranularity = 'day'): Load {
  const spec = {
    dataSchema: {
      dataSource: table.name,
      timestampSpec: { column: 'time', format: 'iso' },
      dimensionsSpec: { dimensions: table.dimensions },
      granularitySpec: { segmentGranularity, queryGranularity: 'none', rollup: false },
    },
    ioConfig: {
      type: 'index_parallel',
      inputSource: { type: 'local', files: [file] },
      inputFormat: file.endsWith('.csv') ? { type: 'csv', findColumnsFromHeader: true } : { type: 'json' },
    },
  };
  return {
    specs: [{ type: 'index_parallel', spec }],
    sql: `CREATE TABLE ${table.name} AS FROM ${sqlReader(table, file)}`,
  };
}
