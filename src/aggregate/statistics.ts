/** The mean, and Druid's stats extension: the variance, the standard deviation and a z-test. */
import * as v from 'valibot';
import { oneOf, text, variant } from '../base/schema.js';
import { call, cast, column, doubleLiteral, type Expr } from '../expression/expr.js';
import { meanOf, meanState } from '../expression/functions/aggregation/statistics.js';
import { asComputed } from '../expression/functions/declared-type.js';
import { MEAN_TYPE, VARIANCE_TYPE } from '../sketch/formats.js';
import { addToVariance, createVariance, mergeVariance, type Variance } from '../sketch/moments.js';
import type { Aggregator } from './aggregator.js';
import { type Fold, type ReducerDefinition, reduction } from './fold.js';
import { combined, derived, type Operand, optionalName, type PostAggregator } from './post-aggregator.js';
import { adderFor } from './sketch.js';

export const VARIANCE_REDUCER: ReducerDefinition<undefined, Variance> = {
  name: 'variance',
  implement: () => ({
    type: VARIANCE_TYPE,
    skipsNull: true,
    create: createVariance,
    merge: mergeVariance,
    adder: ([input]) => adderFor(input, addToVariance, mergeVariance),
  }),
};

/** As in Druid, any word but `population` means a sample. */
const estimator = v.nullish(text, null);
const varianceOf = (state: Expr, word: string | null) =>
  call('variance_of', [state], word?.toLowerCase() === 'population');

const VARIANCE_FIELDS = { name: text, fieldName: text, estimator };
const inputType = v.nullish(oneOf(['FLOAT', 'DOUBLE', 'LONG', 'variance']));
type VarianceSpec = v.InferOutput<v.ObjectSchema<typeof VARIANCE_FIELDS, undefined>>;

function variance({ name, fieldName, estimator }: VarianceSpec, type: v.InferOutput<typeof inputType>): Aggregator {
  const field = type && type !== 'variance' ? cast(column(fieldName), type) : column(fieldName);
  const foldsOf = (reader: string) => [reduction(VARIANCE_REDUCER, [call(reader, [field], VARIANCE_TYPE)], undefined)];
  return {
    name,
    type: VARIANCE_TYPE,
    field: { name: fieldName, type: type === 'variance' ? undefined : (type ?? 'FLOAT') },
    folds: foldsOf('number_or_sketch'),
    rollupFolds: foldsOf('loaded_number_or_sketch'),
    state: ([state]) => state,
    finalize: (state) => varianceOf(state, estimator),
    // Druid ranks by the sum of squares, and not by the variance that it reports.
    ranksByState: true,
    combining: { type: 'varianceFold', name, fieldName: name, estimator, inputType: 'variance' },
  };
}

export const STATISTICS_AGGREGATORS = {
  doubleMean: variant(
    'The mean of the values that are not null, or 0 when there is none.',
    { name: text, fieldName: text },
    ({ name, fieldName }): Aggregator => {
      const input = (part: string) => call('mean_input', [asComputed(column(fieldName), 'DOUBLE')], part);
      const total = (part: string): Fold => ({ kind: 'sum', type: 'DOUBLE', input: input(part) });
      const orZero = (sum: Expr) => call('nvl', [sum, doubleLiteral(0)]);
      return {
        name,
        type: MEAN_TYPE,
        field: { name: fieldName },
        folds: [total('sum'), total('count')],
        state: ([sum, count]) => meanState(orZero(sum), orZero(count)),
        finalize: meanOf,
        combining: { type: 'doubleMean', name, fieldName: name },
      };
    },
  ),
  variance: variant(
    'The variance of a sample or, with the `estimator` `population`, of a population.',
    { ...VARIANCE_FIELDS, inputType },
    (spec) => variance(spec, spec.inputType),
  ),
  varianceFold: variant('Merges a column of variances that rollup has stored.', VARIANCE_FIELDS, (spec) =>
    variance(spec, 'variance'),
  ),
};

export const statisticsPostAggregators = (operand: Operand) => ({
  stddev: variant(
    'The standard deviation, from a `variance` aggregator. It has an `estimator` of its own.',
    { name: optionalName, fieldName: text, estimator },
    ({ name, fieldName, estimator }): PostAggregator => ({
      name,
      lower: (fields) => call('sqrt', [varianceOf(fields.state(fieldName), estimator)]),
    }),
  ),
  zscore2sample: variant(
    'The z-score of the difference between the success rates of two samples.',
    { name: optionalName, successCount1: operand, sample1Size: operand, successCount2: operand, sample2Size: operand },
    ({ name, successCount1, sample1Size, successCount2, sample2Size }) =>
      combined(name, [successCount1, sample1Size, successCount2, sample2Size], (counts) => call('z_score', counts)),
  ),
  pvalue2tailedZtest: variant(
    'The two-tailed p-value of a z-score.',
    { name: optionalName, zScore: operand },
    ({ name, zScore }) => derived(name, zScore, (z) => call('p_value', [z])),
  ),
});
