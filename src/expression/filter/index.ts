/** Druid's filters, each lowered to a condition that is true, false or, for null, unknown. */
import * as v from 'valibot';
import { invalidInput } from '../../base/errors.js';
import { byType, type VariantInput, variant } from '../../base/schema.js';
import { and, type Expr, or } from '../expr.js';
import { negated } from './index-use.js';
import { LEAF_FILTERS } from './leaves.js';
import { isTrue } from './outcomes.js';

export { SEARCH_QUERIES, searchQuerySchema } from './search-query.js';

export type Filter =
  | VariantInput<typeof LEAF_FILTERS>
  | { type: 'and' | 'or'; fields: (Filter | null)[] }
  | { type: 'not' | 'istrue' | 'isfalse'; field: Filter };

const field: v.GenericSchema<Filter, Expr> = v.lazy(() => filterSchema);

function connective(description: string, join: (conditions: readonly Expr[]) => Expr) {
  return variant(description, { fields: v.array(v.nullable(field)) }, ({ fields }) => {
    const conditions = fields.filter((condition) => condition !== null);
    if (conditions.length === 0) throw invalidInput('fields', 'list at least one filter');
    return join(conditions);
  });
}

export const FILTERS = {
  ...LEAF_FILTERS,
  and: connective('All of the filters are true.', and),
  or: connective('One of the filters is true.', or),
  not: variant('The filter is false. Unknown stays unknown.', { field }, (fields) => negated(fields.field)),
  istrue: variant('The filter is true. Unknown becomes false.', { field }, (fields) => isTrue(fields.field)),
  isfalse: variant('The filter is false. Unknown becomes false.', { field }, (fields) => isTrue(negated(fields.field))),
};

export const filterSchema: v.GenericSchema<Filter, Expr> = byType<typeof FILTERS>(
  { noun: 'filter', unsupported: ['spatial', 'bloom'], hasJavaScript: true },
  FILTERS,
);
