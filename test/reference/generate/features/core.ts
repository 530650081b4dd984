/** What Druid's tutorials use. Always on. */
import { type Draft, NUMERIC, ORDERINGS, PLAIN, SCALAR, TEXT, ZONES } from '../draft.js';
import type { Column, Feature } from '../feature.js';
import { plainNumbers } from '../query.js';

const WORDS = [null, '', 'a', 'a', 'b', 'ab', 'Ab', 'a b', 'a10', 'a9', 'é', 'Straße', '日本', '😀', 'ｚ', 'a%_"\\'];
const NUMERALS = [null, '', '0', '1', '1.0', '2', '10', '-3', '007', '2.5', '1e2', 'x'];
const TAGS = [null, [], [''], 'a', ['a', 'b'], ['b', 'a', 'b'], ['c', null], ['ab', 'é', '1']];
const BIG_LONGS = [null, 0, 2n ** 53n, 2n ** 53n + 1n, -(2n ** 53n) - 1n, 2n ** 63n - 1n, -(2n ** 63n), 2 ** 31];

const COLUMNS: Column[] = [
  { name: 'color', kind: 'string', values: [null, 'red', 'red', 'green', 'blue'], dimension: {} },
  { name: 'word', kind: 'string', values: WORDS, dimension: {} },
  { name: 'numeral', kind: 'string', values: NUMERALS, dimension: {}, summable: true },
  { name: 'tags', kind: 'multi', values: TAGS, dimension: {} },
  { name: 'small', kind: 'long', values: [null, -3, 0, 1, 2, 2, 10, 100], dimension: { type: 'long' }, summable: true },
  { name: 'big', kind: 'long', values: BIG_LONGS, dimension: { type: 'long' } },
  { name: 'ratio', kind: 'float', values: [null, 0, 0.1, 1, 2.5, 3.3, 1e7], dimension: { type: 'float' } },
  {
    name: 'price',
    kind: 'double',
    values: [null, -2.5, 0, 0.25, 1, 2, 10.5],
    dimension: { type: 'double' },
    summable: true,
  },
  {
    name: 'wide',
    kind: 'double',
    values: [null, 0.1, 1 / 3, 1e-7, 1e7, 1e21],
    dimension: { type: 'double' },
    summable: true,
  },
  { name: 'events', kind: 'long', values: [1, 2], metric: { type: 'count' }, summable: true },
  {
    name: 'total',
    kind: 'long',
    values: [null, 0, 2, 10],
    metric: { type: 'longSum', fieldName: 'small' },
    summable: true,
  },
  {
    name: 'peak',
    kind: 'double',
    values: [null, 1, 10.5],
    metric: { type: 'doubleMax', fieldName: 'price' },
    summable: true,
  },
  {
    name: 'cost',
    kind: 'float',
    values: [null, 0.25, 2],
    metric: { type: 'floatSum', fieldName: 'price' },
    summable: true,
  },
  { name: 'words', kind: 'sketch', values: [null], metric: { type: 'hyperUnique', fieldName: 'word' } },
];

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const NAMED = { second: SECOND, minute: MINUTE, fifteen_minute: 15 * MINUTE, hour: HOUR, six_hour: 6 * HOUR, day: DAY };
const PERIODS = { 'PT0.5S': 500, PT7M: 7 * MINUTE, PT1H: HOUR, PT5H: 5 * HOUR, P1D: DAY, P2D: 2 * DAY, P1DT6H: DAY };

/** Leaves out the sizes at which zero filling would make a long answer. */
export function bucketSizes(draft: Draft, millisBySize: Record<string, number>): string[] {
  return Object.keys(millisBySize).filter((size) => millisBySize[size] >= draft.table.spanMillis / 80);
}

export const period = (draft: Draft) => draft.pick([...bucketSizes(draft, PERIODS), 'P1W', 'P1M', 'P3M', 'P1Y']);
export const numberType = (draft: Draft) => draft.pick(['long', 'float', 'double']);
export const summable = (draft: Draft) => draft.column(SCALAR, (column) => column.summable).name;

/** A filter on one column, which sometimes looks through an extraction function. */
export function filterOn(kinds: Column['kind'][], fields: (draft: Draft, column: Column) => object) {
  return (draft: Draft) => {
    const column = draft.column(kinds);
    const extractionFn = draft.maybe(0.1, () => draft.make('extractionFn'));
    return { ...fields(draft, column), dimension: column.name, extractionFn };
  };
}

function bound(draft: Draft, column: Column) {
  const limit = () => draft.text(column) ?? '1';
  const ends = draft.pick([{ lower: limit() }, { upper: limit() }, { lower: limit(), upper: limit() }]);
  const strictness = { lowerStrict: draft.optional(true, false), upperStrict: draft.optional(true, false) };
  return { type: 'bound', ...ends, ...strictness, ordering: draft.optional(...ORDERINGS, 'numeric') };
}

