/** DataSketches' quantiles sketch: ranks, quantiles and histograms of numbers. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { double, integer, text, variant } from '../base/schema.js';
import { call, column } from '../expression/expr.js';
import { asComputed } from '../expression/functions/declared-type.js';
import { QUANTILES_TYPE } from '../sketch/formats.js';
import {
  addToQuantiles,
  createQuantiles,
  mergeQuantiles,
  type Quantiles,
  quantilesAt,
  quantilesCdf,
} from '../sketch/quantiles.js';
import { type Aggregator, unchanged } from './aggregator.js';
import { type ReducerDefinition, reduction } from './fold.js';
import { derived, type Operand, optionalName, type PostAggregator } from './post-aggregator.js';
import { adderFor, checkedBy, shouldFinalize } from './sketch.js';

function add(sketch: Quantiles, value: number): Quantiles {
  addToQuantiles(sketch, value);
  return sketch;
}

function merge(sketch: Quantiles, other: Quantiles): Quantiles {
  mergeQuantiles(sketch, other);
  return sketch;
}

export const QUANTILES_REDUCER: ReducerDefinition<number, Quantiles> = {
  name: 'quantiles',
  implement: (k) => ({
    type: QUANTILES_TYPE,
    skipsNull: true,
    create: () => createQuantiles(k),
    merge,
    adder: ([input]) => adderFor(input, add, merge),
  }),
};

const DEFAULT_K = 128;
const DEFAULT_BIN_COUNT = 10;
const MOST_BINS = 2 ** 20;

const FIELDS = {
  name: text,
  k: v.nullish(v.pipe(integer(), checkedBy(createQuantiles)), DEFAULT_K),
  // It only sizes Druid's buffers, and has no effect on results.
  maxStreamLength: v.nullish(integer(), 1_000_000_000),
  shouldFinalize,
};
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

function quantilesAggregator({ name, k, maxStreamLength, shouldFinalize }: Spec, fieldName: string): Aggregator {
  const foldsOf = (reader: string) => [
    reduction(QUANTILES_REDUCER, [call(reader, [asComputed(column(fieldName), 'DOUBLE')], QUANTILES_TYPE)], k),
  ];
  return {
    name,
    type: QUANTILES_TYPE,
    field: { name: fieldName },
    folds: foldsOf('number_or_sketch'),
    rollupFolds: foldsOf('loaded_number_or_sketch'),
    state: ([sketch]) => sketch,
    finalize: shouldFinalize ? (sketch) => call('quantiles_count', [sketch]) : unchanged,
    combining: {
      type: 'quantilesDoublesSketchMerge',
      name,
      k,
      maxStreamLength,
      ...(shouldFinalize ? {} : { shouldFinalize }),
      fieldName: name,
    },
  };
}

export const QUANTILES_AGGREGATORS = {
  quantilesDoublesSketch: variant(
    'A quantiles sketch of numbers or of other sketches, which rollup reads as base64. It finalizes to their count.',
    { ...FIELDS, fieldName: text },
    (spec) => quantilesAggregator(spec, spec.fieldName),
  ),
  quantilesDoublesSketchMerge: variant('`quantilesDoublesSketch` of the column `name`.', FIELDS, (spec) =>
    quantilesAggregator(spec, spec.name),
  ),
};

const NO_VALUES = createQuantiles(DEFAULT_K);
const fraction = v.pipe(
  double,
  checkedBy((value: number) => quantilesAt(NO_VALUES, [value])),
);
const splitPoints = v.pipe(
  v.array(double),
  checkedBy((points: number[]) => quantilesCdf(NO_VALUES, points)),
);
const numBins = v.pipe(integer(2), v.maxValue(MOST_BINS, `a histogram has at most ${MOST_BINS} bins`));

function ask({ name, field }: { name?: string | null; field: PostAggregator }, question: string, options?: unknown) {
  return derived(name, field, (sketch) => call(question, [sketch], options));
}

export function quantilesPostAggregators(field: Operand) {
  const common = { name: optionalName, field };
  return {
    quantilesDoublesSketchToQuantile: variant(
      'The value that a fraction of the values are at or below.',
      { ...common, fraction },
      (spec) => ask(spec, 'quantile_at', spec.fraction),
    ),
    quantilesDoublesSketchToQuantiles: variant(
      'An array with the quantile for each fraction.',
      { ...common, fractions: v.array(fraction) },
      (spec) => ask(spec, 'quantiles_at', spec.fractions),
    ),
    quantilesDoublesSketchToRank: variant(
      'The fraction of the values that are at or below `value`.',
      { ...common, value: double },
      (spec) => ask(spec, 'quantiles_rank', spec.value),
    ),
    quantilesDoublesSketchToCDF: variant(
      'An array with the rank of each split point, and then 1.',
      { ...common, splitPoints },
      (spec) => ask(spec, 'quantiles_cdf', spec.splitPoints),
    ),
    quantilesDoublesSketchToHistogram: variant(
      'An array that counts the values between `splitPoints`, or in `numBins` equal bins.',
      { ...common, splitPoints: v.nullish(splitPoints), numBins: v.nullish(numBins) },
      (spec) => {
        if (spec.splitPoints && spec.numBins) throw invalidInput('', 'give only one of splitPoints and numBins');
        return ask(spec, 'quantiles_histogram', spec.splitPoints ?? spec.numBins ?? DEFAULT_BIN_COUNT);
      },
    ),
    quantilesDoublesSketchToString: variant('A summary of a quantiles sketch.', common, (spec) =>
      ask(spec, 'quantiles_text'),
    ),
  };
}
