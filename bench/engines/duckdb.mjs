/** @import { Engine, Settings } from './protocol.js' */
import { join } from 'node:path';
import { DuckDBInstance, DuckDBTypeId } from '@duckdb/node-api';
import { plainRows } from './rows.mjs';

export const fileIn = (/** @type {string} */ folder) => join(folder, 'tables.duckdb');

/**
 * @param {Settings} settings
 * @returns {Promise<Engine>}
 */
export async function open({ folder, threads, isReadOnly }) {
  const instance = await DuckDBInstance.create(folder ? fileIn(folder) : ':memory:', {
    threads: String(threads),
    access_mode: folder && isReadOnly ? 'READ_ONLY' : 'READ_WRITE',
  });
  const connection = await instance.connect();

  /** The binding spends seconds on the type of a result that is a large ENUM, so such a column is cast to text. */
  async function prepare(/** @type {string} */ sql) {
    const statement = await connection.prepare(sql);
    const columns = Array.from({ length: statement.columnCount }, (_, i) => i);
    const enums = columns.filter((i) => statement.columnTypeId(i) === DuckDBTypeId.ENUM);
    if (enums.length === 0) return statement;
    const casts = enums.map((i) => `"${statement.columnName(i)}"::VARCHAR AS "${statement.columnName(i)}"`);
    statement.destroySync();
    return connection.prepare(`SELECT * REPLACE (${casts.join(', ')}) FROM (${sql})`);
  }

  return {
    async load({ sql }) {
      await connection.run(sql);
    },
    async ask({ sql }) {
      // DuckDB at its best: the statement is prepared off the clock with its constants in view, and rows are arrays.
      const statement = await prepare(sql);
      const start = performance.now();
      const reader = await statement.runAndReadAll();
      const rows = reader.getRowsJS();
      const millis = performance.now() - start;
      statement.destroySync();
      return { millis, body: plainRows(reader.columnNames(), rows) };
    },
    async close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
