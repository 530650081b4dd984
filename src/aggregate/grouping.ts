/** Tells the rows of a subtotal from the others. */
import * as v from 'valibot';
import { toLong } from '../base/long.js';
import { text, variant } from '../base/schema.js';
import { longLiteral } from '../expression/expr.js';
import { type Aggregator, unchanged } from './aggregator.js';

const BITS_OF_A_LONG = 63;

const groupings = v.pipe(
  v.array(text),
  v.minLength(1, 'list at least one dimension'),
  v.maxLength(BITS_OF_A_LONG, `list at most ${BITS_OF_A_LONG} dimensions`),
  v.check((names) => new Set(names).size === names.length, 'list each dimension only once'),
);

export const GROUPING_AGGREGATORS = {
  grouping: variant(
    'A bit for each of `groupings`, the last one lowest, which is 1 when the subtotal leaves that column out.',
    { name: text, groupings },
    ({ name, groupings }): Aggregator => ({
      name,
      type: 'LONG',
      folds: [],
      state: (_, subtotalColumns = groupings) => {
        const bits = groupings.map((grouping) => (subtotalColumns.includes(grouping) ? '0' : '1'));
        return longLiteral(toLong(BigInt(`0b${bits.join('')}`)));
      },
      finalize: unchanged,
      combining: { type: 'grouping', name, groupings },
    }),
  ),
};
