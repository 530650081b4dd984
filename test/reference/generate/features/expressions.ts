/** The expression language, wherever a query or a task can hold an expression. */
import { makeExpression } from '../expression.js';
import type { Feature } from '../feature.js';
import { isNumeric, outputName } from '../query.js';
import { addVirtualColumn, takesVirtualColumns } from './virtual-columns.js';

export const expressions: Feature = {
  filter: [
    (draft) => ({ type: 'expression', expression: makeExpression(draft, 'boolean') }),
    (draft) => ({ type: 'expression', expression: makeExpression(draft, 'any') }),
  ],
  aggregator: [
    (draft) => ({ type: draft.pick(['longSum', 'longMax']), expression: makeExpression(draft, 'long') }),
    (draft) => ({ type: draft.pick(['doubleMin', 'doubleMax']), expression: makeExpression(draft, 'double') }),
  ],
  postAggregator: [
    (draft, aggregations) => {
      const [left, right] = draft.list(2, 2, () => outputName(draft.pick(aggregations.filter(isNumeric))));
      return { type: 'expression', expression: `${left} ${draft.pick(['+', '*', '>'])} nvl(${right}, 1)` };
    },
  ],
  prepareQuery(draft, query) {
    if (!takesVirtualColumns(query) || draft.chance(0.4)) return;
    const kind = draft.pick(['string', 'long', 'double'] as const);
    const expression = makeExpression(draft, kind);
    addVirtualColumn(draft, query, kind, { type: 'expression', expression, outputType: kind.toUpperCase() });
  },
};
