/** The orders in which Druid sorts and bounds strings. Null comes first in each. */
import * as v from 'valibot';
import { type Comparator, compareScalars, nullsFirst } from '../base/compare.js';
import { object, oneOf, shortOrFull } from '../base/schema.js';
import { compareDecimals, parseDecimal } from './decimal.js';
import { compareAlphanumerically } from './string-order/alphanumeric.js';
import { compareVersions } from './string-order/version.js';

const COMPARATORS = {
  lexicographic: compareScalars<string>,
  alphanumeric: compareAlphanumerically,
  numeric: compareNumerically,
  strlen: (a, b) => a.length - b.length || compareScalars(a, b),
  version: compareVersions,
  /** The order of a column's own type. */
  natural: compareScalars<string>,
} satisfies Record<string, Comparator<string>>;

export type StringOrder = keyof typeof COMPARATORS;

const orderName = oneOf(Object.keys(COMPARATORS) as StringOrder[]);

export const stringOrderSchema = shortOrFull(
  orderName,
  v.pipe(
    object({ type: orderName }),
    v.transform(({ type }) => type),
  ),
);

export function stringComparator(order: StringOrder): Comparator<string | null> {
  return nullsFirst(COMPARATORS[order]);
}

/** Text that is no number comes before every number. */
function compareNumerically(a: string, b: string): number {
  const left = parseDecimal(a);
  const right = parseDecimal(b);
  if (left && right) return compareDecimals(left, right);
  if (left || right) return left ? 1 : -1;
  return compareScalars(a, b);
}
