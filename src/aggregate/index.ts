/** Every aggregator, and how a list of them becomes the folds of an aggregate node. */

import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { byType, converted, text, type VariantInput, variant } from '../base/schema.js';
import { internalName } from '../base/types.js';
import { and, column, type Expr } from '../expression/expr.js';
import { type Filter, filterSchema } from '../expression/filter/index.js';
import { withoutIndexes } from '../expression/filter/index-use.js';
import { renameColumn } from '../expression/syntax/tokens.js';
import { type Aggregator, unchanged } from './aggregator.js';
import { ANY_AGGREGATORS } from './any.js';
import { EXPRESSION_AGGREGATORS } from './expression.js';
import { FIRST_LAST_AGGREGATORS } from './first-last.js';
import type { Fold } from './fold.js';
import { GROUPING_AGGREGATORS } from './grouping.js';
import { HLL_AGGREGATORS } from './hll.js';
import { HYPER_UNIQUE_AGGREGATORS } from './hyper-unique.js';
import { NUMERIC_AGGREGATORS } from './numeric.js';
import { QUANTILES_AGGREGATORS } from './quantiles.js';
import { STATISTICS_AGGREGATORS } from './statistics.js';
import { THETA_AGGREGATORS } from './theta.js';

const PLAIN_AGGREGATORS = {
  ...NUMERIC_AGGREGATORS,
  ...FIRST_LAST_AGGREGATORS,
  ...ANY_AGGREGATORS,
  ...STATISTICS_AGGREGATORS,
  ...HYPER_UNIQUE_AGGREGATORS,
  ...THETA_AGGREGATORS,
  ...HLL_AGGREGATORS,
  ...QUANTILES_AGGREGATORS,
  ...GROUPING_AGGREGATORS,
  ...EXPRESSION_AGGREGATORS,
};

export type AggregatorSpec =
  | VariantInput<typeof PLAIN_AGGREGATORS>
  | { type: 'filtered'; filter: Filter; aggregator: AggregatorSpec; name?: string | null };

const delegate: v.GenericSchema<AggregatorSpec, Aggregator> = v.lazy(() => aggregatorSchema);

export const AGGREGATORS = {
  ...PLAIN_AGGREGATORS,
  filtered: variant(
    'Another aggregator, over only the rows that pass a filter.',
    { filter: filterSchema, aggregator: delegate, name: v.nullish(text) },
    ({ filter: givenFilter, aggregator, name: givenName }): Aggregator => {
      const filter = withoutIndexes(givenFilter);
      const name = givenName || aggregator.name;
      const restrict = (fold: Fold): Fold => ({ ...fold, filter: and(fold.filter ? [filter, fold.filter] : [filter]) });
      return {
        ...aggregator,
        name,
        folds: aggregator.folds.map(restrict),
        rollupFolds: aggregator.rollupFolds?.map(restrict),
        combining: combiningUnder(name, aggregator),
      };
    },
  ),
};

/** An expression's `combine` reads the stored column by its name too. */
function combiningUnder(name: string, { name: ownName, combining }: Aggregator): Aggregator['combining'] {
  const { combine } = combining;
  const renamed = typeof combine === 'string' && { combine: renameColumn(combine, ownName, name) };
  return { ...combining, name, fieldName: name, ...renamed };
}

const UNSUPPORTED_AGGREGATORS = [
  'approxHistogram',
  'approxHistogramFold',
  'arrayOfDoublesSketch',
  'bloom',
  'compressedBigDecimalMax',
  'compressedBigDecimalMin',
  'compressedBigDecimalSum',
  'ddSketch',
  'distinctCount',
  'fixedBucketsHistogram',
  'histogram',
  'KllDoublesSketch',
  'KllDoublesSketchMerge',
  'KllFloatsSketch',
  'KllFloatsSketchMerge',
  'momentSketch',
  'momentSketchMerge',
  'sketchBuild',
  'sketchMerge',
  'spectatorHistogram',
  'spectatorHistogramDistribution',
  'spectatorHistogramTimer',
  'tDigestSketch',
  'timeMax',
  'timeMin',
];

export const aggregatorSchema: v.GenericSchema<AggregatorSpec, Aggregator> = byType<typeof AGGREGATORS>(
  { noun: 'aggregator', unsupported: UNSUPPORTED_AGGREGATORS, hasJavaScript: true },
  AGGREGATORS,
);

/** An entry of a `metricsSpec`. */
export const metricSchema: v.GenericSchema<AggregatorSpec, Aggregator> = v.pipe(
  aggregatorSchema,
  converted((aggregator: Aggregator) => {
    if (aggregator.name === '') throw invalidInput('name', 'a metric needs a name');
    const { rollupFolds = aggregator.folds, state, stored = unchanged } = aggregator;
    const storedState = (results: readonly Expr[]) => stored(state(results));
    return { ...aggregator, folds: rollupFolds, mergeFolds: aggregator.folds, state: storedState };
  }),
);

export interface PlannedAggregators {
  readonly folds: { readonly name: string; readonly fold: Fold }[];
  /** Each aggregator's state, over the columns that the folds make. */
  readonly states: { readonly name: string; readonly expr: Expr }[];
}

/** For a subtotal, `subtotalColumns` are the columns that it groups by. */
export function planAggregators(aggregators: readonly Aggregator[], subtotalColumns?: readonly string[]) {
  const planned: PlannedAggregators = { folds: [], states: [] };
  for (const aggregator of aggregators) {
    // Druid allows no white space at the start of a stored column's name, and queries name their keys by number.
    const folds = aggregator.folds.map((fold, index) => ({
      name: internalName(`fold ${planned.folds.length + index}`),
      fold,
    }));
    const results = folds.map(({ name }) => column(name));
    planned.folds.push(...folds);
    planned.states.push({ name: aggregator.name, expr: aggregator.state(results, subtotalColumns) });
  }
  return planned;
}
