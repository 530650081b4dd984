/**
 * What the data folder in `storage-format-1` holds. Every later version must open that folder as it is, so once format 1
 * is released it is never written again. `npx tsx test/reliability/storage-fixture.ts DIR` writes such a folder.
 */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { MiniDruid } from '../../src/index.js';
import { DruidClient } from '../reference/client.js';

export const FIXTURE = join(import.meta.dirname, 'storage-format-1');

const DIMENSIONS = [
  'text',
  'tags',
  ...['long', 'float', 'double', 'json'].map((type) => ({ type, name: `a_${type}` })),
  ...['huge', 'texts', 'longs', 'doubles', 'mixed'].map((name) => ({ type: 'auto', name })),
];
const METRIC_TYPES = [
  ...[
    'longSum',
    'floatMin',
    'doubleMax',
    'longFirst',
    'floatLast',
    'doubleLast',
    'stringFirst',
    'variance',
    'doubleMean',
  ],
  ...['hyperUnique', 'thetaSketch', 'HLLSketchBuild', 'quantilesDoublesSketch'],
];
const FULL_ROW =
  `"text":"Zoë 😀","tags":["b","a"],"a_long":-7,"a_float":1.5,"a_double":0.1,"a_json":{"k":[1,{"x":null}]},
  "huge":9007199254740993,"texts":["x",null],"longs":[1,2],"doubles":[0.5],"mixed":1`.replaceAll('\n', '');
/** The first two roll up. */
const KINDS = [
  `{"t":"2024-01-01T00:10Z",${FULL_ROW},"n":2}`,
  `{"t":"2024-01-01T00:20Z",${FULL_ROW},"n":6}`,
  '{"t":"2024-01-01T01:00Z","text":"","tags":"c","mixed":"one","n":10}',
];

/** Enough for the encodings that only large columns get. */
export const LARGE_ROWS = Array.from({ length: 66_000 }, (_, row) => ({
  t: '2024-01-01',
  count: 1_000_000 + (row >> 10) + (row % 2),
  price: (row >> 9) / 4,
  note: row < 40 ? { row, text: 'the same words '.repeat(120) } : null,
}));

export const RULES = [
  { type: 'loadByInterval', interval: '2024-01-01T00:00:00.000Z/2025-01-01T00:00:00.000Z' },
  { type: 'dropForever' },
];

function task(id, dataSource, rows, dimensions, { ioConfig, metricsSpec, ...granularitySpec } = {}) {
  const data = rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n');
  const dataSchema = {
    dataSource,
    timestampSpec: { column: 't' },
    dimensionsSpec: { dimensions },
    metricsSpec,
    granularitySpec: { rollup: false, ...granularitySpec },
  };
  const input = { inputSource: { type: 'inline', data }, inputFormat: { type: 'json' } };
  return { type: 'index_parallel', id, spec: { dataSchema, ioConfig: { ...input, ...ioConfig } } };
}

function trees(id, pairs, options = {}) {
  const rows = pairs.map(([day, tree]) => ({ t: `2024-01-0${day}`, tree }));
  return task(id, 'trees', rows, ['tree'], options);
}

async function write(dataDir) {
  await using druid = await MiniDruid.open({ dataDir });
  const server = new DruidClient((await druid.listen({ port: 0 })).url);
  await druid.clock.set('2025-01-01T00:00:00Z');
  const metricsSpec = METRIC_TYPES.map((type) => ({ type, name: type, fieldName: 'n' }));
  const rolledUp = {
    rollup: true,
    queryGranularity: 'hour',
    metricsSpec: [{ type: 'count', name: 'n' }, ...metricsSpec],
  };
  await druid.ingest(task('kinds', 'kinds', KINDS, DIMENSIONS, rolledUp));
  const numbers = [
    { type: 'long', name: 'count' },
    { type: 'double', name: 'price' },
  ];
  await druid.ingest(task('large', 'large', LARGE_ROWS, [...numbers, { type: 'json', name: 'note' }]));

  await druid.ingest(
    trees('plant', [
      [1, 'aspen'],
      [2, 'beech'],
      [3, 'cedar'],
    ]),
  );
  await druid.clock.advance('PT1H');
  // This leaves two unused segments, and a tombstone on the third day.
  const dropping = { ioConfig: { dropExisting: true }, intervals: ['2024-01-02/2024-01-04'] };
  await druid.ingest(trees('replace', [[2, 'birch']], dropping));
  await druid.ingest(trees('append', [[1, 'alder']], { ioConfig: { appendToExisting: true } }));
  await Promise.allSettled([druid.ingest(trees('fail', [[0, 'of no day']]))]);

  await server.json('POST', '/druid/coordinator/v1/rules/trees', RULES);
  const lookup = { version: 'v1', lookupExtractorFactory: { type: 'map', map: { aspen: 'Populus', birch: 'Betula' } } };
  await server.json('POST', '/druid/coordinator/v1/lookups/config/__default/latin', lookup);
  const ioConfig = {
    topic: 'seeds',
    inputFormat: { type: 'json' },
    consumerProperties: { 'bootstrap.servers': 'kafka' },
  };
  await druid.supervise({ type: 'kafka', spec: { dataSchema: trees('', []).spec.dataSchema, ioConfig } });

  // A restore leaves its mark in the catalog.
  await druid.snapshot();
  await druid.ingest(trees('undone', [[5, 'elder']]));
  await druid.restore();
}

if (import.meta.main) {
  const [dataDir] = process.argv.slice(2);
  if (!dataDir) throw new Error('Name a new folder to write');
  await write(dataDir);
  rmSync(join(dataDir, 'mini-druid.lock'), { recursive: true });
}