export const fieldAccess = (draft: Draft, aggregations) => ({
  type: 'fieldAccess',
  fieldName: draft.pick(plainNumbers(aggregations)),
});

function timeFormat(draft: Draft) {
  const format = draft.pick(['yyyy-MM-dd', 'EEEE', 'HH:mm', 'MMM d, yy', "xxxx-'W'ww", 'h a Z']);
  return { type: 'timeFormat', format, timeZone: draft.optional(...ZONES) };
}

export const core: Feature = {
  columns: COLUMNS,
  filter: [
    filterOn(PLAIN, (draft, column) => ({ type: 'selector', value: draft.text(column) })),
    filterOn(PLAIN, (draft, column) => ({ type: 'in', values: draft.list(1, 4, () => draft.text(column)) })),
    filterOn(PLAIN, bound),
    filterOn(TEXT, (draft) => ({ type: 'regex', pattern: draft.pick(['^a', 'b$', '\\d+', '^$', '.', '(?i)^ab']) })),
    (draft) => ({ type: draft.pick(['and', 'or']), fields: draft.list(1, 3, () => draft.make('filter')) }),
    (draft) => ({ type: 'not', field: draft.make('filter') }),
  ],
  extractionFn: [
    (draft) => ({ type: 'substring', index: draft.integer(0, 2), length: draft.optional(1, 2) }),
    (draft) => ({
      type: 'regex',
      expr: draft.pick(['(a)', '^(.)', '(\\d+)', '(e+)(.)']),
      ...draft.optional({ replaceMissingValue: true, replaceMissingValueWith: draft.optional('none', '') }),
    }),
  ],
  dimension: [
    (draft) => ({ type: 'default', dimension: draft.name(TEXT) }),
    (draft) => ({ type: 'default', dimension: draft.name(PLAIN) }),
    (draft) => {
      const { name, kind } = draft.column(SCALAR);
      return { type: 'default', dimension: name, outputType: kind.toUpperCase() };
    },
    (draft) => ({ type: 'extraction', dimension: draft.name(PLAIN), extractionFn: draft.make('extractionFn') }),
    (draft) => ({ type: 'extraction', dimension: '__time', extractionFn: timeFormat(draft) }),
  ],
  aggregator: [
    () => ({ type: 'count' }),
    (draft) => ({ type: 'longSum', fieldName: draft.name(SCALAR) }),
    (draft) => ({ type: draft.pick(['floatSum', 'doubleSum']), fieldName: summable(draft) }),
    (draft) => ({ type: numberType(draft) + draft.pick(['Min', 'Max']), fieldName: draft.name(PLAIN) }),
    (draft) => ({ type: numberType(draft) + draft.pick(['First', 'Last']), fieldName: draft.name(NUMERIC) }),
    (draft) => ({ type: draft.pick(['stringFirst', 'stringLast']), fieldName: draft.name(['string']) }),
    (draft) => ({ type: 'hyperUnique', fieldName: 'words', round: draft.optional(true) }),
    (draft) => ({
      type: 'cardinality',
      fields: draft.list(1, 2, () => draft.name(PLAIN)),
      byRow: draft.optional(true),
      round: draft.optional(true),
    }),
    (draft) => {
      const inner = draft.make('aggregator');
      return { type: 'filtered', filter: draft.make('filter'), aggregator: inner.aggregator ?? inner };
    },
  ],
  postAggregator: [
    fieldAccess,
    (draft) => ({ type: 'constant', value: draft.pick([0, 1, 2.5, -100]) }),
    (draft, aggregations) => ({
      type: 'arithmetic',
      fn: draft.pick(['+', '-', '*', '/', 'quotient']),
      fields: [fieldAccess(draft, aggregations), ...draft.list(1, 2, () => draft.make('postAggregator', aggregations))],
    }),
  ],
  having: [
    (draft, names) => ({
      type: draft.pick(['greaterThan', 'lessThan', 'equalTo']),
      aggregation: draft.pick(names),
      value: draft.pick([0, 1, 2, 2.5, 10]),
    }),
    (draft, names) => ({
      type: draft.pick(['and', 'or']),
      havingSpecs: draft.list(1, 2, () => draft.make('having', names)),
    }),
    (draft, names) => ({ type: 'not', havingSpec: draft.make('having', names) }),
  ],
  topNMetric: [
    (draft, names) => draft.pick(names),
    (draft, names) => ({ type: 'numeric', metric: draft.pick(names) }),
    (draft, names) => ({ type: 'inverted', metric: draft.make('topNMetric', names) }),
    (draft) => ({ type: 'dimension', ordering: draft.optional(...ORDERINGS) }),
  ],
  granularity: [
    (draft) => draft.pick([...bucketSizes(draft, NAMED), 'week', 'month', 'quarter', 'year']),
    (draft) => ({ type: 'period', period: period(draft), timeZone: draft.optional(...ZONES) }),
  ],
};
