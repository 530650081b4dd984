/** Map lookups. They are kept in the catalog, so they commit and survive as data does. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { byType, mapOf, object, parseRequest, show, text } from '../base/schema.js';
import type { Warn } from '../base/warnings.js';
import type { Lookups } from '../expression/definition.js';
import type { LookupEntry } from '../store/catalog.js';

/** The tier that Druid's services use unless they are configured otherwise, and the one that queries see here. */
export const DEFAULT_TIER = '__default';

const lookupSchema = object({
  version: text,
  lookupExtractorFactory: byType(
    { noun: 'lookup type', unsupported: ['cachedNamespace', 'kafka', 'loadingLookup', 'pollingLookup'] },
    { map: object({ map: mapOf(v.nullable(text)) }) },
  ),
});

function readSpec(spec: unknown, warn: Warn = () => {}) {
  return parseRequest(lookupSchema, spec, 'lookup', warn);
}

export function parseLookup(tier: string, name: string, spec: unknown, warn: Warn): LookupEntry {
  const { version } = readSpec(spec, warn);
  const { lookupExtractorFactory } = spec as JsonObject;
  return { tier, name, spec: { version, lookupExtractorFactory } };
}

/** As in Druid, a lookup gives way only to one whose version sorts later. */
export function withLookups(stored: readonly LookupEntry[], updates: readonly LookupEntry[]): LookupEntry[] {
  const keyOf = ({ tier, name }: LookupEntry) => JSON.stringify([tier, name]);
  const entries = new Map(stored.map((entry) => [keyOf(entry), entry]));
  for (const update of updates) {
    const { version } = update.spec;
    const earlier = entries.get(keyOf(update))?.spec.version;
    if (earlier !== undefined && String(version) <= String(earlier)) {
      const problem = `${show(version)} can't replace version ${show(earlier)} of the lookup ${show(update.name)}`;
      throw invalidInput('version', `${problem}; give one that sorts later as text`);
    }
    entries.set(keyOf(update), update);
  }
  return [...entries.values()];
}

const mapsByEntry = new WeakMap<LookupEntry, ReadonlyMap<string, string | null>>();

/** The lookups that a query can name. Each version of a lookup is read once. */
export function queryableLookups(entries: readonly LookupEntry[]): Lookups {
  const lookups = new Map<string, ReadonlyMap<string, string | null>>();
  for (const entry of entries.filter(({ tier }) => tier === DEFAULT_TIER)) {
    const map = mapsByEntry.get(entry) ?? readSpec(entry.spec).lookupExtractorFactory.map;
    mapsByEntry.set(entry, map);
    lookups.set(entry.name, map);
  }
  return lookups;
}
