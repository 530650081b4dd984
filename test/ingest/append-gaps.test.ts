import { expect, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';

function task(times: string[], segmentGranularity: string, appendToExisting: boolean) {
  const data = times.map((time) => JSON.stringify({ time: `2020-01-01T${time}:00Z` })).join('\n');
  const dataSchema = {
    dataSource: 'gaps',
    timestampSpec: { column: 'time', format: 'iso' },
    dimensionsSpec: { dimensions: ['page'] },
    granularitySpec: { segmentGranularity, queryGranularity: 'none', rollup: false },
  };
  const source = { inputSource: { type: 'inline', data }, inputFormat: { type: 'json' } };
  const ioConfig = { type: 'index_parallel', ...source, appendToExisting };
  return { type: 'index_parallel', spec: { dataSchema, ioConfig } };
}

// Buckets of six and eight hours straddle each other, and so do those of ten and fifteen minutes.
test.each([
  ['hour', '18:30', 'day', ['09:00', '17:00']],
  ['minute', '00:20', 'hour', ['00:05', '00:16']],
  ['hour', '00:30', 'eight_hour', ['07:00', '13:00']],
])('an append beside one %s makes segments that do not overlap', async (first, time, granularity, times) => {
  await using druid = await MiniDruid.open();
  await druid.ingest(task([time], first, false));
  await druid.ingest(task(times, granularity, true));
  const segments = await druid.sql('SELECT "start", "end" FROM sys.segments ORDER BY 1');
  expect(segments).toHaveLength(3);
  expect(segments.filter(({ start }, index) => index > 0 && start < segments[index - 1].end)).toEqual([]);
  expect(await druid.sql('SELECT COUNT(*) AS n FROM gaps')).toEqual([{ n: 3 }]);
});
