import * as v from 'valibot';
import { notSupported } from '../../base/errors.js';
import { isJsonObject } from '../../base/json.js';

/** A field that Druid has and mini-druid lacks. It may be given, as long as it asks for nothing. */
export function unsupportedField(feature: string, asksForNothing: (value: unknown) => boolean = isEmpty) {
  return v.nullish(
    v.pipe(
      v.unknown(),
      v.transform((value) => {
        if (!asksForNothing(value)) throw notSupported(feature);
      }),
    ),
  );
}

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isJsonObject(value)) return Object.keys(value).length === 0;
  return value === undefined || value === null || value === false;
}
