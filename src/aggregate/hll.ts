/** DataSketches' HLL sketch: distinct counts in little space. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { integer, oneOf, text, variant } from '../base/schema.js';
import { call, cast, column, type Expr, FALSE, longLiteral, TRUE } from '../expression/expr.js';
import { hashedInput } from '../expression/functions/aggregation/hashed-input.js';
import type { HllShape } from '../expression/functions/aggregation/hll.js';
import { isOfType } from '../expression/functions/aggregation/sketch-argument.js';
import { ownTypesName } from '../segment/own-types.js';
import { HLL_TYPE } from '../sketch/formats.js';
import { addCoupon, createHll, HLL_TYPES, type Hll, mergeHll } from '../sketch/hll.js';
import { type Aggregator, unchanged } from './aggregator.js';
import { type ReducerDefinition, reduction } from './fold.js';
import { combined, derived, type Operand, optionalName } from './post-aggregator.js';
import { adderFor, checkedBy, round, shouldFinalize, standardDeviations } from './sketch.js';

function add(sketch: Hll, coupon: number): Hll {
  addCoupon(sketch, coupon);
  return sketch;
}

function merge(sketch: Hll, other: Hll): Hll {
  mergeHll(sketch, other);
  return sketch;
}

export const HLL_REDUCER: ReducerDefinition<HllShape & { readonly readsSketches: boolean }, Hll> = {
  name: 'hll',
  implement: ({ lgK, tgtHllType, readsSketches }) => ({
    type: HLL_TYPE,
    isPerSegment: true,
    skipsNull: true,
    create: () => createHll(lgK, tgtHllType),
    merge,
    adder: ([input]) => {
      if (!readsSketches || isOfType(input, HLL_TYPE)) return adderFor(input, add, merge);
      const cure = 'name a column of HLL sketches, or count plain values with HLLSketchBuild';
      throw invalidInput('fieldName', `HLLSketchMerge cannot read a column of type ${input.type}; ${cure}`);
    },
  }),
};

const SHAPE = {
  lgK: v.nullish(
    v.pipe(
      integer(),
      checkedBy((lgK: number) => createHll(lgK, 'HLL_4')),
    ),
    12,
  ),
  tgtHllType: v.nullish(oneOf(HLL_TYPES), 'HLL_4'),
};

const FIELDS = {
  name: text,
  fieldName: text,
  ...SHAPE,
  stringEncoding: v.nullish(oneOf(['utf16le', 'utf8']), 'utf16le'),
  shouldFinalize,
  round,
};
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

const estimate = (sketch: Expr, isRounded: boolean) => call('hll_sketch_estimate', [sketch, isRounded ? TRUE : FALSE]);

function hllAggregator(spec: Spec, readsSketches: boolean): Aggregator {
  const { name, fieldName, lgK, tgtHllType, stringEncoding, shouldFinalize, round } = spec;
  const field = column(fieldName);
  const ownTypes = column(ownTypesName(fieldName));
  const encoding = stringEncoding === 'utf8' ? 'utf8' : 'utf16';
  const foldsOf = (input: Expr) => [reduction(HLL_REDUCER, [input], { lgK, tgtHllType, readsSketches })];
  return {
    name,
    type: HLL_TYPE,
    field: { name: fieldName, type: readsSketches ? 'STRING' : undefined },
    folds: foldsOf(readsSketches ? field : hashedInput(field, { sketchType: HLL_TYPE, encoding }, ownTypes)),
    rollupFolds: readsSketches ? foldsOf(call('sketch_from_text', [field], HLL_TYPE)) : undefined,
    state: ([sketch]) => sketch,
    stored: (sketch) => call('hll_sketch_unless_empty', [sketch]),
    finalize: shouldFinalize ? (sketch) => cast(estimate(sketch, round), round ? 'LONG' : 'DOUBLE') : unchanged,
    ranksByState: true,
    combining: {
      type: 'HLLSketchMerge',
      name,
      fieldName: name,
      lgK,
      tgtHllType,
      ...(stringEncoding === 'utf8' ? { stringEncoding } : {}),
      ...(shouldFinalize ? {} : { shouldFinalize }),
      ...(round ? { round } : {}),
    },
  };
}

export const HLL_AGGREGATORS = {
  HLLSketchBuild: variant('Estimates the distinct values of a column with an HLL sketch.', FIELDS, (spec) =>
    hllAggregator(spec, false),
  ),
  HLLSketchMerge: variant('Merges HLL sketches, which rollup reads as base64.', FIELDS, (spec) =>
    hllAggregator(spec, true),
  ),
  HLLSketch: variant('Another name for `HLLSketchMerge`.', FIELDS, (spec) => hllAggregator(spec, true)),
};

export const hllPostAggregators = (field: Operand) => ({
  HLLSketchEstimate: variant(
    'The estimate of an HLL sketch.',
    { name: optionalName, field, round },
    ({ name, field, round }) => derived(name, field, (sketch) => estimate(sketch, round)),
  ),
  HLLSketchEstimateWithBounds: variant(
    'An array of the estimate of an HLL sketch, its lower bound and its upper bound.',
    { name: optionalName, field, numStdDev: v.nullish(standardDeviations, 1) },
    ({ name, field, numStdDev }) =>
      derived(name, field, (sketch) => call('hll_sketch_estimate_with_error_bounds', [sketch, longLiteral(numStdDev)])),
  ),
  HLLSketchUnion: variant(
    'The union of HLL sketches.',
    { name: optionalName, fields: v.array(field), ...SHAPE },
    ({ name, fields, ...shape }) => combined(name, fields, (sketches) => call('hll_sketch_union', sketches, shape)),
  ),
  HLLSketchToString: variant('A summary of an HLL sketch.', { name: optionalName, field }, ({ name, field }) =>
    derived(name, field, (sketch) => call('hll_sketch_text', [sketch])),
  ),
});
