/** The optional fields of each query type. */
import { type Draft, ORDERINGS, ZONES } from '../draft.js';
import type { Feature } from '../feature.js';
import { dimensionName } from '../query.js';
import { TABLE } from '../request.js';
import { period } from './core.js';

const ANALYSES = 'cardinality minmax size interval timestampSpec queryGranularity aggregators rollup'.split(' ');
const ORIGINS = ['1970-01-01T00:20Z', '2012-01-31T07:30-08:00', '1950-03-02T01:02:03.004Z'];

const OPTIONS: Record<string, (draft: Draft, query) => object> = {
  timeseries: (draft, query) => ({
    descending: draft.optional(true),
    limit: draft.optional(1, 3),
    context: { ...query.context, grandTotal: draft.optional(true) },
  }),
  groupBy: (draft, query) => ({
    limitSpec: query.limitSpec && { ...query.limitSpec, ...draft.optional({ limit: 4, offset: draft.pick([1, 2]) }) },
    subtotalsSpec: draft.maybe(0.3, () =>
      draft.list(1, 3, () => draft.some(query.dimensions.map(dimensionName), 0, 3)),
    ),
    context: draft.optional({ sortByDimsFirst: true }, { resultAsArray: true }),
  }),
  scan: (draft) => ({
    resultFormat: draft.optional('list', 'compactedList'),
    batchSize: draft.optional(1, 3),
    ...draft.maybe(0.6, () => ({
      order: draft.pick(['ascending', 'descending']),
      limit: draft.optional(1, 5),
      offset: draft.optional(1, 4),
    })),
  }),
  segmentMetadata: (draft) => ({
    analysisTypes: draft.some(ANALYSES, 0, 3),
    aggregatorMergeStrategy: draft.optional('strict', 'lenient', 'earliest', 'latest'),
  }),
};

export const options: Feature = {
  granularity: [
    (draft) => ({
      type: 'period',
      period: period(draft),
      timeZone: draft.optional(...ZONES),
      origin: draft.pick(ORIGINS),
    }),
    (draft) => ({
      type: 'duration',
      duration: Math.round(draft.table.spanMillis / draft.pick([1, 3, 7])),
      origin: draft.optional(...ORIGINS.slice(0, 2)),
    }),
  ],
  topNMetric: [
    (draft) => ({ type: 'dimension', ordering: draft.pick(ORDERINGS), previousStop: draft.pick(['a', '1', '']) }),
    (draft) => ({ type: draft.pick(['lexicographic', 'alphaNumeric']), previousStop: draft.optional('a') }),
  ],
  having: [
    (draft) => ({ type: 'dimSelector', dimension: 'dim0', value: draft.pick(['a', 'red', '1', '', null]) }),
    (draft, names) => ({
      type: 'filter',
      filter: { type: 'bound', dimension: draft.pick(names), lower: draft.pick(['1', '2.5']), ordering: 'numeric' },
    }),
  ],
  refineQuery(draft, query) {
    if (draft.chance(0.6)) Object.assign(query, OPTIONS[query.queryType]?.(draft, query));
    if (query.intervals && query.dataSource === TABLE && draft.chance(0.15))
      query.intervals = draft.list(2, 3, () => draft.interval());
  },
};
