import { jsonLines, open } from '../database/support.js';

/** Three daily segments: two that touch, and one 18 days later. */
export const VISITS = [
  { t: '2024-01-01T01', page: 'x', tags: ['p', 'p', 'q'], n: 1, user: 'é😀' },
  { t: '2024-01-01T02', page: '', tags: [], n: null, user: 'b' },
  { t: '2024-01-02T02', page: 'X', tags: 'p', n: 3 },
  { t: '2024-01-20T02', page: null, tags: ['r', null], n: 3, user: 'c' },
];

export function visitsSpec(rows, schema = {}, tuningConfig = undefined) {
  return {
    type: 'index_parallel',
    spec: {
      dataSchema: {
        dataSource: 'visits',
        timestampSpec: { column: 't' },
        dimensionsSpec: { dimensions: ['page', 'tags', { type: 'long', name: 'n' }, 'user'] },
        metricsSpec: [{ type: 'doubleSum', name: 'total', fieldName: 'n' }],
        granularitySpec: { segmentGranularity: 'day', rollup: false },
        ...schema,
      },
      ioConfig: {
        type: 'index_parallel',
        inputSource: { type: 'inline', data: jsonLines(rows) },
        inputFormat: { type: 'json' },
      },
      tuningConfig,
    },
  };
}

export async function openVisits(options = {}) {
  const druid = await open(options);
  await druid.ingest(visitsSpec(VISITS));
  return druid;
}
