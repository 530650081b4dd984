/** What the mean, the variance and the two-sample z-test lower to. */
import { castValue } from '../../../base/cast.js';
import { invalidInput } from '../../../base/errors.js';
import { isNumeric, isSketch, JSON_TYPE, type Value } from '../../../base/types.js';
import { MEAN_TYPE, VARIANCE_TYPE } from '../../../sketch/formats.js';
import { type Mean, type Variance, varianceOf } from '../../../sketch/moments.js';
import type { FunctionDefinition } from '../../definition.js';
import { call, type Expr, isNull, not } from '../../expr.js';
import { questionsTo } from './sketch-argument.js';

export const meanState = (sum: Expr, count: Expr): Expr => call('mean_state', [sum, count]);

/** A state that is finalized at once is never made. */
export function meanOf(state: Expr): Expr {
  const isFresh = state.kind === 'call' && state.name === 'mean_state';
  return isFresh ? call('divide_or_zero', state.args) : call('sketch_size', [state]);
}

/** Each value counts, and one that is no number counts as 0. */
function meanOfValues(cell: Value): Mean {
  const values: Value[] = Array.isArray(cell) ? cell : [cell];
  const numbers = values.map((value) => (castValue(value, JSON_TYPE, 'DOUBLE') as number | null) ?? 0);
  return { count: values.length, sum: numbers.reduce((sum, number) => sum + number, 0) };
}

function twoSampleZScore(successes1: number, size1: number, successes2: number, size2: number): number {
  const [first, second] = [proportion(successes1, size1), proportion(successes2, size2)];
  return (first.rate - second.rate) / Math.sqrt(first.variance + second.variance);
}

function proportion(successes: number, size: number) {
  if (!(successes >= 0 && successes <= size)) {
    throw invalidInput('zscore2sample', `a success count must be from 0 to its sample size ${size}, not ${successes}`);
  }
  const rate = successes / size;
  return { rate, variance: (rate * (1 - rate)) / size };
}

/** Beyond this, a tail of the normal distribution is lost in the rounding of 1 minus it, and so Druid gives 0. */
const FARTHEST_Z = 8.3;

/** The chance that a standard normal value is farther from 0 than `z`, by the series z + z^3/3 + z^5/(3*5) + ... */
function twoTailedPValue(z: number): number {
  if (Math.abs(z) > FARTHEST_Z) return 0;
  let series = 0;
  let term = Math.abs(z);
  for (let odd = 3; term > series * Number.EPSILON; odd += 2) {
    series += term;
    term *= (z * z) / odd;
  }
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  return Math.max(0, 1 - 2 * density * series);
}

export const STATISTICS_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    // What a row adds to the sum or to the count of a mean.
    name: 'mean_input',
    arity: [1, 1],
    expand: ([value], { describe }, part: keyof Mean) => {
      const { type } = describe(value);
      if (isNumeric(type)) return part === 'sum' ? value : not(isNull(value));
      return call(`mean_${part}`, [isSketch(type) ? value : call('mean_of_values', [value])]);
    },
  },
  {
    name: 'mean_of_values',
    arity: [1, 1],
    takesArray: () => true,
    implement: () => ({ type: MEAN_TYPE, run: meanOfValues }),
  },
  questionsTo<Mean>(MEAN_TYPE)('mean_sum', 'DOUBLE', (mean) => mean.sum),
  questionsTo<Mean>(MEAN_TYPE)('mean_count', 'DOUBLE', (mean) => mean.count),
  {
    name: 'mean_state',
    arity: [2, 2],
    implement: () => ({ type: MEAN_TYPE, run: (sum: number, count: number): Mean => ({ count, sum }) }),
  },
  questionsTo<Variance>(VARIANCE_TYPE)('variance_of', 'DOUBLE', varianceOf),
  { name: 'z_score', arity: [4, 4], implement: () => ({ type: 'DOUBLE', argTypes: ['DOUBLE'], run: twoSampleZScore }) },
  { name: 'p_value', arity: [1, 1], implement: () => ({ type: 'DOUBLE', argTypes: ['DOUBLE'], run: twoTailedPValue }) },
];
