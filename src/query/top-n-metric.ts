/** How a topN ranks its values. */
import * as v from 'valibot';
import { byType, shortOrFull, text, textOrScalar, type VariantInput, variant } from '../base/schema.js';
import { type StringOrder, stringOrderSchema } from '../expression/string-order.js';

export type Ranking = { readonly isInverted: boolean } & (
  | { readonly by: 'metric'; readonly name: string }
  | { readonly by: 'dimension'; readonly order: StringOrder; readonly previousStop?: string | null }
);

const previousStop = v.nullish(textOrScalar);

const byMetric = (name: string): Ranking => ({ by: 'metric', name, isInverted: false });

function byDimension(order: StringOrder, previousStop?: string | null): Ranking {
  return { by: 'dimension', order, previousStop, isInverted: false };
}

const PLAIN_METRICS = {
  numeric: variant(
    'The greatest values of a metric first. A bare name means the same.',
    { metric: text },
    ({ metric }) => byMetric(metric),
  ),
  dimension: variant(
    'By the value of the dimension, after `previousStop`.',
    { ordering: v.nullish(stringOrderSchema, 'lexicographic'), previousStop },
    (fields) => byDimension(fields.ordering, fields.previousStop),
  ),
  lexicographic: variant('`dimension` in lexicographic order.', { previousStop }, (fields) =>
    byDimension('lexicographic', fields.previousStop),
  ),
  alphaNumeric: variant('`dimension` in alphanumeric order.', { previousStop }, (fields) =>
    byDimension('alphanumeric', fields.previousStop),
  ),
};

export type TopNMetricSpec = string | VariantInput<typeof PLAIN_METRICS> | { type: 'inverted'; metric: TopNMetricSpec };

const delegate: v.GenericSchema<TopNMetricSpec, Ranking> = v.lazy(() => rankingSchema);

export const TOP_N_METRICS = {
  ...PLAIN_METRICS,
  inverted: variant(
    'Another order, reversed.',
    { metric: delegate },
    ({ metric }): Ranking => ({ ...metric, isInverted: !metric.isInverted }),
  ),
};

export const rankingSchema: v.GenericSchema<TopNMetricSpec, Ranking> = shortOrFull(
  v.pipe(text, v.transform(byMetric)),
  byType<typeof TOP_N_METRICS, 'type', 'numeric'>(
    { noun: 'topN metric', defaultType: 'numeric', legacyType: 'LegacyTopNMetricSpec' },
    TOP_N_METRICS,
  ),
) as v.GenericSchema<TopNMetricSpec, Ranking>;
