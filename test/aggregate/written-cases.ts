/** Queries for each aggregator and post-aggregator. `npm run record -- aggregate-cases` adds Druid's answers. */
import { ALL_TIME, TABLE } from '../reference/generate/request.js';
import type { Load } from '../reference/generate/table.js';

/** Sketches of the strings "a" and "b", and of the numbers 1 and 2, as Druid serializes them. */
const THETA = 'AgMDAAAazJMCAAAAAACAP4V/QLaJx+U0F8EdUoUHAXs=';
const HLL = 'AgEHDAMIAgDhUv8P5RCeBg==';
const QUANTILES = 'AgMIGoAAAAACAAAAAAAAAAAAAAAAAPA/AAAAAAAAAEAAAAAAAADwPwAAAAAAAABA';

const of = (type: string, fieldName: string, options = {}) => ({
  type,
  name: [type, fieldName, ...Object.values(options)].join(' '),
  fieldName,
  ...options,
});
const metric = (name: string, type: string, fieldName: string, options = {}) => ({ type, name, fieldName, ...options });
const isCity = (value: string) => ({ type: 'selector', dimension: 'city', value });

/** Enough users to make the small sketches sample. The first two rows roll up into one. */
const crowd = Array.from({ length: 90 }, (_, n) => ({
  time: Date.parse('2020-01-03') + 1000 * n,
  city: n % 3 === 0 ? 'Oslo' : 'Rome',
  id: n,
  user: `user ${n}`,
  amount: n % 7,
}));

export const AGGREGATE_LOAD: Load = {
  spec: {
    dataSchema: {
      dataSource: TABLE,
      timestampSpec: { column: 'time' },
      dimensionsSpec: {
        dimensions: [
          'city',
          'tags',
          'digits',
          { type: 'long', name: 'id' },
          { type: 'double', name: 'price' },
          { type: 'float', name: 'weight' },
        ],
      },
      metricsSpec: [
        metric('theta', 'thetaSketch', 'user'),
        metric('tagTheta', 'thetaSketch', 'tags', { size: 16, errorBoundsStdDev: 2 }),
        metric('thetaGiven', 'thetaSketch', 'thetaText', { isInputThetaSketch: true }),
        metric('hll', 'HLLSketchBuild', 'user'),
        metric('hllOfId', 'HLLSketchBuild', 'id', { lgK: 5, tgtHllType: 'HLL_8', stringEncoding: 'utf8', round: true }),
        metric('hllGiven', 'HLLSketchMerge', 'hllText', { shouldFinalize: false }),
        metric('spread', 'quantilesDoublesSketch', 'amount'),
        metric('spreadGiven', 'quantilesDoublesSketch', 'quantilesText', { k: 64 }),
        metric('users', 'hyperUnique', 'user'),
        metric('firstAmount', 'longFirst', 'amount'),
        metric('endAmount', 'doubleLast', 'amount'),
        metric('lastUser', 'stringLast', 'user', { maxStringBytes: 6 }),
        { type: 'filtered', name: 'inOslo', filter: isCity('Oslo'), aggregator: { type: 'count', name: 'count' } },
      ],
      granularitySpec: { segmentGranularity: 'day', queryGranularity: 'second', rollup: true },
    },
    ioConfig: { type: 'index_parallel', inputFormat: { type: 'json' } },
  },
  rows: [
    { time: '2020-01-01T00:00:00.1Z', city: 'Lima', user: 'a', amount: 4, thetaText: THETA, hllText: HLL },
    { time: '2020-01-01T00:00:00.2Z', city: 'Lima', user: 'b', amount: 6, quantilesText: QUANTILES },
    { time: '2020-01-01T01:00Z', city: 'Oslo', tags: ['x', 'y'], digits: ['1', '2.5'], id: 7, price: 1.5, weight: 0.1 },
    { time: '2020-01-01T02:00Z', city: 'Oslo', tags: 'y', digits: 'many', id: 3, price: -2, user: '', amount: 1 },
    { time: '2020-01-02T00:00Z', city: 'Lima', tags: ['z', null], digits: '4', id: 5, price: 8, user: 'é😀' },
    { time: '2020-01-02T01:00Z', city: 'Pune', weight: 2, quantilesText: '7.5' },
    ...crowd,
  ],
};

