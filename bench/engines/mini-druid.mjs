/** @import { Engine, Row, Settings } from './protocol.js' */
import { MiniDruid } from 'mini-druid';

/**
 * @param {Settings} settings
 * @returns {Promise<Engine>}
 */
export async function open({ folder, threads, memoryLimit, isServer }) {
  const druid = await MiniDruid.open({ dataDir: folder, threads, memoryLimit });
  const listen = async () => (await druid.listen({ port: 0 })).url;
  return {
    url: isServer ? await listen() : undefined,
    async load({ specs, lookups }) {
      for (const spec of specs) await druid.ingest(/** @type {Parameters<MiniDruid['ingest']>[0]} */ (spec));
      if (lookups) await (await import('./lookups.mjs')).registerLookups(await listen(), lookups);
    },
    async ask({ query, context }) {
      const start = performance.now();
      const body =
        typeof query === 'string'
          ? await druid.sql(query, [], { context })
          : await druid.query(/** @type {Parameters<MiniDruid['query']>[0]} */ (query));
      return { millis: performance.now() - start, body: /** @type {Row[]} */ (body) };
    },
    close: () => druid.close(),
  };
}
