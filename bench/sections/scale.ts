/** Loads that are larger than a batch, in time order and out of it, and one that makes thousands of segments. */
import { ENGINE_TITLES } from '../engines/protocol.js';
import { inputFile } from '../files.js';
import { measure } from '../measure.js';
import type { Options } from '../options.js';
import { formatCount, type Measurement, type Report } from '../report.js';
import { DAYS, EDITS, SHUFFLED_EDITS, tableLoad } from '../tables.js';
import { attemptOf, BOTH, besideDuckdb, DUCKDB, SUBJECT } from '../trials.js';
import { AUDIT, loadAndAudit } from './load.js';

const TEN_YEARS = 3653;

export async function scaleSection(options: Options, report: Report): Promise<void> {
  const memory: Measurement[] = [];
  const sides = { subject: SUBJECT, peers: [DUCKDB] };
  await report.add({ title: 'Loading CSV to disk at scale', unit: 'ms', ...sides }, measureSizes(options, memory));
  await report.add({ title: 'Peak memory of those loads', unit: 'MB', ...sides }, memory);
  const granularities = { subject: 'Daily', peers: [], variants: ['One'] };
  await report.add({ title: 'Many segments', unit: 'ms', ...granularities }, measureSegments(options));
}

/** Adds the peak memory of each measurement to `memory`. */
async function* measureSizes(options: Options, memory: Measurement[]): AsyncGenerator<Measurement> {
  const smaller = options.rows ?? 2_000_000;
  const inputs = [EDITS, SHUFFLED_EDITS].flatMap((table) =>
    [smaller, smaller * 10].map((rows) => {
      return { name: `${formatCount(rows)} rows, ${table === EDITS ? 'ordered' : 'shuffled'}`, table, rows };
    }),
  );
  for (const { name, table, rows } of inputs.filter(options.isSelected)) {
    const load = tableLoad(EDITS, await inputFile(table, { rows, days: DAYS }, 'csv'));
    if (options.prepare) continue;
    const peaks = { [SUBJECT]: 0, [DUCKDB]: 0 };
    const trial = besideDuckdb(BOTH, AUDIT, (engine) => {
      const { peakMegabytes, ...answer } = loadAndAudit(engine, load, options.threads);
      peaks[ENGINE_TITLES[engine]] = Math.max(peaks[ENGINE_TITLES[engine]], peakMegabytes);
      return answer;
    });
    const outcome = await measure({ warmUp: 0, timed: options.rounds ?? 1 }, () => trial);
    if (SUBJECT in outcome.figures) memory.push({ name, figures: peaks });
    yield { name, ...outcome };
  }
}

async function* measureSegments({ isSelected, prepare, threads, rounds }: Options): AsyncGenerator<Measurement> {
  const name = 'A row a day for ten years';
  if (prepare || !isSelected({ name })) return;
  const file = await inputFile(EDITS, { rows: TEN_YEARS, days: TEN_YEARS }, 'json');
  const { body } = loadAndAudit('duckdb', tableLoad(EDITS, file), threads);
  const loadBy = (granularity: string) => () =>
    attemptOf('mini-druid', AUDIT, loadAndAudit('mini-druid', tableLoad(EDITS, file, granularity), threads));
  const trial = { runs: { Daily: loadBy('day'), One: loadBy('all') }, expected: () => body };
  yield { name, ...(await measure({ warmUp: 1, timed: rounds ?? 5 }, () => trial)) };
}
