/**
 * Gives lookups to mini-druid or to Druid.
 * @param {string} url
 * @param {import('./protocol.js').Lookups} lookups
 */
export async function registerLookups(url, lookups) {
  const tier = Object.fromEntries(
    Object.entries(lookups).map(([name, map]) => [
      name,
      { version: new Date().toISOString(), lookupExtractorFactory: { type: 'map', map } },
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
