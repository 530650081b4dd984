/** The outline of each query type. The feature groups supply the parts. */
import { isDetermined } from '../undetermined.js';
import { Draft, ORDERINGS, TEXT } from './draft.js';
import type { Feature } from './feature.js';
import { ALL_TIME, TABLE } from './request.js';
import type { Table } from './table.js';

/** Parts are named after their type, so that the place of a difference tells its cause. */
function named(part, index: number) {
  const inner = part.aggregator ?? part;
  inner.name = `${inner.type}${index}`;
  return part;
}

export const outputName = (aggregator): string => (aggregator.aggregator ?? aggregator).name;
export const dimensionName = (spec): string => (spec.delegate ?? spec).outputName;

/** Whether the result is a number, and so can be compared and computed with. */
export const isNumeric = (aggregator): boolean => /^(count|long|float|double)/.test(outputName(aggregator));

/** The names of the aggregators that post-aggregators can read as numbers before they are finalized. */
export const plainNumbers = (aggregations): string[] =>
  aggregations
    .filter(isNumeric)
    .map(outputName)
    .filter((name) => !/Mean|First|Last/.test(name));

function aggregation(draft: Draft) {
  const first = draft.pick([{ type: 'count' }, { type: 'longSum', fieldName: draft.name(['long']) }]);
  const aggregations = [first, ...draft.list(0, 3, () => draft.make('aggregator'))].map(named);
  const postAggregations = draft.maybe(0.3, () =>
    draft.list(1, 2, (index) => ({ ...draft.make('postAggregator', aggregations), name: `post${index}` })),
  );
  return { ...selection(draft), granularity: granularity(draft), aggregations, postAggregations };
}

function selection(draft: Draft) {
  return {
    intervals: [draft.chance(0.7) ? ALL_TIME : draft.interval()],
    filter: draft.maybe(0.6, () => draft.make('filter')),
  };
}

const granularity = (draft: Draft) => (draft.chance(0.6) ? 'all' : draft.make('granularity'));

function dimension(draft: Draft, index: number) {
  const spec = draft.make('dimension');
  (spec.delegate ?? spec).outputName = `dim${index}`;
  return spec;
}

function groupBy(draft: Draft) {
  const query = { ...aggregation(draft), dimensions: draft.list(0, 3, (index) => dimension(draft, index)) };
  const numbers = query.aggregations.filter(isNumeric).map(outputName);
  const orders = [
    ...query.dimensions.map((spec) => ({
      dimension: dimensionName(spec),
      dimensionOrder: draft.optional(...ORDERINGS),
    })),
    ...numbers.map((name) => ({ dimension: name, dimensionOrder: 'numeric' })),
  ];
  const columns = draft.some(orders, 0, 2).map((order) => ({ ...order, direction: draft.pick(['asc', 'desc']) }));
  return {
    ...query,
    having: draft.maybe(0.25, () => draft.make('having', numbers)),
    limitSpec: draft.optional({ type: 'default', columns, limit: draft.optional(1, 3, 10) }),
  };
}

function topN(draft: Draft) {
  const query = aggregation(draft);
  const metric = draft.make('topNMetric', query.aggregations.filter(isNumeric).map(outputName));
  return { ...query, dimension: dimension(draft, 0), metric, threshold: draft.pick([1, 3, 5, 100]) };
}

function search(draft: Draft) {
  const value = draft.pick(['a', 'A', 'b', '1', '', 'é', 'ß']);
  return {
    ...selection(draft),
    granularity: granularity(draft),
    searchDimensions: draft.maybe(0.8, () => [...new Set(draft.list(1, 2, () => draft.name(TEXT)))]),
    query: draft.pick([
      { type: 'insensitive_contains', value },
      { type: 'contains', value, caseSensitive: draft.chance() },
      { type: 'fragment', values: [value, 'b'], caseSensitive: draft.optional(true, false) },
      { type: 'regex', pattern: '^[a-z]+$' },
    ]),
    sort: draft.optional({ type: draft.pick(ORDERINGS) }),
    limit: draft.optional(1, 4, 100),
  };
}

function scan(draft: Draft) {
  const names = new Set(draft.list(0, 4, () => draft.pick(draft.columns).name));
  return { ...selection(draft), columns: draft.maybe(0.9, () => ['__time', ...names]) };
}

const OUTLINES = {
  timeseries: (draft: Draft) => ({ ...aggregation(draft), context: draft.optional({ skipEmptyBuckets: true }) }),
  groupBy,
  topN,
  search,
  scan,
  timeBoundary: (draft: Draft) => ({
    ...draft.optional(selection(draft)),
    bound: draft.optional('minTime', 'maxTime'),
  }),
  segmentMetadata: (draft: Draft) => ({
    intervals: draft.maybe(0.8, () => selection(draft).intervals),
    merge: draft.optional(true, false),
    toInclude: draft.maybe(0.8, () => ({ type: 'list', columns: [draft.pick(draft.columns).name] })),
  }),
  dataSourceMetadata: () => ({}),
};

const WEIGHTS = { groupBy: 28, timeseries: 22, topN: 20, scan: 16, search: 6, timeBoundary: 3, segmentMetadata: 4 };
const QUERY_TYPES = [
  ...Object.entries(WEIGHTS).flatMap(([queryType, weight]) => Array(weight).fill(queryType)),
  'dataSourceMetadata',
];

/** A query whose answer Druid determines. */
export function makeQuery(seed: string, table: Table, features: Feature[]) {
  for (let attempt = 0; ; attempt++) {
    const draft = new Draft(`${seed}/${attempt}`, table, features);
    const query = { queryType: draft.pick(QUERY_TYPES), dataSource: TABLE };
    for (const feature of features) feature.prepareQuery?.(draft, query);
    Object.assign(query, OUTLINES[query.queryType](draft));
    for (const feature of features) feature.refineQuery?.(draft, query);
    // Without a table's first and last row to stop at, Druid would walk through every bucket of the intervals.
    if (query.dataSource !== TABLE && query.granularity) query.granularity = 'all';
    if (isDetermined(query, table)) return query;
  }
}