const query = (queryType: string, fields: object) => ({
  queryType,
  dataSource: TABLE,
  intervals: ['2020-01-01/2020-01-03'],
  granularity: 'all',
  ...fields,
});
const totals = (aggregations: object[], postAggregations: object[] = [], more = {}) =>
  query('timeseries', { aggregations, postAggregations, ...more });
const byCity = (aggregations: object[], postAggregations: object[] = [], more = {}) =>
  query('groupBy', { dimensions: ['city'], aggregations, postAggregations, ...more });
const topCities = (aggregator: { name: string }, more = {}) =>
  query('topN', { dimension: 'city', threshold: 2, metric: aggregator.name, aggregations: [aggregator], ...more });
const field = (fieldName: string) => ({ type: 'fieldAccess', fieldName });
const post = (type: string, fields: object) => ({ type, name: `${type} ${JSON.stringify(fields).length}`, ...fields });
const computed = (expression: string) => ({ type: 'expression', name: expression, expression });

const EVERYTHING = { intervals: [ALL_TIME] };
const RAW = { context: { finalize: false } };
const NO_ROWS = { filter: isCity('nowhere') };
const NUMBERS = ['id', 'price', 'weight'];
const PLAIN = ['city', 'tags', 'digits', 'absent', ...NUMBERS];
const each = (type: string, columns: string[], options = {}) => columns.map((column) => of(type, column, options));
const variations = (aggregations: object[], posts: object[] = []) => [
  byCity(aggregations, posts),
  totals(aggregations, posts),
  totals(aggregations, posts, NO_ROWS),
];

const CORE_QUERIES = [
  ...['longSum', 'doubleMin', 'floatMax'].flatMap((type) => variations(each(type, ['digits', 'city', 'absent']))),
  ...['longFirst', 'doubleLast', 'floatLast', 'stringFirst', 'stringLast'].flatMap((type) => [
    ...variations(
      each(type, type.startsWith('string') ? ['city', 'tags', 'id', 'absent'] : ['city', 'absent', ...NUMBERS]),
    ),
    byCity(each(type, ['price']), [], RAW),
    byCity(each(type, ['price'], { timeColumn: 'id' })),
  ]),
  ...variations([of('longFirst', 'firstAmount'), of('doubleLast', 'endAmount')]),
  totals([of('stringLast', 'lastUser'), of('stringLast', 'lastUser', { maxStringBytes: 3 })]),
  byCity([of('longLast', 'firstAmount')], [], RAW),
  ...variations(
    ['longSum', 'longFirst', 'thetaSketch', 'HLLSketchBuild'].map((type) => ({
      type: 'filtered',
      filter: isCity('Oslo'),
      aggregator: of(type, 'id'),
    })),
  ),
  ...[false, true].flatMap((byRow) =>
    variations(
      [['tags'], NUMBERS, ['city', 'absent'], ['users']].map((fields) => ({
        type: 'cardinality',
        name: fields.join(),
        fields,
        byRow,
      })),
    ),
  ),
  ...variations(each('doubleMean', PLAIN)),
  byCity(each('doubleMean', ['price']), [], RAW),
  topCities(of('doubleMean', 'price')),
  ...['longAny', 'floatAny', 'doubleAny', 'stringAny'].map((type) =>
    query('groupBy', { dimensions: ['id'], filter: isCity('Oslo'), aggregations: each(type, PLAIN) }),
  ),
  query('groupBy', { dimensions: ['id'], aggregations: [of('stringAny', 'tags', { aggregateMultipleValues: false })] }),
  totals([of('singleValue', 'weight', { columnType: 'FLOAT' })], [], {
    filter: isCity('Pune'),
    intervals: ['2020-01-02/P1D'],
  }),
  ...[undefined, [['city'], ['id'], []]].map((subtotalsSpec) =>
    query('groupBy', {
      dimensions: ['city', 'id'],
      subtotalsSpec,
      aggregations: [{ type: 'grouping', name: 'grouping', groupings: ['city', 'other', 'id'] }],
    }),
  ),
];

