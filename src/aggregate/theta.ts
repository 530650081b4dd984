/** DataSketches' theta sketch: distinct counts that can be united, intersected and subtracted. */
import * as v from 'valibot';
import { converted, flag, integer, oneOf, text, variant } from '../base/schema.js';
import { call, column, type Expr, literal, longLiteral } from '../expression/expr.js';
import { hashedInput } from '../expression/functions/aggregation/hashed-input.js';
import { sketchFromText } from '../expression/functions/aggregation/serialized.js';
import { asComputed } from '../expression/functions/declared-type.js';
import { ownTypesName } from '../segment/own-types.js';
import { THETA_TYPE } from '../sketch/formats.js';
import { addThetaKey, createTheta, mergeTheta, type Theta, thetaOfKeys } from '../sketch/theta.js';
import { type Aggregator, unchanged } from './aggregator.js';
import { type ReducerDefinition, reduction } from './fold.js';
import { combined, derived, type Operand, optionalName, type PostAggregator } from './post-aggregator.js';
import { adderFor, checkedBy, shouldFinalize, standardDeviations } from './sketch.js';

function add(sketch: Theta, key: number): Theta {
  addThetaKey(sketch, key);
  return sketch;
}

function merge(sketch: Theta, other: Theta): Theta {
  mergeTheta(sketch, other);
  return sketch;
}

export const THETA_REDUCER: ReducerDefinition<number, Theta> = {
  name: 'theta',
  implement: (size) => ({
    type: THETA_TYPE,
    skipsNull: true,
    create: () => createTheta(size),
    ofSet: (keys) => thetaOfKeys(size, keys),
    merge,
    adder: ([input]) => adderFor(input, add, merge),
  }),
};

const size = v.nullish(v.pipe(integer(), checkedBy(createTheta)), 16384);
const errorBoundsStdDev = v.nullish(standardDeviations);

function estimate(sketch: Expr, deviations: number | null | undefined): Expr {
  if (!deviations) return call('theta_sketch_estimate', [sketch]);
  return call('theta_sketch_estimate_with_error_bounds', [sketch, longLiteral(deviations)]);
}

export const THETA_AGGREGATORS = {
  thetaSketch: variant(
    'Estimates a distinct count from values or from theta sketches. With `isInputThetaSketch`, rollup reads base64.',
    {
      name: text,
      fieldName: text,
      size,
      shouldFinalize,
      isInputThetaSketch: v.nullish(flag, false),
      errorBoundsStdDev,
    },
    ({ name, fieldName, size, shouldFinalize, isInputThetaSketch, errorBoundsStdDev }): Aggregator => {
      const field = asComputed(column(fieldName));
      const ownTypes = column(ownTypesName(fieldName));
      const foldsOf = (input: Expr) => [reduction(THETA_REDUCER, [input], size)];
      return {
        name,
        type: THETA_TYPE,
        field: { name: fieldName, type: isInputThetaSketch ? 'STRING' : undefined },
        folds: foldsOf(
          hashedInput(field, { sketchType: THETA_TYPE, encoding: 'utf8', allowsSketches: true }, ownTypes),
        ),
        rollupFolds: isInputThetaSketch ? foldsOf(call('sketch_from_text', [field], THETA_TYPE)) : undefined,
        state: ([sketch]) => sketch,
        finalize: shouldFinalize ? (sketch) => estimate(sketch, errorBoundsStdDev) : unchanged,
        combining: {
          type: 'thetaSketch',
          name,
          fieldName: name,
          size,
          ...(shouldFinalize ? {} : { shouldFinalize }),
          ...(errorBoundsStdDev ? { errorBoundsStdDev } : {}),
        },
      };
    },
  ),
};

const serializedSketch = v.pipe(
  text,
  v.nonEmpty('expected the base64 of a theta sketch'),
  converted((base64: string) => literal(THETA_TYPE, sketchFromText(base64, THETA_TYPE))),
);

export const thetaPostAggregators = (field: Operand) => ({
  thetaSketchEstimate: variant(
    'The estimate of a theta sketch. With `errorBoundsStdDev`, an object that also has its bounds.',
    { name: optionalName, field, errorBoundsStdDev },
    ({ name, field, errorBoundsStdDev }) => derived(name, field, (sketch) => estimate(sketch, errorBoundsStdDev)),
  ),
  thetaSketchSetOp: variant(
    'The `UNION` or `INTERSECT` of theta sketches, or with `NOT` what only the first one has.',
    {
      name: optionalName,
      func: oneOf(['UNION', 'INTERSECT', 'NOT']),
      fields: v.pipe(v.array(field), v.minLength(2, 'list at least two fields')),
      size,
    },
    ({ name, fields, ...operation }) =>
      combined(name, fields, (sketches) => call('theta_sketch_set', sketches, operation)),
  ),
  thetaSketchConstant: variant(
    'A theta sketch, given as base64.',
    { name: optionalName, value: serializedSketch },
    ({ name, value }): PostAggregator => ({ name, lower: () => value }),
  ),
  thetaSketchToString: variant('A summary of a theta sketch.', { name: optionalName, field }, ({ name, field }) =>
    derived(name, field, (sketch) => call('theta_sketch_text', [sketch])),
  ),
});
