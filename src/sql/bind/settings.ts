/** The keys of the query context that change how a statement is bound. */
import * as v from 'valibot';
import { flag, integer } from '../../base/schema.js';
import { instantSchema, zoneSchema } from '../../time/schema.js';

export const settingsSchema = v.looseObject({
  sqlTimeZone: v.nullish(zoneSchema, 'UTC'),
  sqlCurrentTimestamp: v.nullish(instantSchema),
  sqlOuterLimit: v.nullish(integer(0)),
  sqlFinalizeOuterSketches: v.nullish(flag, false),
  skipEmptyBuckets: v.nullish(flag),
  useApproximateCountDistinct: v.nullish(flag, true),
  groupByEnableMultiValueUnnesting: v.nullish(flag, true),
  useApproximateTopN: v.nullish(flag, true),
  useLexicographicTopN: v.nullish(flag, false),
  minTopNThreshold: v.nullish(integer(), 1000),
  /** Negative for no limit. */
  maxSubqueryRows: v.nullish(integer(), 100_000),
});

export type Settings = v.InferOutput<typeof settingsSchema>;
