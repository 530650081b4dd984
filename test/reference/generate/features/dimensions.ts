import { type Draft, PLAIN, TEXT } from '../draft.js';
import type { Feature } from '../feature.js';

/** These specs keep their output name in the spec that they wrap. */
function filtered(fields: (draft: Draft) => object) {
  return (draft: Draft) => ({ ...fields(draft), delegate: { type: 'default', dimension: draft.name(TEXT) } });
}

export const dimensions: Feature = {
  dimension: [
    (draft) => ({
      type: 'default',
      dimension: draft.name(PLAIN),
      outputType: draft.pick(['STRING', 'LONG', 'FLOAT', 'DOUBLE']),
    }),
    () => ({ type: 'default', dimension: '__time', outputType: 'LONG' }),
    (draft) => ({
      type: 'extraction',
      dimension: draft.name(PLAIN),
      extractionFn: draft.make('extractionFn'),
      outputType: draft.pick(['LONG', 'DOUBLE']),
    }),
    filtered((draft) => ({
      type: 'listFiltered',
      values: draft.some(['a', 'b', 'red', '', null], 1, 3),
      isWhitelist: draft.optional(true, false),
    })),
    filtered((draft) => ({ type: 'regexFiltered', pattern: draft.pick(['a.*', '.', '[bc]', '']) })),
    filtered((draft) => ({ type: 'prefixFiltered', prefix: draft.pick(['a', 'r', '']) })),
  ],
};
