/** Queries about the types of `auto` and virtual columns. `npm run record -- typed-cases` adds Druid's answers. */
import { ALL_TIME, TABLE } from './generate/request.js';
import type { Load } from './generate/table.js';

const auto = (name: string) => ({ type: 'auto', name });

export const TYPED_LOAD: Load = {
  spec: {
    dataSchema: {
      dataSource: TABLE,
      timestampSpec: { column: 'time' },
      dimensionsSpec: {
        dimensions: ['word', 'tags', { type: 'float', name: 'ratio' }, ...['any', 'size', 'list', 'doc'].map(auto)],
      },
      granularitySpec: { segmentGranularity: 'day', rollup: false },
    },
    ioConfig: { type: 'index_parallel', inputFormat: { type: 'json' } },
  },
  // Each day is a segment, in which the `auto` columns have other types.
  rows: [
    {
      time: '2024-01-01T01:00Z',
      word: '2.5',
      tags: ['a', 'b'],
      ratio: 0.1,
      any: 'a',
      size: 2,
      list: [1],
      doc: { x: 1 },
    },
    { time: '2024-01-01T02:00Z', word: 'b', tags: 'c', ratio: 2, any: 1, size: 0.5, list: 3, doc: { x: '1' } },
    { time: '2024-01-02T01:00Z', word: '7', tags: ['c', 'd'], any: 2, size: 3, list: [2, 3], doc: { x: 2.5 } },
    { time: '2024-01-02T02:00Z', word: 'a', tags: 'a', any: 3, size: 5, list: [], doc: {} },
    { time: '2024-01-03T01:00Z', word: 'b', tags: 'b', ratio: 0.1 },
  ],
};

const query = (queryType: string, fields: object) => ({
  queryType,
  dataSource: TABLE,
  intervals: [ALL_TIME],
  ...fields,
});
const virtual = (expression: string, outputType: string) => ({ type: 'expression', name: 'v', expression, outputType });
const scanOf = (column: object) => query('scan', { virtualColumns: [column], columns: ['v'] });
const rows = { type: 'count', name: 'rows' };
const aggregating = (queryType: string, fields: object) =>
  query(queryType, { granularity: 'all', aggregations: [rows], ...fields });
const docX = { type: 'nested-field', outputName: 'v', columnName: 'doc', path: '$.x', expectedType: 'DOUBLE' };
const onlyA = { type: 'mv-filtered', name: 'v', delegate: 'tags', values: ['a'] };

export const TYPED_QUERIES = [
  // A scan shows each value as it was loaded, under the type of its segment.
  query('scan', { columns: ['any', 'size', 'list'] }),
  query('scan', { columns: ['__time', 'any', 'size'], order: 'descending' }),
  query('scan', { columns: ['__time', 'any', 'size'], order: 'ascending', limit: 4, batchSize: 2 }),
  query('segmentMetadata', { analysisTypes: ['cardinality', 'minmax', 'size'] }),
  scanOf(virtual('any', 'STRING')),
  scanOf(docX),
  scanOf(virtual('size / __time', 'DOUBLE')),
  scanOf(virtual('max(absent, other)', 'DOUBLE')),
  scanOf(virtual('absent + 1', 'DOUBLE')),
  scanOf({ ...onlyA, delegate: 'absent' }),
  // An `outputType` decides how filters, dimensions and expressions read a column, but not what is computed.
  scanOf(virtual('word', 'FLOAT')),
  scanOf(virtual('ratio', 'STRING')),
  aggregating('timeseries', { virtualColumns: [virtual('word', 'LONG')], filter: { type: 'null', column: 'v' } }),
  aggregating('timeseries', {
    virtualColumns: [virtual('word', 'LONG')],
    aggregations: [{ type: 'doubleSum', name: 'sum', fieldName: 'v' }],
  }),
  aggregating('groupBy', { virtualColumns: [virtual('ratio', 'STRING')], dimensions: ['v'] }),
  aggregating('groupBy', {
    virtualColumns: [virtual('word', 'LONG')],
    dimensions: ['word'],
    aggregations: [{ type: 'longSum', name: 'sum', fieldName: 'v' }],
  }),
  // Null has no type, even in a segment where the column is all null and so a string.
  aggregating('timeseries', { aggregations: [{ type: 'doubleSum', name: 'sum', expression: 'nvl(size, 3) / 2' }] }),
  aggregating('groupBy', { aggregations: [{ type: 'stringFirst', name: 'first', fieldName: 'size' }] }),
  aggregating('groupBy', {
    virtualColumns: [docX],
    aggregations: [{ type: 'stringFirst', name: 'first', fieldName: 'v' }],
  }),
  // A grand total of no buckets has no values.
  aggregating('timeseries', {
    filter: { type: 'false' },
    aggregations: [rows, { type: 'doubleMean', name: 'mean', fieldName: 'size' }],
    context: { skipEmptyBuckets: true, grandTotal: true },
  }),
  // A topN leaves out the rows that a virtual column leaves without values.
  aggregating('topN', {
    intervals: ['2024-01-01/P1D'],
    virtualColumns: [onlyA],
    dimension: 'v',
    metric: 'rows',
    threshold: 5,
  }),
  // A subtotal is in the order of the query's dimensions.
  aggregating('groupBy', { dimensions: ['word', 'tags'], subtotalsSpec: [['tags', 'word']] }),
  aggregating('groupBy', {
    granularity: 'day',
    dimensions: ['word'],
    limitSpec: { type: 'default' },
    context: { sortByDimsFirst: true },
  }),
];
