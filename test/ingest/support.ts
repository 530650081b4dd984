import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ALL_TIME, open, temporaryFolder } from '../database/support.js';

export { ALL_TIME, jsonLines, open, temporaryFolder } from '../database/support.js';

export const CSV = { type: 'csv', findColumnsFromHeader: true };
export const TSV = { type: 'tsv', findColumnsFromHeader: true };
export const DAY_ONE = Date.parse('2024-01-01T00:00:00Z');
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** A native task for the datasource `d`, whose time is the field `t`. `input` is inline text or an inputSource. */
export function nativeTask(input, options = {}) {
  const { format = { type: 'json' }, dimensions = [], metrics, granularity, schema, io, tuning } = options;
  return {
    type: 'index_parallel',
    spec: {
      dataSchema: {
        dataSource: 'd',
        timestampSpec: { column: 't' },
        dimensionsSpec: Array.isArray(dimensions) ? { dimensions } : dimensions,
        metricsSpec: metrics,
        granularitySpec: { rollup: false, ...granularity },
        ...schema,
      },
      ioConfig: {
        inputSource: typeof input === 'string' ? { type: 'inline', data: input } : input,
        inputFormat: format,
        ...io,
      },
      tuningConfig: tuning,
    },
  };
}

export function hadoopTask(paths, parseSpec = {}, tuningConfig = {}) {
  const parser = { parseSpec: { format: 'json', timestampSpec: { column: 't' }, ...parseSpec } };
  return {
    type: 'index_hadoop',
    spec: { dataSchema: { dataSource: 'd', parser }, ioConfig: { inputSpec: { type: 'static', paths } }, tuningConfig },
  };
}

/** Writes files to a new folder, by their relative paths. */
export function folderWith(files) {
  const folder = temporaryFolder();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export function fileSource(name, contents) {
  return { type: 'local', files: [join(folderWith({ [name]: contents }), name)] };
}

export function scan(druid, columns = undefined) {
  return druid.query({
    queryType: 'scan',
    dataSource: 'd',
    intervals: ALL_TIME,
    resultFormat: 'compactedList',
    columns,
  });
}

/** Every stored row, as an array. */
export async function storedRows(druid, columns = undefined) {
  return (await scan(druid, columns)).flatMap(({ events }) => events);
}

export async function columnTypes(druid) {
  const [{ rowSignature }] = await scan(druid);
  return rowSignature.slice(1).map(({ name, type }) => `${name} ${type}`);
}

/** Runs one task in a new instance. `values` are the rows without their time. */
export async function load(task, options = {}) {
  const warnings = [];
  const druid = await open({ onWarning: ({ code }) => warnings.push(code), ...options });
  const report = await druid.ingest(task);
  const rows = await storedRows(druid);
  return { druid, report, warnings, rows, values: rows.map((row) => row.slice(1)) };
}
