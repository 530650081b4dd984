/** Queries chosen for a quirk that the generator seldom meets. `npm run record` adds Druid's answers. */
import { ALL_TIME, TABLE } from './generate/request.js';
import type { Load } from './generate/table.js';

export const WRITTEN_LOAD: Load = {
  spec: {
    dataSchema: {
      dataSource: TABLE,
      timestampSpec: { column: 'time' },
      dimensionsSpec: { dimensions: ['city', 'tags', { type: 'long', name: 'id' }] },
      metricsSpec: [
        { type: 'doubleSum', name: 'amount', fieldName: 'amount' },
        { type: 'hyperUnique', name: 'cities', fieldName: 'city' },
      ],
      granularitySpec: { segmentGranularity: 'day', rollup: false },
    },
    ioConfig: { type: 'index_parallel', inputFormat: { type: 'json' } },
  },
  rows: [
    { time: '1969-12-31T23:59:59.999Z', city: 'Oslo', tags: ['b', 'a'], id: 2n ** 53n + 1n, amount: 1 },
    { time: '1970-01-01T00:00Z', city: '', tags: [], id: 2n ** 53n, amount: 0.5 },
    { time: '1970-01-01T03:00Z', tags: ['a', 'a'], id: -1 },
    { time: '1970-01-01T04:00Z', city: 'Oslo', tags: null },
    { time: '1970-01-04T12:00Z', city: 'ｚ', tags: [null], amount: '1,000' },
    { time: '1970-01-04T13:00Z', city: '😀', tags: 'c', id: '7', amount: 1e7 },
    { time: '1970-01-06T00:00Z', tags: 'c', id: 8 },
  ],
};

const rows = { type: 'count', name: 'rows' };
const amount = { type: 'doubleSum', name: 'amount', fieldName: 'amount' };
const leastAmount = {
  postAggregations: [{ type: 'doubleLeast', name: 'least', fields: [{ type: 'fieldAccess', fieldName: 'amount' }] }],
};
const isCity = (value: string | null) => ({ type: 'selector', dimension: 'city', value });
const cityFromP = { type: 'bound', dimension: 'city', lower: 'P' };
const negation = (field: object) => ({ type: 'not', field });
const query = (queryType: string, fields: object) => ({
  queryType,
  dataSource: TABLE,
  intervals: [ALL_TIME],
  ...fields,
});
const aggregating = (queryType: string) => (fields: object) =>
  query(queryType, { granularity: 'all', aggregations: [rows, amount], ...fields });
const [timeseries, groupBy, topN] = ['timeseries', 'groupBy', 'topN'].map(aggregating);

export const WRITTEN_QUERIES = [
  // Empty buckets appear inside a segment, but not between segments.
  timeseries({ granularity: 'hour' }),
  timeseries({ granularity: 'day', filter: isCity('nowhere') }),
  timeseries({ intervals: ['2000/2001'] }),
  timeseries({ intervals: [] }),
  timeseries({ intervals: ['2000/2000'] }),
  timeseries({ intervals: ['1970-01-01T03/1970-01-01T03'] }),
  groupBy({ intervals: ['2000/2000', '2003/2004'] }),
  timeseries({ dataSource: 'no_such_table' }),
  topN({ dimension: 'city', metric: 'rows', threshold: 2, granularity: 'day', filter: isCity('Oslo') }),
  // A bound takes null as unknown only with an index: not in a segment without the column, or when it tests each row.
  timeseries({ granularity: 'day', filter: negation(cityFromP) }),
  timeseries({
    filter: negation({ type: 'or', fields: [cityFromP, { type: 'selector', dimension: 'id', value: '7' }] }),
  }),
  timeseries({ aggregations: [{ type: 'filtered', filter: negation(cityFromP), aggregator: rows }] }),
  // Null is not the empty string, and `not` does not match it.
  timeseries({ filter: isCity(null) }),
  timeseries({ filter: isCity('') }),
  timeseries({ filter: { type: 'not', field: isCity('Oslo') } }),
  // Strings sort by UTF-16 code unit, and a value that a cell repeats counts twice.
  groupBy({ dimensions: ['city'] }),
  groupBy({ dimensions: ['tags'], filter: { type: 'selector', dimension: 'tags', value: 'a' } }),
  topN({ dimension: 'city', metric: { type: 'inverted', metric: 'rows' }, threshold: 3 }),
  // An empty list gives a dimension no value, and a null gives it null.
  topN({ dimension: 'tags', metric: 'rows', threshold: 9, intervals: ['1970-01-01/1970-01-02'] }),
  groupBy({ dimensions: [{ type: 'extraction', dimension: 'tags', extractionFn: { type: 'strlen' } }] }),
  // An ordered scan has a batch for each row, unless it has a limit.
  query('scan', { columns: ['__time'], order: 'descending', offset: 1 }),
  query('scan', { columns: ['__time'], order: 'ascending', offset: 1, limit: 3, batchSize: 2 }),
  groupBy({ dimensions: ['city'], having: { type: 'dimSelector', dimension: 'city', value: '' } }),
  // A least that is null ranks above every number in a topN, but not in a groupBy.
  ...['least', { type: 'inverted', metric: 'least' }].map((metric) =>
    topN({ ...leastAmount, dimension: 'city', metric, threshold: 3, intervals: ['1970-01-01/P1D'] }),
  ),
  groupBy({ ...leastAmount, dimensions: ['id'], limitSpec: { type: 'default', columns: ['least'] } }),
  // Longs that one double would stand for.
  groupBy({ dimensions: [{ type: 'default', dimension: 'id', outputType: 'LONG' }] }),
  timeseries({ filter: { type: 'selector', dimension: 'id', value: '9007199254740993' } }),
  // Names that JavaScript objects treat specially.
  timeseries({ aggregations: ['b', '10', '2', '__proto__', 'constructor'].map((name) => ({ ...rows, name })) }),
  query('scan', {}),
  query('timeBoundary', { bound: 'maxTime' }),
  query('segmentMetadata', { merge: true }),
  query('search', { query: { type: 'insensitive_contains', value: '' } }),
  // Mistakes.
  timeseries({ aggregations: [rows, rows] }),
  groupBy({ dimensions: ['cities'] }),
  groupBy({ dimensions: ['tags'], context: { groupByEnableMultiValueUnnesting: false } }),
  timeseries({ granularity: 'fortnight' }),
  timeseries({ intervals: ['2001/2000'] }),
  timeseries({ filter: { type: 'regex', dimension: 'city', pattern: '(' } }),
  timeseries({ postAggregations: [{ type: 'fieldAccess', name: 'copy', fieldName: 'nothing' }] }),
  topN({ dimension: 'city', metric: 'nothing', threshold: 1 }),
  topN({ dimension: 'city', metric: 'rows', threshold: 0 }),
];
