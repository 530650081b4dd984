/** Queries about empty lists, null types and limits. `npm run record -- corner-cases` adds Druid's answers. */
import { ALL_TIME, TABLE } from './generate/request.js';
import type { Load } from './generate/table.js';

const auto = (name: string) => ({ type: 'auto', name });

export const CORNER_LOAD: Load = {
  spec: {
    dataSchema: {
      dataSource: TABLE,
      timestampSpec: { column: 'time' },
      dimensionsSpec: {
        dimensions: ['word', 'tags', { type: 'long', name: 'size' }, ...['labels', 'scores', 'rank', 'doc'].map(auto)],
      },
      granularitySpec: { segmentGranularity: 'day', rollup: false },
    },
    ioConfig: { type: 'index_parallel', inputFormat: { type: 'json' } },
  },
  // Each day is a segment. In the last, the `auto` columns are all null.
  rows: [
    { time: '2024-01-01T01:00Z', word: 'c', tags: ['a', 'b'], size: 1, labels: ['a', 'b'], scores: [1, 2], rank: 1 },
    { time: '2024-01-01T02:00Z', word: 'b', tags: [], size: 12, labels: [], scores: [], doc: { x: 2.5 } },
    { time: '2024-01-01T03:00Z', tags: ['a', null], labels: ['a'], scores: [3], rank: 2 },
    { time: '2024-01-01T04:00Z', word: 'c', labels: [null] },
    { time: '2024-01-01T05:00Z', tags: [] },
    { time: '2024-01-02T01:00Z', word: 'a', tags: ['c', 'd'], size: 2, labels: ['c'], scores: [4], rank: 3 },
    { time: '2024-01-02T02:00Z', word: 'b', tags: [null] },
    { time: '2024-01-03T01:00Z', word: 'a', tags: 'b' },
    { time: '2024-01-03T02:00Z', word: 'd' },
  ],
};

const query = (queryType: string, fields: object) => ({
  queryType,
  dataSource: TABLE,
  intervals: [ALL_TIME],
  ...fields,
});
const virtual = (expression: string, outputType: string, name = 'v') => ({
  type: 'expression',
  name,
  expression,
  outputType,
});
const scanOf = (...virtualColumns: object[]) =>
  query('scan', { virtualColumns, columns: ['v'], resultFormat: 'compactedList' });
const aggregating = (queryType: string, fields: object) =>
  query(queryType, { granularity: 'all', aggregations: [{ type: 'count', name: 'rows' }], ...fields });
const ranking = (expression: string, dimension: unknown = 'v') =>
  aggregating('topN', {
    granularity: 'day',
    virtualColumns: [virtual(expression, 'STRING')],
    dimension,
    metric: 'rows',
    threshold: 9,
  });
const onlyNull = (delegate: string) => ({ type: 'listFiltered', delegate, values: [null] });
const daily = (limit: object, fields: object) =>
  aggregating('groupBy', {
    granularity: 'day',
    dimensions: ['word'],
    limitSpec: { type: 'default', ...limit },
    ...fields,
  });
const constant = (value: number) => ({ type: 'constant', value });
const ONE = constant(1);
const NAN = { type: 'arithmetic', fn: 'quotient', fields: [constant(0), constant(0)] };

