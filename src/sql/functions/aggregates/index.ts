/** Every aggregate function of Druid SQL, by name. */
import type { SqlAggregate } from '../definition.js';
import { unsupported } from '../sketches.js';
import { COLLECTING_AGGREGATES } from './collecting.js';
import { COUNT_AGGREGATES } from './counts.js';
import { NUMERIC_AGGREGATES } from './numeric.js';
import { ONE_ROW_AGGREGATES } from './one-row.js';
import { SKETCH_AGGREGATES } from './sketches.js';

export const UNSUPPORTED_AGGREGATES = [
  'APPROX_QUANTILE',
  'APPROX_QUANTILE_FIXED_BUCKETS',
  'BIG_MAX',
  'BIG_MIN',
  'BIG_SUM',
  'BLOOM_FILTER',
  'DS_TUPLE_DOUBLES',
  'SPECTATOR_COUNT',
  'SPECTATOR_PERCENTILE',
  'TDIGEST_GENERATE_SKETCH',
  'TDIGEST_QUANTILE',
];

export const SQL_AGGREGATES: ReadonlyMap<string, SqlAggregate> = new Map(
  [
    ...COUNT_AGGREGATES,
    ...NUMERIC_AGGREGATES,
    ...ONE_ROW_AGGREGATES,
    ...COLLECTING_AGGREGATES,
    ...SKETCH_AGGREGATES,
    ...UNSUPPORTED_AGGREGATES.map(unsupported),
  ].map((aggregate) => [aggregate.name, aggregate]),
);
