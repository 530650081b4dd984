/** @import { Engine, Load, Row, Settings } from './protocol.js' */
import { MiniDruid } from 'mini-druid';

/**
 * @param {Settings} settings
 * @returns {Promise<Engine>}
 */
export async function open({ folder, threads }) {
  const druid = await MiniDruid.open({ dataDir: folder, threads });
  return {
    async load({ specs, lookups }) {
      for (const spec of specs) await druid.ingest(/** @type {Parameters<MiniDruid['ingest']>[0]} */ (spec));
      if (lookups) await registerLookups(druid, lookups);
    },
    async ask({ query }) {
      const start = performance.now();
      const body =
        typeof query === 'string'
          ? await druid.sql(query)
          : await druid.query(/** @type {Parameters<MiniDruid['query']>[0]} */ (query));
      return { millis: performance.now() - start, body: /** @type {Row[]} */ (body) };
    },
    close: () => druid.close(),
  };
}

/**
 * @param {MiniDruid} druid
 * @param {NonNullable<Load['lookups']>} lookups
 */
async function registerLookups(druid, lookups) {
  const { url } = await druid.listen({ port: 0 });
  const tier = Object.fromEntries(
    Object.entries(lookups).map(([name, map]) => [
      name,
      { version: '1', lookupExtractorFactory: { type: 'map', map } },
    ]),
  );
  // Druid wants an empty configuration before the first real one.
  for (const config of [{}, { __default: tier }]) {
    const response = await fetch(new URL('/druid/coordinator/v1/lookups/config', url), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(config),
    });
    if (!response.ok) throw new Error(`The lookup API answered ${response.status}: ${await response.text()}`);
  }
}