export const CORNER_QUERIES = [
  // An array that is declared a string is shown as a list, unless it has one element.
  ...['labels', "nvl(labels, 'none')", 'scores', "filter((x) -> x != 'a', tags)"].map((expression) =>
    scanOf(virtual(expression, 'STRING')),
  ),
  // The signature has the type that Druid infers from the types of the inputs, whatever their values.
  scanOf(virtual('rank % 2', 'LONG')),
  scanOf(virtual('rank + 1', 'LONG')),
  scanOf(virtual('rank * size', 'STRING')),
  scanOf(virtual("if(word == 'a', '2', size) + word", 'STRING')),
  scanOf(virtual("if(word == 'a', '2', size)", 'LONG')),
  scanOf(virtual("json_query(doc, '$')", 'STRING')),
  scanOf(virtual('absent', 'DOUBLE', 'u'), virtual("case_simple(word, 'a', u * 1, u)", 'DOUBLE')),
  aggregating('timeseries', {
    virtualColumns: [virtual("if(word == 'a', word, size)", 'STRING')],
    filter: { type: 'columnComparison', dimensions: ['v', 'size'] },
  }),
  // Only an expression of the list alone leaves an empty list without a value.
  ...['concat(tags, word)', 'concat(tags, rank)', "concat(tags, '!')"].flatMap((expression) => [
    ranking(expression),
    ranking(expression, onlyNull('v')),
  ]),
  ranking('tags', onlyNull('tags')),
  ...['tags', 'u'].map((delegate) => ({
    ...ranking('tags'),
    virtualColumns: [
      virtual('upper(tags)', 'STRING', 'u'),
      { type: 'mv-filtered', name: 'v', delegate, values: ['b', 'B'], isAllowList: false },
    ],
  })),
  ...["filter((x) -> x != 'a', labels)", 'labels'].map((expression) => ranking(expression)),
  // Unnesting keeps the rows of a column that is all null, and so a string.
  ...['scores', 'tags'].map((name) =>
    aggregating('groupBy', {
      dataSource: { type: 'unnest', base: TABLE, virtualColumn: virtual(name, 'STRING') },
      dimensions: ['v'],
    }),
  ),
  // An array of one string is not that string.
  ...['labels', 'tags'].map((fieldName) =>
    aggregating('groupBy', { granularity: 'day', aggregations: [{ type: 'stringFirst', name: 'first', fieldName }] }),
  ),
  // A filtered column has the index of its delegate, to which null is unknown, and is absent where that is.
  aggregating('groupBy', {
    virtualColumns: [{ type: 'mv-filtered', name: 'v', delegate: 'word', values: ['a', 'b'] }],
    filter: { type: 'not', field: { type: 'bound', dimension: 'v', lower: 'b' } },
  }),
  scanOf(
    { type: 'nested-field', outputName: 'u', columnName: 'word', path: '$.x' },
    { type: 'mv-filtered', name: 'v', delegate: 'u', values: ['a'] },
  ),
  // A mistake that comes of a missing column needs a row to show.
  aggregating('timeseries', {
    dataSource: { type: 'query', query: aggregating('groupBy', { dimensions: ['word'], filter: { type: 'false' } }) },
    virtualColumns: [virtual("replace('a', 'a', absent)", 'STRING')],
    aggregations: [{ type: 'cardinality', name: 'distinct', fields: ['v'] }],
  }),
  // NaN is greater than every number.
  ...['doubleLeast', 'doubleGreatest', 'longLeast'].flatMap((type) =>
    [[NAN, ONE], [ONE, NAN], [NAN]].map((fields) =>
      aggregating('groupBy', { postAggregations: [{ type, name: 'extreme', fields }] }),
    ),
  ),
  // A limit spec without columns still sorts by time.
  ...[{}, { limit: 3 }, { limit: 3, offset: 1 }].map((limit) =>
    daily(limit, { context: { sortByDimsFirst: true, applyLimitPushDown: false } }),
  ),
  ...[{}, { limit: 5 }].map((limit) => daily(limit, { subtotalsSpec: [['word'], []], having: { type: 'always' } })),
  // The expected type of a JSON field does not cut off the fraction that an aggregator reads.
  ...['floatFirst', 'doubleLast', 'doubleSum', 'doubleMax', 'doubleAny', 'doubleMean', 'longFirst', 'longSum'].map(
    (type) =>
      aggregating('groupBy', {
        virtualColumns: [
          { type: 'nested-field', outputName: 'v', columnName: 'doc', path: '$.x', expectedType: 'LONG' },
        ],
        filter: { type: 'selector', dimension: 'size', value: 12 },
        aggregations: [{ type, name: 'x', fieldName: 'v' }],
      }),
  ),
  scanOf(virtual('reverse(absent + 1)', 'STRING')),
];
