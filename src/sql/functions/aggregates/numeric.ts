/** The aggregates of numbers: sums, extremes, means, spreads and bits. */
import { BITWISE_REDUCER } from '../../../aggregate/bitwise.js';
import { reduction } from '../../../aggregate/fold.js';
import { invalidInput, notSupported } from '../../../base/errors.js';
import { isNumeric } from '../../../base/types.js';
import { call, type Expr, literal } from '../../../expression/expr.js';
import { lambda, variable } from '../../../expression/functions/aggregation/accumulator.js';
import { documented } from '../../../expression/functions/define.js';
import { VARIANCE_TYPE } from '../../../sketch/formats.js';
import { nativeTypeOf, type SqlType, type Typed } from '../../types.js';
import type { BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { isNumber, isText, isWholeNumber, mismatch } from './arguments.js';
import { collectedArray } from './collecting.js';
import { countOf } from './counts.js';
import { asNumber, followedBy, nativeAggregate } from './native.js';

/** Text is read as a number. */
function numberIn(arg: Typed, type: 'LONG' | 'DOUBLE'): Expr {
  if (!isNumber(arg.type) && !isText(arg.type)) throw mismatch(arg, 'a number');
  return asNumber(arg, type);
}

function distinctValues(value: Expr, type: SqlType): BoundAggregate {
  return collectedArray(value, { elementType: nativeTypeOf(type), isDistinct: true }, type);
}

/** Combines the elements of an array with a function of two numbers, starting from 0. */
function combined(array: Expr, combiner: string, type: SqlType): Expr {
  const step = lambda(['value', 'total'], call(combiner, [variable('total'), variable('value')]));
  return call('fold', [step, array, literal(nativeTypeOf(type), 0)]);
}

function sum({ args: [arg], node, session }: SqlCall): BoundAggregate {
  const isWhole = isWholeNumber(arg.type);
  const type = isWhole ? 'BIGINT' : 'DOUBLE';
  const value = numberIn(arg, isWhole ? 'LONG' : 'DOUBLE');
  if (node.isDistinct) return followedBy(distinctValues(value, type), (values) => combined(values, '+', type));
  return nativeAggregate({ spec: { type: isWhole ? 'longSum' : 'doubleSum' }, value, type }, session);
}

function mean({ args: [arg], node, session }: SqlCall): BoundAggregate {
  const type = 'DOUBLE';
  const value = numberIn(arg, type);
  if (node.isDistinct) {
    const meanOf = (values: Expr) => call('/', [combined(values, '+', type), call('array_length', [values])]);
    return followedBy(distinctValues(value, type), meanOf);
  }
  const total = nativeAggregate({ spec: { type: 'doubleSum' }, value, type }, session);
  return { type, folds: [...total.folds, ...countOf(value).folds], result: (sumAndCount) => call('/', sumAndCount) };
}

function extreme(suffix: 'Min' | 'Max'): SqlAggregate['bind'] {
  return ({ args: [arg], session }) => {
    const type = nativeTypeOf(arg.type);
    if (!isNumeric(type)) {
      const problem = `Aggregation [${suffix.toUpperCase()}] does not support type [${type}]`;
      throw invalidInput('', `${problem}; give it a number or a time, or use EARLIEST, LATEST or ANY_VALUE`);
    }
    const spec = { type: `${type.toLowerCase()}${suffix}` };
    return nativeAggregate({ spec, value: asNumber(arg, type), type: arg.type }, session);
  };
}

function variance(estimator: 'sample' | 'population'): SqlAggregate['bind'] {
  return ({ args: [arg], node, session }) => {
    if (node.isDistinct) throw notSupported(`${node.name}(DISTINCT ...)`);
    const value = arg.type === VARIANCE_TYPE ? arg.expr : numberIn(arg, 'DOUBLE');
    return nativeAggregate({ spec: { type: 'variance', estimator }, value, type: 'DOUBLE' }, session);
  };
}

function deviation(estimator: 'sample' | 'population'): SqlAggregate['bind'] {
  return (site) => followedBy(variance(estimator)(site), (value) => call('sqrt', [value]));
}

function bitwise(operator: '&' | '|' | '^'): SqlAggregate['bind'] {
  return ({ args: [arg], node }) => {
    if (!isWholeNumber(arg.type) && !isText(arg.type)) throw mismatch(arg, 'a whole number');
    const type = isText(arg.type) ? 'BIGINT' : arg.type;
    const value = asNumber(arg, 'LONG');
    if (node.isDistinct && operator === '^') {
      return followedBy(distinctValues(value, type), (values) => combined(values, 'bitwiseXor', type));
    }
    return { type, folds: [reduction(BITWISE_REDUCER, [value], operator)], result: ([bits]) => bits };
  };
}

export const NUMERIC_AGGREGATES: readonly SqlAggregate[] = [
  { ...documented('SUM(expr)', 'The sum, as a BIGINT or a DOUBLE.'), bind: sum },
  { ...documented('AVG(expr)', 'The mean, as a DOUBLE.'), bind: mean },
  { ...documented('MIN(expr)', 'The least number or time.'), bind: extreme('Min') },
  { ...documented('MAX(expr)', 'The greatest number or time.'), bind: extreme('Max') },
  { ...documented('VAR_POP(expr)', 'The variance of a population.'), bind: variance('population') },
  { ...documented('VAR_SAMP(expr)', 'The variance of a sample.'), bind: variance('sample') },
  { ...documented('VARIANCE(expr)', 'Another name for `VAR_SAMP`.'), bind: variance('sample') },
  { ...documented('STDDEV_POP(expr)', 'The standard deviation of a population.'), bind: deviation('population') },
  { ...documented('STDDEV_SAMP(expr)', 'The standard deviation of a sample.'), bind: deviation('sample') },
  { ...documented('STDDEV(expr)', 'Another name for `STDDEV_SAMP`.'), bind: deviation('sample') },
  {
    ...documented('BIT_AND(expr)', 'The AND of 0 and the values, which is always 0, as in Druid.'),
    bind: bitwise('&'),
  },
  { ...documented('BIT_OR(expr)', 'The bits that any value has.'), bind: bitwise('|') },
  { ...documented('BIT_XOR(expr)', 'The bits that an odd number of the values have.'), bind: bitwise('^') },
];
