/** The `having` of a groupBy. Unlike a filter it is never unknown, so `not` of a comparison with null is true. */
import * as v from 'valibot';
import { numberLiteral } from '../aggregate/post-aggregators.js';
import { byType, converted, json, text, textOrScalar, type VariantInput, variant } from '../base/schema.js';
import { and, call, cast, column, type Expr, FALSE, isNull, not, or, stringLiteral, TRUE } from '../expression/expr.js';
import { extractionSchema } from '../expression/extraction/index.js';
import { filterSchema } from '../expression/filter/index.js';
import { isTrue } from '../expression/filter/outcomes.js';

function comparison(description: string, symbol: '==' | '<' | '>') {
  const value = v.nullish(v.pipe(json, converted(numberLiteral)));
  return variant(description, { aggregation: text, value }, ({ aggregation, value }): Expr => {
    const metric = call('rank_value', [column(aggregation)]);
    if (value) return isTrue(call(symbol, [metric, value]));
    return symbol === '==' ? isNull(metric) : FALSE;
  });
}

const LEAVES = {
  equalTo: comparison('A metric equals a number.', '=='),
  greaterThan: comparison('A metric is greater than a number.', '>'),
  lessThan: comparison('A metric is less than a number.', '<'),
  dimSelector: variant(
    'A dimension has a value.',
    { dimension: text, value: v.nullish(textOrScalar), extractionFn: v.nullish(extractionSchema) },
    ({ dimension, value, extractionFn }): Expr => {
      const actual = cast(column(dimension), 'STRING');
      const extracted = extractionFn ? extractionFn(actual) : actual;
      // Unlike a filter, this takes null for the empty string.
      return call('==', [call('coalesce', [extracted, stringLiteral('')]), stringLiteral(value ?? '')]);
    },
  ),
  filter: variant('A filter is true of the result row.', { filter: filterSchema }, ({ filter }) => isTrue(filter)),
  always: variant('Every row.', {}, () => TRUE),
  never: variant('No row.', {}, () => FALSE),
};

export type HavingSpec =
  | VariantInput<typeof LEAVES>
  | { type: 'and' | 'or'; havingSpecs?: HavingSpec[] | null }
  | { type: 'not'; havingSpec: HavingSpec };

const operand: v.GenericSchema<HavingSpec, Expr> = v.lazy(() => havingSchema);
const havingSpecs = v.nullish(v.array(operand), []);

export const HAVING_SPECS = {
  ...LEAVES,
  and: variant('All of them hold.', { havingSpecs }, (fields) => and(fields.havingSpecs)),
  or: variant('One of them holds.', { havingSpecs }, (fields) => or(fields.havingSpecs)),
  not: variant('It does not hold.', { havingSpec: operand }, (fields) => not(fields.havingSpec)),
};

export const havingSchema: v.GenericSchema<HavingSpec, Expr> = byType<typeof HAVING_SPECS>(
  { noun: 'having spec' },
  HAVING_SPECS,
);
