import { MiniDruid } from '../../src/index.js';

/** Each row gets its position as `id`, and as the day after 2024-01-01 for its time. */
export function specFor(dataSource, rows, dimensions) {
  const lines = rows.map((row, id) => JSON.stringify({ t: Date.UTC(2024, 0, 1 + id), id, ...row }));
  return {
    type: 'index_parallel',
    spec: {
      dataSchema: {
        dataSource,
        timestampSpec: { column: 't', format: 'millis' },
        dimensionsSpec: { dimensions: [{ type: 'long', name: 'id' }, ...dimensions] },
        granularitySpec: { segmentGranularity: 'all', rollup: false },
      },
      ioConfig: {
        type: 'index_parallel',
        inputSource: { type: 'inline', data: lines.join('\n') },
        inputFormat: { type: 'json' },
      },
    },
  } as const;
}

export async function openWith(rows, dimensions) {
  const druid = await MiniDruid.open();
  await druid.ingest(specFor('rows', rows, dimensions));
  return druid;
}

export const ALWAYS = ['1000/3000'];

/** The positions of the rows that pass. */
export async function idsWhere(druid, filter, dataSource: unknown = 'rows') {
  const batches = await druid.query({ queryType: 'scan', dataSource, intervals: ALWAYS, columns: ['id'], filter });
  return batches.flatMap(({ events }) => events.map(({ id }) => id));
}

/** The keys of the groups, in Druid's order. */
export async function groupsOf(druid, dimension, dataSource: unknown = 'rows') {
  const query = { queryType: 'groupBy', dataSource, intervals: ALWAYS, granularity: 'all', dimensions: [dimension] };
  return (await druid.query(query)).map(({ event }) => Object.values(event)[0] ?? null);
}

/** A table that is not stored, so no shortcut over a dictionary applies to it. */
export function inlineTexts(texts) {
  const rows = texts.map((text, id) => [id, text]);
  return { type: 'inline', columnNames: ['id', 'text'], columnTypes: ['LONG', 'STRING'], rows };
}

export const DIMENSIONS = [
  'text',
  'tags',
  'date',
  { type: 'long', name: 'long' },
  { type: 'float', name: 'float' },
  { type: 'double', name: 'double' },
  ...['longs', 'words', 'mixed', 'nested'].map((name) => ({ type: 'auto', name })),
];

// biome-ignore format: a table
export const ROWS = [
  { text: 'Apple', tags: ['a', 'b'], date: '12/31/2023', long: 1, float: 0.1, double: 0.1, longs: [1, 2], words: ['a', '10'], mixed: 'x', nested: { a: 1, b: [2] } },
  { text: '10', tags: ['b', 'cd'], date: '2/30/2024', long: 10, float: 10, double: 10, longs: [2], words: ['9'], mixed: 10, nested: { a: 2 } },
  { text: '9.0', tags: 'Apple', date: 'soon', long: -3, float: -2.5, double: -2.5, longs: [], words: [null], mixed: 2.5 },
  { text: '', tags: null, long: 0, float: 0, double: 0, longs: [null, 3], words: [], mixed: '10' },
  {},
  { text: '50% off_ς', tags: ['50% off_ς', 'a'], date: '07/04/1999', long: 9, float: 9, double: 9, longs: [1, 2, 3], words: ['b'], mixed: 9 },
];
