import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines, nativeTask, storedRows } from '../ingest/support.js';
import { serve } from '../server/support.js';

export const COORDINATOR = '/druid/coordinator/v1';
export const DATA_SOURCE = `${COORDINATOR}/datasources/d`;
export const METADATA = `${COORDINATOR}/metadata/datasources/d`;
export const YEAR = '2024/2025';

/** From the start of one day of January 2024 to the start of another. */
export const days = (from, to) => `2024-01-0${from}/2024-01-0${to}`;

/** Loads the column `a` of the datasource `d`, from pairs of a day of January 2024 and a value. */
export function daily(pairs, options = {}) {
  const rows = pairs.map(([day, a]) => ({ t: `2024-01-0${day}`, a }));
  return nativeTask(jsonLines(rows), { dimensions: ['a'], ...options });
}

export const THREE_DAYS = daily([
  [1, 'aspen'],
  [2, 'beech'],
  [3, 'cedar'],
]);

export const killTask = (fields = {}) => ({ type: 'kill', dataSource: 'd', interval: YEAR, ...fields });
export const compactTask = (fields = {}) => ({ type: 'compact', dataSource: 'd', interval: YEAR, ...fields });

export async function manage(firstTask = THREE_DAYS, options = {}) {
  const server = await serve(options);
  if (firstTask) await server.druid.ingest(firstTask);
  const mark = async (how, body) => (await server.post(`${DATA_SOURCE}/${how}`, body)).json.numChangedSegments;
  return {
    ...server,
    markUnused: (body) => mark('markUnused', body),
    markUsed: (body) => mark('markUsed', body),
    values: async () => (await storedRows(server.druid, ['a'])).flat(),
    segments: async () => (await server.get(`${METADATA}/segments?full`)).json,
  };
}

export function folderHolds(folder, text) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return files.some(({ name }) => readFileSync(join(folder, name)).includes(text));
}
