/** The aggregates of numbers: sums, extremes, means, spreads and bits. */
import { BITWISE_REDUCER } from '../../../aggregate/bitwise.js';
import { reduction } from '../../../aggregate/fold.js';
import { invalidInput, notSupported } from '../../../base/errors.js';
import { isNumeric } from '../../../base/types.js';
import { call, type Expr, literal } from '../../../expression/expr.js';
import { lambda, variable } from '../../../expression/functions/aggregation/accumulator.js';
import { VARIANCE_TYPE } from '../../../sketch/formats.js';
import { isSqlInteger, isSqlText, nativeTypeOf, type SqlType } from '../../types.js';
import type { BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { ANY, either, INTEGER, NUMBER, type Operand, orNull, TEXT } from '../operands.js';
import { collectedArray } from './collecting.js';
import { countOf } from './counts.js';
import { aggregate, type Bind } from './define.js';
import { asNumber, followedBy, nativeAggregate } from './native.js';

/** Text is cast to a number, so 'true' is 1. */
const AMOUNT: Operand = { ...orNull(NUMBER), implicitType: (type) => (isSqlText(type) ? 'DOUBLE' : undefined) };
const BITS = orNull(either(INTEGER, TEXT));
const SAMPLE = either(AMOUNT, { noun: 'a stored variance', fits: (type) => type === VARIANCE_TYPE });

function distinctValues(value: Expr, type: SqlType): BoundAggregate {
  return collectedArray(value, { elementType: nativeTypeOf(type), isDistinct: true }, type);
}

/** Combines the elements of an array with a function of two numbers, starting from 0. */
function combined(array: Expr, combiner: string, type: SqlType): Expr {
  const step = lambda(['value', 'total'], call(combiner, [variable('total'), variable('value')]));
  return call('fold', [step, array, literal(nativeTypeOf(type), 0)]);
}

function sum({ args: [arg], node, session }: SqlCall): BoundAggregate {
  const isWhole = isSqlInteger(arg.type);
  const type = isWhole ? 'BIGINT' : 'DOUBLE';
  const value = asNumber(arg, isWhole ? 'LONG' : 'DOUBLE');
  if (node.isDistinct) return followedBy(distinctValues(value, type), (values) => combined(values, '+', type));
  return nativeAggregate({ spec: { type: isWhole ? 'longSum' : 'doubleSum' }, value, type }, session);
}

function mean({ args: [arg], node, session }: SqlCall): BoundAggregate {
  const type = 'DOUBLE';
  const value = asNumber(arg, type);
  if (node.isDistinct) {
    const meanOf = (values: Expr) => call('/', [combined(values, '+', type), call('array_length', [values])]);
    return followedBy(distinctValues(value, type), meanOf);
  }
  const total = nativeAggregate({ spec: { type: 'doubleSum' }, value, type }, session);
  return { type, folds: [...total.folds, ...countOf(value).folds], result: (sumAndCount) => call('/', sumAndCount) };
}

function extreme(suffix: 'Min' | 'Max'): Bind {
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

function variance(estimator: 'sample' | 'population'): Bind {
  return ({ args: [arg], node, session }) => {
    if (node.isDistinct) throw notSupported(`${node.name}(DISTINCT ...)`);
    const value = arg.type === VARIANCE_TYPE ? arg.expr : asNumber(arg, 'DOUBLE');
    return nativeAggregate({ spec: { type: 'variance', estimator }, value, type: 'DOUBLE' }, session);
  };
}

function deviation(estimator: 'sample' | 'population'): Bind {
  return (site) => followedBy(variance(estimator)(site), (value) => call('sqrt', [value]));
}

/** Text that is no number still counts as a value, as it does in a native sum. */
function numberOrZero(text: Expr): Expr {
  return call('numeric_input', [call('value_of_input', [text], 'STRING')], { kind: 'sum', type: 'LONG' });
}

function bitwise(operator: '&' | '|' | '^'): Bind {
  return ({ args: [arg], node }) => {
    const type = isSqlInteger(arg.type) ? arg.type : 'BIGINT';
    const value = isSqlText(arg.type) ? numberOrZero(arg.expr) : asNumber(arg, 'LONG');
    if (node.isDistinct && operator === '^') {
      return followedBy(distinctValues(value, type), (values) => combined(values, 'bitwiseXor', type));
    }
    return { type, folds: [reduction(BITWISE_REDUCER, [value], operator)], result: ([bits]) => bits };
  };
}

export const NUMERIC_AGGREGATES: readonly SqlAggregate[] = [
  aggregate('SUM(expr)', 'The sum, as a BIGINT or a DOUBLE.', [AMOUNT], sum),
  aggregate('AVG(expr)', 'The mean, as a DOUBLE.', [AMOUNT], mean),
  aggregate('MIN(expr)', 'The least number or time.', [ANY], extreme('Min')),
  aggregate('MAX(expr)', 'The greatest number or time.', [ANY], extreme('Max')),
  aggregate('VAR_POP(expr)', 'The variance of a population.', [SAMPLE], variance('population')),
  aggregate('VAR_SAMP(expr)', 'The variance of a sample.', [SAMPLE], variance('sample')),
  aggregate('VARIANCE(expr)', 'Another name for `VAR_SAMP`.', [SAMPLE], variance('sample')),
  aggregate('STDDEV_POP(expr)', 'The standard deviation of a population.', [SAMPLE], deviation('population')),
  aggregate('STDDEV_SAMP(expr)', 'The standard deviation of a sample.', [SAMPLE], deviation('sample')),
  aggregate('STDDEV(expr)', 'Another name for `STDDEV_SAMP`.', [SAMPLE], deviation('sample')),
  aggregate('BIT_AND(expr)', 'The AND of 0 and the values, which is always 0, as in Druid.', [BITS], bitwise('&')),
  aggregate('BIT_OR(expr)', 'The bits that any value has.', [BITS], bitwise('|')),
  aggregate('BIT_XOR(expr)', 'The bits that an odd number of the values have.', [BITS], bitwise('^')),
];
