/** Lookups as requests spell them: inside a query, and as the coordinator's API takes them. */
import * as v from 'valibot';
import { byType, mapOf, object, parseRequest, text, textOrScalar } from '../../base/schema.js';
import type { Lookups } from '../definition.js';
import type { LookupMap } from '../functions/lookup.js';

const mapForm = v.pipe(
  object({ map: mapOf(v.nullable(textOrScalar)) }),
  v.transform(({ map }): LookupMap => map),
);

export const inlineLookupSchema = byType({ noun: 'lookup' }, { map: mapForm });

export const lookupSpecSchema = object({
  version: v.nullish(text),
  lookupExtractorFactory: byType(
    { noun: 'lookup', unsupported: ['cachedNamespace', 'kafka', 'loadingLookup', 'pollingLookup'] },
    { map: mapForm },
  ),
});

export const DEFAULT_TIER = '__default';

interface StoredLookup {
  readonly name: string;
  readonly tier: string;
  readonly spec: unknown;
}

/** One process plays every tier. Where several tiers have the same name, the default tier's lookup is used. */
export function lookupsOf(entries: readonly StoredLookup[]): Lookups {
  const lookups = new Map<string, LookupMap>();
  for (const { name, tier, spec } of entries) {
    if (lookups.has(name) && tier !== DEFAULT_TIER) continue;
    // Any warning was raised when the spec was stored.
    lookups.set(name, parseRequest(lookupSpecSchema, spec, 'lookup', () => {}).lookupExtractorFactory);
  }
  return lookups;
}
