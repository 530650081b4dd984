/** The `limitSpec` of a groupBy. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { byType, converted, integer, object, shortOrFull, show, text, variant } from '../base/schema.js';
import { type StringOrder, stringOrderSchema } from '../expression/string-order.js';

export interface OrderedColumn {
  readonly name: string;
  readonly descending: boolean;
  /** Applies to a dimension. A metric is always ordered by its value. */
  readonly order: StringOrder;
}

export interface LimitSpec {
  readonly columns: readonly OrderedColumn[];
  readonly offset: number;
  readonly limit: number;
}

/** Druid takes any start of either word, such as `desc`. */
const direction = v.pipe(
  text,
  converted((word: string) => {
    const found = ['ascending', 'descending'].find((candidate) => candidate.startsWith(word.toLowerCase()));
    if (!found) throw invalidInput('', `expected ascending or descending but got ${show(word)}`);
    return found;
  }),
);

const orderedColumn = shortOrFull(
  v.pipe(
    text,
    v.transform((name): OrderedColumn => ({ name, descending: false, order: 'lexicographic' })),
  ),
  v.pipe(
    object({
      dimension: text,
      direction: v.nullish(direction, 'ascending'),
      dimensionOrder: v.nullish(stringOrderSchema, 'lexicographic'),
    }),
    v.transform(
      (fields): OrderedColumn => ({
        name: fields.dimension,
        descending: fields.direction === 'descending',
        order: fields.dimensionOrder,
      }),
    ),
  ),
);

export const NO_LIMIT: LimitSpec = { columns: [], offset: 0, limit: Number.POSITIVE_INFINITY };

export const limitSpecSchema = byType(
  { noun: 'limit spec', defaultType: 'NoopLimitSpec' },
  {
    default: variant(
      'Sorts the rows, skips `offset` and keeps `limit`.',
      {
        columns: v.nullish(v.array(orderedColumn), []),
        offset: v.nullish(integer(0), 0),
        limit: v.nullish(integer(1)),
      },
      ({ columns, offset, limit }): LimitSpec => ({ columns, offset, limit: limit ?? NO_LIMIT.limit }),
    ),
    NoopLimitSpec: variant('Keeps every row.', {}, () => NO_LIMIT),
  },
);
