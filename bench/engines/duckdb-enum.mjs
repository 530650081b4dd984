/** @import { Engine, Settings } from './protocol.js' */
import { fileIn, open as openDuckdb } from './duckdb.mjs';

/**
 * DuckDB's best case: its tables have ENUM columns, and are copied into memory, where they are not compressed.
 * @param {Settings} settings
 * @returns {Promise<Engine>}
 */
export async function open({ folder, ...settings }) {
  if (!folder || !settings.isReadOnly) return openDuckdb({ folder, ...settings });
  const engine = await openDuckdb(settings);
  const attach = `ATTACH '${fileIn(folder).replaceAll("'", "''")}' AS stored (READ_ONLY)`;
  await engine.load({ specs: [], sql: `${attach}; COPY FROM DATABASE stored TO memory; DETACH stored` });
  return engine;
}
