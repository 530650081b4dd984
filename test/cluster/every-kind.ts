/** Data with every kind of column that a segment file can hold, and the queries that tell whether a copy is faithful. */
const ALL_TIME = ['1000/3000'];

/** `druid-33-segment.json` has the files that Druid wrote for these, with zstd compression. */
export const FEW_ROWS = [
  { t: '2024-01-01T00:00:00Z', s: 'b', m: ['x', 'y'], l: 1, f: 1.5, d: 2.5, u: 'a' },
  { t: '2024-01-01T01:00:00Z', s: 'a', m: [], l: null, f: null, d: null, u: 'b' },
  { t: '2024-01-01T02:00:00Z', m: 'y', l: -3, f: 3, d: 4 },
  { t: '2024-01-01T03:00:00Z', s: '', l: 7, f: 3, d: 4, u: 'c' },
];

/** With 80,000, there are codes of each width, several blocks, and bitmaps of both kinds. */
export function manyRows(count) {
  const start = Date.parse('2024-01-01T00:00:00Z');
  return Array.from({ length: count }, (_, n) => ({
    t: start + n * 1000 + (n % 50 === 49 ? 86_400_000 : 0),
    s: n % 11 === 0 ? null : `${['é', '\uff21', '😀', 'a"\\'][n % 4]}${n}`,
    m: [[], null, [`v${n % 300}`], ['w', `v${n % 7}`, 'w'], [null, 'z']][n % 5],
    l: n % 3 === 0 ? null : (n - 500) * 100_000_007,
    f: n % 13 === 0 ? null : n / 4,
    d: n % 2 === 0 ? null : -n / 8,
    u: `user${n % 900}`,
  }));
}

export function everyKindSpec(rows, dataSource = 'kinds') {
  const numbers = ['long', 'float', 'double'].map((type) => ({ type, name: type[0] }));
  const dataSchema = {
    dataSource,
    timestampSpec: { column: 't' },
    dimensionsSpec: { dimensions: ['s', 'm', 'nul', ...numbers] },
    metricsSpec: [
      { type: 'count', name: 'n' },
      { type: 'hyperUnique', name: 'hu', fieldName: 'u' },
      { type: 'thetaSketch', name: 'th', fieldName: 'u' },
      { type: 'HLLSketchBuild', name: 'hl', fieldName: 'u' },
      { type: 'quantilesDoublesSketch', name: 'q', fieldName: 'd' },
    ],
    granularitySpec: { segmentGranularity: 'day', queryGranularity: 'hour' },
  };
  const ioConfig = {
    inputSource: { type: 'inline', data: rows.map((row) => JSON.stringify(row)).join('\n') },
    inputFormat: { type: 'json' },
  };
  return { type: 'index_parallel', spec: { dataSchema, ioConfig: { type: 'index_parallel', ...ioConfig } } };
}

export function everyKindQueries(dataSource = 'kinds') {
  const common = { dataSource, intervals: ALL_TIME, granularity: 'day' };
  const count = { type: 'count', name: 'rows' };
  const aggregations = [
    count,
    { type: 'longSum', name: 'l', fieldName: 'l' },
    { type: 'doubleMax', name: 'f', fieldName: 'f' },
    { type: 'doubleSum', name: 'd', fieldName: 'd' },
    { type: 'hyperUnique', name: 'hu', fieldName: 'hu', round: true },
    { type: 'thetaSketch', name: 'th', fieldName: 'th' },
    { type: 'HLLSketchMerge', name: 'hl', fieldName: 'hl', lgK: 16, round: true },
    { type: 'quantilesDoublesSketch', name: 'q', fieldName: 'q' },
  ];
  const filters = [
    ...['s', 'm', 'nul', 'l', 'f', 'd'].map((column) => ({ type: 'null', column })),
    ...['w', 'v2', 'z'].map((value) => ({ type: 'selector', dimension: 'm', value })),
    { type: 'in', dimension: 's', values: ['😀2', '\uff2169997', 'é4', ''] },
    { type: 'bound', dimension: 's', lower: 'é', upper: '😀5' },
    { type: 'bound', dimension: 'nul', upper: 'a' },
  ];
  return [
    { queryType: 'timeseries', ...common, aggregations },
    ...filters.map((filter) => ({ queryType: 'timeseries', ...common, filter, aggregations: [count] })),
    { queryType: 'groupBy', ...common, dimensions: ['m'], aggregations: [count] },
  ];
}
