/** @import { Engine, Settings } from '../engines/protocol.js' */
import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { plainRows } from '../engines/rows.mjs';

/** @type {('in-memory' | 'streaming')[]} */
const EXECUTORS = ['in-memory', 'streaming'];

/**
 * Polars holds its frames in memory. The folder only saves building them again.
 * @param {Settings} settings
 * @returns {Promise<Engine>}
 */
export async function open({ folder = '', threads }) {
  process.env.POLARS_MAX_THREADS = String(threads);
  const { default: pl } = await import('nodejs-polars');
  const frames = readdirSync(folder).map((file) => [parse(file).name, pl.readIPC(join(folder, file)).rechunk()]);
  const context = pl.SQLContext(Object.fromEntries(frames));
  /** @type {Map<string, (typeof EXECUTORS)[number]>} */
  const bestExecutors = new Map();

  function run(/** @type {string} */ sql, /** @type {(typeof EXECUTORS)[number]} */ engine) {
    const plan = context.execute(sql);
    const start = performance.now();
    const rows = plan.collectSync({ engine }).toRecords();
    const millis = performance.now() - start;
    return { engine, millis, body: plainRows(Object.keys(rows[0] ?? {}), rows.map(Object.values)) };
  }

  return {
    async load({ frames = [] }) {
      for (const { name, file, coded, alsoText } of frames) {
        const texts = alsoText.map((column) => pl.col(column).alias(`${column}Text`));
        const codes = coded.map((column) => pl.col(column).cast(pl.Categorical));
        const frame = pl.scanParquet(file).withColumns(...texts, ...codes);
        // The file can hold only one dictionary for a column, and each chunk has its own.
        frame
          .collectSync()
          .rechunk()
          .writeIPC(join(folder, `${name}.ipc`));
      }
    },
    async ask({ sql, polars }) {
      // Unquoted, `user` is a function here.
      const statement = (polars ?? sql).replaceAll(/\buser\b/g, '"user"');
      // Neither executor is always the faster, so both try a statement that is new apart from its constants.
      const shape = statement.replaceAll(/'[^']*'|\d+/g, '');
      const fastest = () => EXECUTORS.map((engine) => run(statement, engine)).sort((a, b) => a.millis - b.millis)[0];
      const known = bestExecutors.get(shape);
      const { engine, ...answer } = known ? run(statement, known) : fastest();
      bestExecutors.set(shape, engine);
      return answer;
    },
    async close() {},
  };
}
