/** A table large enough for several lanes, and the instances that have to agree on it. */
import { MiniDruid } from '../../src/index.js';

export const DAY = 86_400_000;
const START = Date.UTC(2024, 2, 1);
const ROW_COUNT = 240_000;
const DAYS = 6;

function randomNumbers(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

const random = randomNumbers(7);
const skewed = (count) => Math.floor(random() ** 3 * count);
const orNull = (value) => (random() < 0.1 ? null : value);

/** In order of time, with no two rows at the same time. */
export const EDITS = Array.from({ length: ROW_COUNT }, (_, row) => ({
  time: START + row * ((DAYS * DAY) / ROW_COUNT),
  channel: orNull(`#${'aéｚ𠊎'.at(skewed(3))}${skewed(9)}`),
  page: `Page ${skewed(40_000)}`,
  user: `user${skewed(20_000)}`,
  added: orNull(skewed(5000) - 100),
  id: (skewed(30_000) - 15_000) * 2 ** 37,
  price: orNull(skewed(4000) / 4),
  tags: [...new Set(Array.from({ length: 1 + skewed(4) }, () => `t${skewed(12)}`))],
  sizes: Array.from({ length: skewed(4) }, () => skewed(20)),
  parcel: { grams: skewed(900), carrier: `c${skewed(5)}` },
}));

function specOf(rows) {
  const dimensions = [
    'channel',
    'page',
    'user',
    'tags',
    { type: 'long', name: 'added' },
    { type: 'long', name: 'id' },
    { type: 'double', name: 'price' },
    { type: 'auto', name: 'sizes' },
    { type: 'json', name: 'parcel' },
  ];
  const data = rows.map((row) => JSON.stringify(row)).join('\n');
  return {
    type: 'index_parallel',
    spec: {
      dataSchema: {
        dataSource: 'edits',
        timestampSpec: { column: 'time', format: 'millis' },
        dimensionsSpec: { dimensions },
        granularitySpec: { segmentGranularity: 'day', rollup: false },
      },
      ioConfig: { inputSource: { type: 'inline', data }, inputFormat: { type: 'json' } },
    },
  };
}

/** Loading the days in turns makes several files, whose dictionaries differ and whose segments interleave. */
export async function openWithEdits({ loads, ...options }) {
  const druid = await MiniDruid.open(options);
  for (let load = 0; load < loads; load++) {
    await druid.ingest(specOf(EDITS.filter(({ time }) => Math.floor(time / DAY) % loads === load)));
  }
  return druid;
}
