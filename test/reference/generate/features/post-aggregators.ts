import type { Feature } from '../feature.js';
import { isNumeric, outputName } from '../query.js';
import { fieldAccess } from './core.js';

export const postAggregators: Feature = {
  postAggregator: [
    (draft, aggregations) => ({
      type: draft.pick(['longGreatest', 'longLeast', 'doubleGreatest', 'doubleLeast']),
      fields: draft.list(1, 3, () => draft.make('postAggregator', aggregations)),
    }),
    (draft, aggregations) => ({
      type: 'arithmetic',
      fn: draft.pick(['pow', 'quotient']),
      fields: [fieldAccess(draft, aggregations), { type: 'constant', value: draft.pick([0, 2, -1]) }],
      ordering: draft.optional('numericFirst'),
    }),
    (draft, aggregations) => {
      const sketch = aggregations.map(outputName).find((name) => /^(hyperUnique|cardinality)/.test(name));
      if (sketch) return { type: draft.pick(['hyperUniqueCardinality', 'finalizingFieldAccess']), fieldName: sketch };
      return { type: 'finalizingFieldAccess', fieldName: outputName(draft.pick(aggregations.filter(isNumeric))) };
    },
  ],
  refineQuery(draft, query) {
    const isSortable = /arithmetic|Greatest|Least/.test(query.postAggregations?.[0].type);
    if (query.queryType === 'topN' && isSortable && draft.chance()) query.metric = 'post0';
  },
};
