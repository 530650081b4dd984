/** Small functions behind the arithmetic post-aggregator, and behind ranking by an aggregator. */
import { isSketch } from '../../../base/types.js';
import { sketchFormat } from '../../../sketch/formats.js';
import { pairedTypeOf } from '../../../sketch/time-pair.js';
import { CONDITION, type FunctionDefinition } from '../../definition.js';
import { call } from '../../expr.js';
import { type StringOrder, stringComparator } from '../../string-order.js';

interface Stop {
  readonly order: StringOrder;
  readonly previousStop: string;
  readonly isInverted: boolean;
}

export const RANKING_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    name: 'divide_or_zero',
    arity: [2, 2],
    implement: () => ({ type: 'DOUBLE', argTypes: ['DOUBLE'], run: (a: number, b: number) => (b === 0 ? 0 : a / b) }),
  },
  {
    // Druid's `numericFirst`: every number is greater than the infinities and NaN.
    name: 'finiteness',
    arity: [1, 1],
    implement: () => ({
      type: 'LONG',
      range: { min: 0, max: 1 },
      argTypes: ['DOUBLE'],
      isTest: true,
      inline: (value) => `Number.isFinite(${value})`,
    }),
  },
  {
    name: 'rank_value',
    arity: [1, 1],
    expand: ([value], { describe }) => {
      const { type } = describe(value);
      if (pairedTypeOf(type)) return call('pair_value', [value]);
      return isSketch(type) ? call('sketch_size', [value]) : value;
    },
  },
  {
    // Null comes first in a topN by dimension, inverted or not, so it is never after a stop.
    name: 'is_after_stop',
    arity: [1, 1],
    implement: (_, { order, previousStop, isInverted }: Stop) => {
      const compare = stringComparator(order);
      const run = (value: string) => Number(compare(value, previousStop) * (isInverted ? -1 : 1) > 0);
      return { ...CONDITION, argTypes: ['STRING'], run };
    },
  },
  {
    name: 'sketch_size',
    arity: [1, 1],
    implement: ([{ type }]) => ({ type: 'DOUBLE', run: sketchFormat(type).sizeOf }),
  },
];
