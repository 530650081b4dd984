/** Every aggregator, and how a list of them becomes the folds of an aggregate node. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { byType, converted, text, type VariantInput, variant } from '../base/schema.js';
import { and, column, type Expr } from '../expression/expr.js';
import { type Filter, filterSchema } from '../expression/filter/index.js';
import type { Aggregator } from './aggregator.js';
import { FIRST_LAST_AGGREGATORS } from './first-last.js';
import type { Fold } from './fold.js';
import { HYPER_UNIQUE_AGGREGATORS } from './hyper-unique.js';
import { NUMERIC_AGGREGATORS } from './numeric.js';

const PLAIN_AGGREGATORS = { ...NUMERIC_AGGREGATORS, ...FIRST_LAST_AGGREGATORS, ...HYPER_UNIQUE_AGGREGATORS };

export type AggregatorSpec =
  | VariantInput<typeof PLAIN_AGGREGATORS>
  | { type: 'filtered'; filter: Filter; aggregator: AggregatorSpec; name?: string | null };

const delegate: v.GenericSchema<AggregatorSpec, Aggregator> = v.lazy(() => aggregatorSchema);

export const AGGREGATORS = {
  ...PLAIN_AGGREGATORS,
  filtered: variant(
    'Another aggregator, over only the rows that pass a filter.',
    { filter: filterSchema, aggregator: delegate, name: v.nullish(text) },
    ({ filter, aggregator, name: givenName }): Aggregator => {
      const name = givenName || aggregator.name;
      const restrict = (fold: Fold): Fold => ({ ...fold, filter: and(fold.filter ? [filter, fold.filter] : [filter]) });
      return {
        ...aggregator,
        name,
        folds: aggregator.folds.map(restrict),
        rollupFolds: aggregator.rollupFolds?.map(restrict),
        combining: { ...aggregator.combining, name, fieldName: name },
      };
    },
  ),
};

export const UNSUPPORTED_AGGREGATORS = [
  'approxHistogram',
  'approxHistogramFold',
  'arrayOfDoublesSketch',
  'bloom',
  'fixedBucketsHistogram',
  'histogram',
  'KllDoublesSketch',
  'KllFloatsSketch',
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
    return { ...aggregator, folds: aggregator.rollupFolds ?? aggregator.folds };
  }),
);

export interface PlannedAggregators {
  readonly folds: { readonly name: string; readonly fold: Fold }[];
  /** Each aggregator's state, over the columns that the folds make. */
  readonly states: { readonly name: string; readonly expr: Expr }[];
}

/** `groupedColumns` are the columns that the rows are grouped by. */
export function planAggregators(aggregators: readonly Aggregator[], groupedColumns: readonly string[] = []) {
  const planned: PlannedAggregators = { folds: [], states: [] };
  for (const aggregator of aggregators) {
    // Druid allows no white space at the start of a stored column's name, and queries name their keys by number.
    const folds = aggregator.folds.map((fold, index) => ({ name: ` fold ${planned.folds.length + index}`, fold }));
    const results = folds.map(({ name }) => column(name));
    planned.folds.push(...folds);
    planned.states.push({ name: aggregator.name, expr: aggregator.state(results, groupedColumns) });
  }
  return planned;
}