const accumulate = (name: string, fields: string[] | undefined, initialValue: string, fold: string, more = {}) => ({
  type: 'expression',
  name,
  fields,
  initialValue,
  fold,
  ...more,
});
const SKIP_NULLS = { shouldAggregateNullInputs: false };
const tagSet = accumulate('set', ['tags'], 'ARRAY<STRING>[]', 'array_set_add(__acc, tags)', {
  combine: 'array_set_add_all(__acc, set)',
  compare: 'array_length(o1) - array_length(o2)',
});
const negatedSum = accumulate('sum', ['id'], '0', '__acc + id', { ...SKIP_NULLS, finalize: '-o' });

const EXPRESSION_QUERIES = [
  ...variations([
    tagSet,
    negatedSum,
    accumulate('count', ['id'], '0', '__acc + 1', { combine: '__acc + count', isNullUnlessAggregated: false }),
    accumulate('revenue', ['id', 'price'], '0.0', '__acc + id * price', { ...SKIP_NULLS, combine: '__acc + revenue' }),
    accumulate('inOslo', undefined, '0', '0', { combine: '__acc + inOslo' }),
  ]),
  byCity([
    accumulate('parts', ['id'], '0', '__acc + id', {
      ...SKIP_NULLS,
      initialCombineValue: 'ARRAY<LONG>[]',
      combine: 'array_append(__acc, parts)',
      finalize: 'fold((part, total) -> part + total, o, 0)',
    }),
    accumulate('whole', ['tags'], '0', '__acc + nvl(array_length(tags), 0)', { combine: '__acc + whole' }),
  ]),
  ...[tagSet, negatedSum].flatMap((aggregator) => [
    topCities(aggregator, { filter: { type: 'range', column: 'id', matchValueType: 'LONG', lower: 0 } }),
    byCity([aggregator], [], { limitSpec: { type: 'default', columns: [aggregator.name], limit: 2 } }),
  ]),
  totals([accumulate('two', ['id', 'price'], '0', '__acc + id')]),
];

const thetas = [metric('a', 'thetaSketch', 'theta', { size: 32 }), metric('b', 'thetaSketch', 'thetaGiven')];
const thetaPosts = [
  ...['UNION', 'INTERSECT', 'NOT'].map((func) => ({
    type: 'thetaSketchEstimate',
    name: func,
    field: { type: 'thetaSketchSetOp', func, fields: [field('a'), field('b')] },
  })),
  post('thetaSketchEstimate', { field: field('a'), errorBoundsStdDev: 2 }),
  post('thetaSketchSetOp', {
    func: 'UNION',
    size: 16,
    fields: [field('a'), { type: 'thetaSketchConstant', value: THETA }],
  }),
];
const hlls = [metric('a', 'HLLSketchMerge', 'hll', { lgK: 6 }), metric('b', 'HLLSketchMerge', 'hllGiven')];
const hllPosts = [
  post('HLLSketchEstimate', { field: field('a') }),
  post('HLLSketchEstimate', { field: field('a'), round: true }),
  post('HLLSketchEstimateWithBounds', { field: field('a'), numStdDev: 2 }),
  post('HLLSketchUnion', { fields: [field('a'), field('b')], lgK: 5, tgtHllType: 'HLL_6' }),
];
const spread = [metric('a', 'quantilesDoublesSketch', 'spread')];
const askSpread = (question: string, options: object) =>
  post(`quantilesDoublesSketchTo${question}`, { field: field('a'), ...options });
