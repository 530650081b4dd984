/** The aggregates of DataSketches: each family has one that gives the sketch, and one that gives its estimate. */
import { notSupported } from '../../../base/errors.js';
import { type ComplexType, isArray, isComplex } from '../../../base/types.js';
import { cast, type Expr } from '../../../expression/expr.js';
import { documented } from '../../../expression/functions/define.js';
import { HLL_TYPE, QUANTILES_TYPE, storedTypeOf, THETA_TYPE } from '../../../sketch/formats.js';
import { nativeTypeOf, type Typed } from '../../types.js';
import type { BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { quantileOf } from '../sketches.js';
import { isNumber, mismatch, numberAt, textAt, wholeNumberAt } from './arguments.js';
import { asDeclared, asNumber, followedBy, type NativeSpec, nativeAggregate } from './native.js';

/** Whether the argument is sketches to merge, as opposed to values to add. */
function holdsSketches(arg: Typed, sketchType: ComplexType): boolean {
  const type = nativeTypeOf(arg.type);
  if (storedTypeOf(type) === sketchType) return true;
  if (isArray(type) || isComplex(type)) throw mismatch(arg, `strings, numbers or ${sketchType}`);
  return false;
}

function hllSpec(site: SqlCall): NativeSpec {
  const type = holdsSketches(site.args[0], HLL_TYPE) ? 'HLLSketchMerge' : 'HLLSketchBuild';
  return { type, lgK: wholeNumberAt(site, 1, 'lgK'), tgtHllType: textAt(site, 2, 'tgtHllType'), round: true };
}

function utf8HllSpec(site: SqlCall): NativeSpec {
  if (isNumber(site.args[0].type)) throw mismatch(site.args[0], 'strings');
  return { ...hllSpec(site), stringEncoding: 'utf8' };
}

function thetaSpec(site: SqlCall): NativeSpec {
  holdsSketches(site.args[0], THETA_TYPE);
  return { type: 'thetaSketch', size: wholeNumberAt(site, 1, 'size') };
}

function distinctSketch(specOf: (site: SqlCall) => NativeSpec, type: ComplexType): SqlAggregate['bind'] {
  return (site) => {
    const spec = { ...specOf(site), shouldFinalize: false };
    return nativeAggregate({ spec, value: asDeclared(site.args[0]), type }, site.session);
  };
}

function distinctEstimate(specOf: (site: SqlCall) => NativeSpec): SqlAggregate['bind'] {
  return (site) => {
    const use = { spec: specOf(site), value: asDeclared(site.args[0]), type: 'BIGINT' } as const;
    return followedBy(nativeAggregate(use, site.session), (estimate) => cast(estimate, 'LONG'));
  };
}

function quantilesSketch(site: SqlCall, kPosition: number): BoundAggregate {
  const { args, node, session } = site;
  if (node.isDistinct) throw notSupported(`${node.name}(DISTINCT ...)`);
  const value = holdsSketches(args[0], QUANTILES_TYPE) ? args[0].expr : asNumber(args[0], 'DOUBLE');
  const spec = { type: 'quantilesDoublesSketch', k: wholeNumberAt(site, kPosition, 'k'), shouldFinalize: false };
  return nativeAggregate({ spec, value, type: QUANTILES_TYPE }, session);
}

function quantile(site: SqlCall): BoundAggregate {
  const fraction = numberAt(site, 1, 'fraction');
  const estimate = (sketch: Expr) => quantileOf(sketch, fraction, site.session);
  return { ...followedBy(quantilesSketch(site, 2), estimate), type: 'DOUBLE' };
}

export const SKETCH_AGGREGATES: readonly SqlAggregate[] = [
  {
    ...documented('DS_HLL(expr[, lgK[, tgtHllType]])', 'An HLL sketch of values or of other sketches.'),
    bind: distinctSketch(hllSpec, HLL_TYPE),
  },
  {
    ...documented('APPROX_COUNT_DISTINCT_DS_HLL(expr[, lgK[, tgtHllType]])', 'The rounded estimate of `DS_HLL`.'),
    bind: distinctEstimate(hllSpec),
  },
  {
    ...documented(
      'APPROX_COUNT_DISTINCT_DS_HLL_UTF8(expr[, lgK[, tgtHllType]])',
      '`APPROX_COUNT_DISTINCT_DS_HLL` of strings that are hashed as UTF-8.',
    ),
    bind: distinctEstimate(utf8HllSpec),
  },
  {
    ...documented('DS_THETA(expr[, size])', 'A theta sketch of values or of other sketches.'),
    bind: distinctSketch(thetaSpec, THETA_TYPE),
  },
  {
    ...documented('APPROX_COUNT_DISTINCT_DS_THETA(expr[, size])', 'The whole part of the estimate of `DS_THETA`.'),
    bind: distinctEstimate(thetaSpec),
  },
  {
    ...documented('DS_QUANTILES_SKETCH(expr[, k])', 'A quantiles sketch of numbers or of other sketches.'),
    bind: (site) => quantilesSketch(site, 1),
  },
  {
    ...documented(
      'APPROX_QUANTILE_DS(expr, fraction[, k])',
      'Estimates the value that a fraction of the values are at or below.',
    ),
    bind: quantile,
  },
];
