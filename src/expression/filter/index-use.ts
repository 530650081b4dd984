/**
 * Druid's `bound` filter takes a null string as unknown when it reads an index, and as false when it tests each row.
 * A negation shows the difference, so this follows Druid's choice between the two ways.
 */
import { isNumeric } from '../../base/types.js';
import type { FunctionDefinition } from '../definition.js';
import { call, column, columnsOf, type Expr, not } from '../expr.js';
import { withinBounds } from './range.js';

/** The filter as Druid runs it row by row. It is the same object if that changes nothing. */
export function withoutIndexes(filter: Expr): Expr {
  if (filter.kind === 'each') {
    const body = withoutIndexes(filter.body);
    return body === filter.body ? filter : { ...filter, body };
  }
  if (filter.kind !== 'call') return filter;
  if (filter.name === withinBounds.definition.name) {
    return { ...filter, options: { ...(filter.options as object), isByRow: true } };
  }
  const args = filter.args.map(withoutIndexes);
  return args.every((arg, index) => arg === filter.args[index]) ? filter : { ...filter, args };
}

export function negated(filter: Expr): Expr {
  const byRow = withoutIndexes(filter);
  return byRow === filter ? not(filter) : call(NEGATION.name, [filter]);
}

/** Druid negates an index only if the whole filter has one, and a column of numbers has none. */
export const NEGATION: FunctionDefinition = {
  name: 'filter_not',
  arity: [1, 1],
  expand: ([filter], { describe }) => {
    const readsNumbers = [...columnsOf(filter)].some((name) => isNumeric(describe(column(name)).type));
    return not(readsNumbers ? withoutIndexes(filter) : filter);
  },
};
