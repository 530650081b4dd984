import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { MiniDruid } from '../../src/index.js';

export const ALL_TIME = ['1000/3000'];

export const EDITS = [
  { time: '2024-03-01T01:00:00Z', page: 'Oak', added: 3 },
  { time: '2024-03-01T02:00:00Z', page: 'Elm', added: 10 },
  { time: '2024-03-02T03:00:00Z', page: 'Oak', added: 4 },
];

export const TOP_PAGES = {
  queryType: 'topN',
  dataSource: 'edits',
  intervals: ALL_TIME,
  granularity: 'all',
  dimension: 'page',
  metric: 'added',
  threshold: 2,
  aggregations: [{ type: 'doubleSum', name: 'added', fieldName: 'added' }],
};

export const TOP_PAGES_TEXT =
  '[{"timestamp":"2024-03-01T01:00:00.000Z","result":[{"added":10.0,"page":"Elm"},{"added":7.0,"page":"Oak"}]}]';
export const TOP_PAGES_RESULT = JSON.parse(TOP_PAGES_TEXT);

export const SCAN = { queryType: 'scan', dataSource: 'edits', intervals: ALL_TIME, columns: ['page', 'added'] };

export function jsonLines(rows) {
  return rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n');
}

export function taskSpec(inputSource, dataSource = 'edits') {
  return {
    type: 'index_parallel',
    spec: {
      dataSchema: {
        dataSource,
        timestampSpec: { column: 'time' },
        dimensionsSpec: { dimensions: ['page', { type: 'long', name: 'added' }] },
        granularitySpec: { segmentGranularity: 'day', rollup: false },
      },
      ioConfig: { type: 'index_parallel', inputSource, inputFormat: { type: 'json' } },
    },
  };
}

export function inlineSpec(rows = EDITS, dataSource = 'edits') {
  return taskSpec({ type: 'inline', data: jsonLines(rows) }, dataSource);
}

/** Row `n` has `added` = n, and one of ten pages with names of `nameLength` characters. */
export function manyEdits(count, nameLength = 8) {
  const start = Date.parse('2024-03-01T00:00:00Z');
  return Array.from({ length: count }, (_, n) => ({ time: start + n, page: `${n % 10}`.repeat(nameLength), added: n }));
}

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mini-druid-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An instance that is closed when the test ends. */
export async function open(options = {}, rows = undefined) {
  const druid = await MiniDruid.open(options);
  onTestFinished(() => druid.close());
  if (rows) await druid.ingest(inlineSpec(rows));
  return druid;
}
