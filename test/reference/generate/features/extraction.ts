import { ZONES } from '../draft.js';
import type { Feature } from '../feature.js';

export const RENAMES = { a: 'first', b: 'first', red: 'warm', '': 'empty', 1: 'one', é: '' };

export const extraction: Feature = {
  extractionFn: [
    () => ({ type: 'strlen' }),
    (draft) => ({ type: draft.pick(['upper', 'lower']), locale: draft.optional('en', 'tr') }),
    (draft) => ({ type: 'partial', expr: draft.pick(['a', '^\\d+$', 'e.']) }),
    (draft) => ({ type: 'searchQuery', query: { type: 'insensitive_contains', value: draft.pick(['A', 'e', '1']) } }),
    (draft) => ({
      type: 'stringFormat',
      format: draft.pick(['[%s]', '%5s|', '%.1s', '%s%%']),
      nullHandling: draft.optional('nullString', 'emptyString', 'returnNull'),
    }),
    (draft) => ({ type: 'bucket', size: draft.optional(2, 0.5, 5), offset: draft.optional(1, 0.25) }),
    (draft) => ({ type: 'cascade', extractionFns: draft.list(1, 3, () => draft.make('extractionFn')) }),
    (draft) => ({
      type: 'lookup',
      lookup: { type: 'map', map: RENAMES },
      ...draft.optional({ retainMissingValue: true }, { replaceMissingValueWith: 'other' }),
      optimize: draft.optional(true, false),
    }),
  ],
  dimension: [
    (draft) => ({
      type: 'extraction',
      dimension: '__time',
      extractionFn: {
        type: 'timeFormat',
        ...draft.optional(
          { asMillis: true },
          { format: 'EEE dd MMMM', locale: draft.pick(['en', 'fr', 'de']), timeZone: draft.optional(...ZONES) },
        ),
        granularity: draft.maybe(0.7, () => draft.make('granularity')),
      },
    }),
    (draft) => ({
      type: 'extraction',
      dimension: draft.name(['string']),
      extractionFn: { type: 'time', timeFormat: 'yyyy', resultFormat: 'yyyy-MM', joda: true },
    }),
  ],
};