const quantilesPosts = [
  askSpread('Quantile', { fraction: 0.5 }),
  askSpread('Quantiles', { fractions: [0, 0.9, 1] }),
  askSpread('Rank', { value: 4 }),
  askSpread('CDF', { splitPoints: [1, 4.5] }),
  askSpread('Histogram', {}),
  askSpread('Histogram', { splitPoints: [2] }),
];
const scanOf = (columns: string[], virtualColumns: object[] = []) =>
  query('scan', { granularity: undefined, columns, virtualColumns });
const scanComputed = (...expressions: string[]) => scanOf(expressions, expressions.map(computed));

const SKETCH_QUERIES = [
  ...variations(each('thetaSketch', ['city', 'tags', 'absent', 'id', 'price', 'tagTheta'])),
  byCity(each('thetaSketch', ['tags', 'id', 'price', 'theta']), [], RAW),
  ...variations(thetas, thetaPosts),
  byCity(thetas, thetaPosts, EVERYTHING),
  topCities(of('thetaSketch', 'id', { size: 16, errorBoundsStdDev: 1 }), EVERYTHING),
  ...variations(each('HLLSketchBuild', PLAIN)),
  byCity(each('HLLSketchBuild', ['tags', 'weight'], { stringEncoding: 'utf8', shouldFinalize: false }), [], {
    filter: isCity('Oslo'),
  }),
  byCity([of('HLLSketchBuild', 'id', { lgK: 4 }), of('HLLSketchMerge', 'hllOfId', { round: true })], [], {
    intervals: ['2020-01-03/P1D'],
  }),
  ...variations(hlls, hllPosts.slice(0, 3)),
  totals(hlls, hllPosts, { intervals: ['2020-01-03/P1D'] }),
  totals(hlls, [post('HLLSketchToString', { field: field('b') })]),
  topCities(of('HLLSketchMerge', 'hll'), EVERYTHING),
  ...variations(each('quantilesDoublesSketch', [...NUMBERS, 'absent', 'spreadGiven'])),
  ...variations(spread, quantilesPosts),
  byCity(spread, quantilesPosts, EVERYTHING),
  totals(spread, [], RAW),
  scanOf(['theta', 'tagTheta', 'thetaGiven']),
  scanOf(['hll', 'hllOfId', 'hllGiven']),
  scanOf(['spread']),
  scanOf(['users', 'firstAmount', 'endAmount', 'inOslo']),
  scanComputed('theta_sketch_estimate(theta)'),
  scanComputed('hll_sketch_estimate(hll)', 'hll_sketch_estimate(hll, 1) + 0.5'),
  scanComputed(
    `hll_sketch_estimate('${HLL}')`,
    `theta_sketch_estimate(complex_decode_base64('thetaSketchBuild', '${THETA}'))`,
  ),
  query('groupBy', {
    dataSource: {
      type: 'query',
      query: byCity([...thetas.slice(0, 1), metric('h', 'HLLSketchMerge', 'hll'), metric('m', 'doubleMean', 'id')]),
    },
    aggregations: [of('thetaSketch', 'a'), of('HLLSketchMerge', 'h'), of('doubleMean', 'm')],
  }),
  query('segmentMetadata', { granularity: undefined, merge: true, analysisTypes: ['aggregators'] }),
];

const MISTAKES = [
  totals([of('thetaSketch', 'id', { size: 100 })]),
  totals([of('quantilesDoublesSketch', 'id', { k: 100 })]),
  totals([of('HLLSketchBuild', 'id', { tgtHllType: 'HLL_5' })]),
  totals(thetas, [post('thetaSketchSetOp', { func: 'UNION', fields: [field('a')] })]),
  totals(spread, [askSpread('Histogram', { splitPoints: [2], numBins: 3 })]),
  totals([{ type: 'grouping', name: 'grouping', groupings: [] }]),
];

export const AGGREGATE_QUERIES = [...CORE_QUERIES, ...EXPRESSION_QUERIES, ...SKETCH_QUERIES, ...MISTAKES];
