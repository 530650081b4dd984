import { PLAIN, SCALAR } from '../draft.js';
import type { Feature } from '../feature.js';
import { dimensionName } from '../query.js';
import { numberType, summable } from './core.js';

export const aggregators: Feature = {
  aggregator: [
    (draft) => ({ type: 'doubleMean', fieldName: summable(draft) }),
    (draft) => ({ type: 'longSum', fieldName: draft.name(['multi']) }),
    (draft) => ({ type: numberType(draft) + draft.pick(['First', 'Last']), fieldName: draft.name(SCALAR) }),
    (draft) => ({
      type: draft.pick(['stringFirst', 'stringLast']),
      fieldName: draft.name(PLAIN),
      maxStringBytes: draft.optional(1, 3),
    }),
    (draft) => ({ type: draft.pick(['longAny', 'doubleAny', 'stringAny']), fieldName: 'absent' }),
    (draft) => ({
      type: 'expression',
      fields: ['small'],
      initialValue: '0',
      fold: draft.pick(['__acc + nvl(small, 0)', 'bitwiseOr(__acc, nvl(small, 0))']),
      isNullUnlessAggregated: draft.optional(true, false),
      finalize: draft.optional('o * 2'),
    }),
  ],
  refineQuery(draft, query) {
    if (query.queryType !== 'groupBy' || query.dimensions.length === 0 || draft.chance(0.85)) return;
    const groupings = draft.some(query.dimensions.map(dimensionName), 1, 3);
    query.aggregations.push({ type: 'grouping', name: 'grouping', groupings });
  },
};
