/** Loads that are larger than a batch, in time order and out of it, and one that makes thousands of segments. */
import { runJob } from '../engines/processes.js';
import type { EngineName } from '../engines/protocol.js';
import { dataPath, emptyFolder, inputFile } from '../files.js';
import { besideDuckdb, measure } from '../measure.js';
import type { Options } from '../options.js';
import { formatCount, type Measurement, type Series } from '../report.js';
import { DAYS, EDITS, SHUFFLED_EDITS, tableLoad } from '../tables.js';
import { AUDIT, loadAndAudit } from './load.js';

const TEN_YEARS = 3653;

export function scaleSection(options: Options): Series[] {
  const memory: Measurement[] = [];
  async function* peaks() {
    yield* memory;
  }
  return [
    { title: 'Loading CSV to disk at scale', measurements: measureSizes(options, memory) },
    { title: 'Peak memory of those loads', unit: 'MB', measurements: peaks() },
    { title: 'Many segments', sides: ['Daily', 'One'], measurements: measureSegments(options) },
  ];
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
    const peak: Record<EngineName, number> = { 'mini-druid': 0, duckdb: 0 };
    const run = besideDuckdb((engine) => {
      const { peakMegabytes, ...answer } = loadAndAudit(engine, load, options.threads);
      peak[engine] = Math.max(peak[engine], peakMegabytes);
      return answer;
    });
    yield { name, outcome: await measure({ warmUp: 0, timed: options.rounds ?? 1 }, () => ({ question: AUDIT, run })) };
    memory.push({ name, outcome: { kind: 'timed', millis: { subject: peak['mini-druid'], peer: peak.duckdb } } });
  }
}

async function* measureSegments(options: Options): AsyncGenerator<Measurement> {
  const name = 'A row a day for ten years';
  if (!options.isSelected({ name })) return;
  const file = await inputFile(EDITS, { rows: TEN_YEARS, days: TEN_YEARS }, 'json');
  const settings = {
    engine: 'duckdb',
    threads: options.threads,
    folder: emptyFolder(dataPath('scratch', 'duckdb')),
  } as const;
  const expected = runJob({ ...settings, load: tableLoad(EDITS, file), question: AUDIT }).body;
  const loadBy = (granularity: string) => () =>
    loadAndAudit('mini-druid', tableLoad(EDITS, file, granularity), options.threads);
  const trial = { question: AUDIT, run: { subject: loadBy('day'), peer: loadBy('all') }, expected };
  yield { name, outcome: await measure({ warmUp: 1, timed: options.rounds ?? 5 }, () => trial) };
}
