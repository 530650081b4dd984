import { type Draft, TEXT } from '../draft.js';
import type { Feature } from '../feature.js';
import { RENAMES } from './extraction.js';

const LOOKUP = 'renames';

const whenMissing = (draft: Draft) =>
  draft.optional({ retainMissingValue: true }, { replaceMissingValueWith: 'other' });

export const lookups: Feature = {
  lookups: { [LOOKUP]: RENAMES },
  extractionFn: [(draft) => ({ type: 'registeredLookup', lookup: LOOKUP, ...whenMissing(draft) })],
  dimension: [
    (draft) => ({
      type: 'lookup',
      dimension: draft.name(TEXT),
      ...draft.pick([{ name: LOOKUP }, { lookup: { type: 'map', map: RENAMES } }]),
      ...whenMissing(draft),
    }),
  ],
  filter: [
    (draft) => ({
      type: 'expression',
      expression: `lookup("${draft.name(['string'])}", '${LOOKUP}'${draft.pick(['', ", 'first'"])}) == 'first'`,
    }),
  ],
  prepareQuery(draft, query) {
    if (query.queryType !== 'groupBy' || query.dataSource.type || draft.chance(0.9)) return;
    query.dataSource = {
      type: 'join',
      left: query.dataSource,
      right: { type: 'lookup', lookup: LOOKUP },
      rightPrefix: 'l.',
      condition: `${draft.pick(['word', 'color', 'numeral'])} == "l.k"`,
      joinType: draft.pick(['INNER', 'LEFT']),
    };
    draft.columns.push({ name: 'l.v', kind: 'string', values: Object.values(RENAMES) });
  },
};
