/** Small, awkward tables: a few loads, each around a troublesome moment and with its own subset of the columns. */
import { stringifyJson } from '../../../src/base/json.js';
import type { Column, Feature } from './feature.js';
import { Random } from './random.js';
import { TABLE } from './request.js';

export interface Load {
  /** A task's `spec`, without its input. */
  spec;
  rows: object[];
}

export interface Table {
  loads: Load[];
  columns: Column[];
  times: number[];
  /** How far apart the rows of one load can be. */
  spanMillis: number;
  /** Whether two stored rows can have the same time. */
  hasTies: boolean;
}

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

/** Each is in a year of its own, so that no segment holds two of them. */
const MOMENTS = [
  '1955-06-15T12:00Z',
  '1970-01-01T00:00Z',
  '2000-02-29T00:00Z',
  '2015-03-08T10:00Z', // Los Angeles skips an hour.
  '2017-10-15T03:00Z', // São Paulo skips midnight.
  '2021-01-01T00:00Z', // The ISO week belongs to the year before.
  '2023-10-29T01:00Z', // Berlin repeats an hour.
].map(Date.parse);

const SCALES = [
  { spanMillis: 4000, segments: ['minute', 'day'], truncations: ['second'] },
  { spanMillis: 4 * HOUR, segments: ['hour', 'day'], truncations: ['fifteen_minute', 'hour'] },
  { spanMillis: 3 * DAY, segments: ['day', 'week', 'month'], truncations: ['hour', 'day'] },
  { spanMillis: 3 * DAY, segments: ['day', 'year'], truncations: ['six_hour', 'day'] },
  { spanMillis: 70 * DAY, segments: ['month', 'year'], truncations: ['day', 'month'] },
];

function makeRow(random: Random, time: number, columns: Column[]): object {
  const cells = columns.filter(() => random.chance(0.9)).map(({ name, values }) => [name, random.pick(values)]);
  return { time: random.chance() ? time : new Date(time).toISOString(), ...Object.fromEntries(cells) };
}

export function makeTable(seed: string, features: Feature[]): Table {
  const random = new Random(seed);
  const columns = features.flatMap((feature) => feature.columns ?? []);
  const { spanMillis, segments, truncations } = random.pick(SCALES);
  const granularitySpec = {
    segmentGranularity: random.pick(segments),
    queryGranularity: random.chance(0.3) ? random.pick(truncations) : 'none',
    rollup: random.chance(),
  };
  const times = new Set<number>();

  function timesAround(moment: number): number[] {
    const offsets = random.list(6, 20, () => random.integer(-spanMillis / 2, spanMillis / 2));
    const unused = [...new Set([0, -1, ...offsets])]
      .map((offset) => moment + offset)
      .filter((time) => !times.has(time));
    for (const time of unused) times.add(time);
    return unused;
  }

  function makeLoad(moment: number, index: number): Load {
    // Few dimensions make rows that roll up.
    const share = index === 0 ? 1 : random.pick([0.25, 0.8, 0.8]);
    const present = columns.filter((column, at) => at === 0 || random.chance(column.metric ? 0.9 : share));
    const dimensions = present.filter((column) => column.dimension);
    const metrics = present.filter((column) => column.metric);
    const spec = {
      dataSchema: {
        dataSource: TABLE,
        timestampSpec: { column: 'time' },
        dimensionsSpec: { dimensions: dimensions.map(({ name, dimension }) => ({ name, ...dimension })) },
        metricsSpec: metrics.map(({ name, metric }) => ({ name, ...metric })),
        granularitySpec,
      },
      ioConfig: { type: 'index_parallel', inputFormat: { type: 'json' } },
      tuningConfig: { type: 'index_parallel' },
    };
    if (random.chance(0.2)) {
      const partitionsSpec = { type: 'hashed', numShards: 2 };
      Object.assign(spec.tuningConfig, { forceGuaranteedRollup: true, partitionsSpec });
    }
    for (const feature of features) feature.refineLoad?.(random, spec, index);
    const inputColumns = columns.filter((column) => column.dimension);
    return { spec, rows: timesAround(moment).map((time) => makeRow(random, time, inputColumns)) };
  }

  const moments = random.some(MOMENTS, 1, 3);
  // A second load around the same moment replaces some of the first.
  if (random.chance(0.4)) moments.push(moments[0]);
  const loads = moments.map(makeLoad);
  return { loads, columns, times: [...times], spanMillis, hasTies: granularitySpec.queryGranularity !== 'none' };
}

export function taskText({ spec, rows }: Load): string {
  const inputSource = { type: 'inline', data: rows.map(stringifyJson).join('\n') };
  return stringifyJson({ type: 'index_parallel', spec: { ...spec, ioConfig: { ...spec.ioConfig, inputSource } } });
}
