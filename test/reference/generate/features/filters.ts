import { type Draft, PLAIN, SCALAR, TEXT } from '../draft.js';
import type { Column, Feature } from '../feature.js';
import { filterOn } from './core.js';

const MATCH_TYPES = { string: 'STRING', multi: 'STRING', long: 'LONG', float: 'FLOAT', double: 'DOUBLE' };

/** A filter with typed values. They mostly come from its own column, and otherwise need a cast. */
function typedFilter(fields: (draft: Draft, value: () => unknown) => object) {
  return (draft: Draft) => {
    const column = draft.column(PLAIN);
    const source: Column = draft.chance(0.7) ? column : draft.column(SCALAR);
    const present = source.values.flat().filter((value) => value !== null);
    return {
      column: column.name,
      matchValueType: MATCH_TYPES[source.kind],
      ...fields(draft, () => draft.pick(present)),
    };
  };
}

export const filters: Feature = {
  filter: [
    typedFilter((_, value) => ({ type: 'equals', matchValue: value() })),
    typedFilter((draft, value) => ({
      type: 'inType',
      values: [...draft.list(1, 3, value), ...draft.some([null], 0, 1)],
    })),
    typedFilter((draft, value) => ({
      type: 'range',
      ...draft.pick([{ lower: value() }, { upper: value() }, { lower: value(), upper: value() }]),
      lowerOpen: draft.optional(true, false),
      upperOpen: draft.optional(true, false),
    })),
    (draft) => ({ type: 'null', column: draft.name(PLAIN) }),
    filterOn(PLAIN, (draft) => ({
      type: 'like',
      pattern: draft.pick(['a%', '%b', '_', '%', '', 'a_', '%e%', '1%', 'a!%%', '__']),
      escape: draft.optional('!'),
    })),
    filterOn(PLAIN, (draft) => ({
      type: 'search',
      query: {
        type: 'contains',
        value: draft.pick(['a', 'B', '1', '', 'É']),
        caseSensitive: draft.optional(true, false),
      },
    })),
    (draft) => ({ type: 'interval', dimension: '__time', intervals: draft.list(1, 2, () => draft.interval()) }),
    (draft) => ({ type: 'range', column: '__time', matchValueType: 'LONG', lower: draft.pick(draft.table.times) }),
    (draft) => ({ type: 'columnComparison', dimensions: draft.list(2, 2, () => draft.name(PLAIN)) }),
    (draft) => ({
      type: 'extraction',
      dimension: draft.name(TEXT),
      value: 'a',
      extractionFn: draft.make('extractionFn'),
    }),
    (draft) => ({ type: draft.pick(['true', 'false']) }),
    (draft) => ({ type: draft.pick(['istrue', 'isfalse']), field: draft.make('filter') }),
  ],
};
