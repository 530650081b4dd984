/** The aggregates of DataSketches: each family has one that gives the sketch, and one that gives its estimate. */
import { notSupported } from '../../../base/errors.js';
import type { ComplexType } from '../../../base/types.js';
import { cast, type Expr } from '../../../expression/expr.js';
import { HLL_TYPE, QUANTILES_TYPE, storedTypeOf, THETA_TYPE } from '../../../sketch/formats.js';
import { isSqlArray, isSqlComplex, nativeTypeOf, type Typed } from '../../types.js';
import { literalValue } from '../constants.js';
import type { BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { either, literalOf, type Operand, TEXT } from '../operands.js';
import { quantileOf } from '../sketches.js';
import { aggregate, type Bind, SETTING, wholeSetting } from './define.js';
import { asDeclared, asNumber, followedBy, type NativeSpec, nativeAggregate } from './native.js';

type SpecOf = (args: readonly Typed[]) => NativeSpec;

const SCALAR: Operand = { noun: 'a string, a number', fits: (type) => !isSqlComplex(type) && !isSqlArray(type) };

function sketchOf(sketchType: ComplexType): Operand {
  return { noun: `a ${sketchType}`, fits: (type) => storedTypeOf(nativeTypeOf(type)) === sketchType };
}

/** Values to add, or sketches to merge. */
const inputOf = (sketchType: ComplexType) => either(SCALAR, sketchOf(sketchType));

const HLL_SHAPE = [SETTING, literalOf(TEXT)];
const HLL_OPERANDS = [inputOf(HLL_TYPE), ...HLL_SHAPE];
const THETA_OPERANDS = [inputOf(THETA_TYPE), SETTING];

const hllSpec: SpecOf = ([input, lgK, registers]) => ({
  type: isSqlComplex(input.type) ? 'HLLSketchMerge' : 'HLLSketchBuild',
  lgK: wholeSetting(lgK),
  tgtHllType: registers && literalValue(registers),
  round: true,
});

const thetaSpec: SpecOf = ([, size]) => ({ type: 'thetaSketch', size: wholeSetting(size) });

function distinctSketch(specOf: SpecOf, type: ComplexType): Bind {
  return ({ args, session }) =>
    nativeAggregate({ spec: { ...specOf(args), shouldFinalize: false }, value: asDeclared(args[0]), type }, session);
}

function distinctEstimate(specOf: SpecOf): Bind {
  return ({ args, session }) => {
    const estimated = nativeAggregate({ spec: specOf(args), value: asDeclared(args[0]), type: 'BIGINT' }, session);
    return { ...followedBy(estimated, (estimate) => cast(estimate, 'LONG')), stored: estimated.stored };
  };
}

function quantilesSketch({ args: [input], node, session }: SqlCall, k?: Typed): BoundAggregate {
  if (node.isDistinct) throw notSupported(`${node.name}(DISTINCT ...)`);
  const value = isSqlComplex(input.type) ? input.expr : asNumber(input, 'DOUBLE');
  const spec = { type: 'quantilesDoublesSketch', k: wholeSetting(k), shouldFinalize: false };
  return nativeAggregate({ spec, value, type: QUANTILES_TYPE }, session);
}

function quantile(site: SqlCall): BoundAggregate {
  const [, fraction, k] = site.args;
  const estimate = (sketch: Expr) => quantileOf(sketch, fraction, site.session);
  return { ...followedBy(quantilesSketch(site, k), estimate), type: 'DOUBLE' };
}

export const SKETCH_AGGREGATES: readonly SqlAggregate[] = [
  aggregate(
    'DS_HLL(expr[, lgK[, tgtHllType]])',
    'An HLL sketch of values or of other sketches.',
    HLL_OPERANDS,
    distinctSketch(hllSpec, HLL_TYPE),
  ),
  aggregate(
    'APPROX_COUNT_DISTINCT_DS_HLL(expr[, lgK[, tgtHllType]])',
    'The rounded estimate of `DS_HLL`.',
    HLL_OPERANDS,
    distinctEstimate(hllSpec),
  ),
  aggregate(
    'APPROX_COUNT_DISTINCT_DS_HLL_UTF8(expr[, lgK[, tgtHllType]])',
    '`APPROX_COUNT_DISTINCT_DS_HLL` of strings that are hashed as UTF-8.',
    [either(TEXT, sketchOf(HLL_TYPE)), ...HLL_SHAPE],
    distinctEstimate((args) => ({ ...hllSpec(args), stringEncoding: 'utf8' })),
  ),
  aggregate(
    'DS_THETA(expr[, size])',
    'A theta sketch of values or of other sketches.',
    THETA_OPERANDS,
    distinctSketch(thetaSpec, THETA_TYPE),
  ),
  aggregate(
    'APPROX_COUNT_DISTINCT_DS_THETA(expr[, size])',
    'The whole part of the estimate of `DS_THETA`.',
    THETA_OPERANDS,
    distinctEstimate(thetaSpec),
  ),
  aggregate(
    'DS_QUANTILES_SKETCH(expr[, k])',
    'A quantiles sketch of numbers or of other sketches.',
    [inputOf(QUANTILES_TYPE), SETTING],
    (site) => quantilesSketch(site, site.args[1]),
  ),
  aggregate(
    'APPROX_QUANTILE_DS(expr, fraction[, k])',
    'Estimates the value that a fraction of the values are at or below.',
    [inputOf(QUANTILES_TYPE), SETTING, SETTING],
    quantile,
  ),
];
