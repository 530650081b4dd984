/** @import { Engine, Settings } from '../engines/protocol.js' */
import { Session } from 'chdb';

const SETTINGS = [
  "session_timezone = 'UTC'",
  "date_time_output_format = 'iso'",
  'output_format_json_quote_64bit_integers = 0',
  // It remembers which rows passed a filter, which is a cache of results.
  'use_query_condition_cache = 0',
  'use_uncompressed_cache = 1',
  'merge_tree_max_rows_to_use_cache = 100000000',
  'merge_tree_max_bytes_to_use_cache = 10000000000',
  // By default it compiles on the fourth run, which would be a timed one.
  'min_count_to_compile_aggregate_expression = 0',
  'min_count_to_compile_sort_description = 0',
  // Standard SQL, so that most statements need no form of their own.
  'prefer_column_name_to_alias = 1',
  'group_by_use_nulls = 1',
];

/**
 * @param {Settings} settings
 * @returns {Promise<Engine>}
 */
export async function open({ folder, threads }) {
  const session = new Session(folder);
  session.query(`SET max_threads = ${threads}, ${SETTINGS.join(', ')}`);
  return {
    async load({ sql }) {
      session.query(sql);
    },
    async ask({ sql, chdb }) {
      const start = performance.now();
      /** @type {{ meta: { name: string, type: string }[], data: unknown[][] }} */
      const { meta, data } = JSON.parse(session.query(chdb ?? sql, 'JSONCompact'));
      const millis = performance.now() - start;
      const cellsOf = (/** @type {unknown[]} */ row) =>
        meta.map(({ name, type }, i) => [name, type.includes('Date') ? Date.parse(String(row[i])) : row[i]]);
      return { millis, body: data.map((row) => Object.fromEntries(cellsOf(row))) };
    },
    close: async () => session.close(),
  };
}
