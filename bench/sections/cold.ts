/** Whole processes, from start to exit, with their files in the page cache. */
import { TOP_CHANNELS } from '../cases/core.js';
import { tutorial } from '../cases/tutorial.js';
import { store, storedFolder } from '../databases.js';
import { runJob } from '../engines/processes.js';
import type { EngineName, Load, Question } from '../engines/protocol.js';
import { inputFile, scratchFolder } from '../files.js';
import { measure } from '../measure.js';
import { LARGE_ROWS, type Options } from '../options.js';
import { formatCount, type Measurement, type Report } from '../report.js';
import { EDITS, tableLoad } from '../tables.js';
import { BOTH, besideDuckdb, DUCKDB, SUBJECT } from '../trials.js';

/** As many as Druid's tutorial file has. */
const TUTORIAL_ROWS = 39_244;
/** The size of a unit test's fixture. */
const FIXTURE_ROWS = 1000;

/** What each process does. */
interface Script {
  load?: Load;
  question: Question;
  folder?(engine: EngineName): string;
}

export async function coldSection(options: Options, report: Report): Promise<void> {
  await report.add(
    { title: 'Whole processes', unit: 'ms', subject: SUBJECT, peers: [DUCKDB] },
    measureScripts(options),
  );
}

async function* measureScripts(options: Options): AsyncGenerator<Measurement> {
  const input = options.wikiticker ? 'wikiticker' : `${formatCount(TUTORIAL_ROWS)} rows`;
  const storedRows = options.rows ?? LARGE_ROWS;
  const scripts: { name: string; prepare(): Promise<Script> }[] = [
    {
      name: `Load ${formatCount(FIXTURE_ROWS)} rows in memory, then a topN`,
      async prepare() {
        const file = await inputFile(EDITS, { rows: FIXTURE_ROWS, days: 1 }, 'json');
        return { load: tableLoad(EDITS, file), question: TOP_CHANNELS };
      },
    },
    {
      name: `Load ${input} to disk, then a topN`,
      async prepare() {
        return { ...(await tutorialScript(options)), folder: scratchFolder };
      },
    },
    { name: `Load ${input} in memory, then a topN`, prepare: () => tutorialScript(options) },
    {
      name: `Open ${formatCount(storedRows)} stored rows, then a topN`,
      async prepare() {
        const database = { name: 'edits', rows: storedRows } as const;
        await store(database, BOTH, options);
        return { question: TOP_CHANNELS, folder: (engine) => storedFolder(database, engine) };
      },
    },
  ];
  for (const { name, prepare } of scripts.filter(options.isSelected)) {
    const script = await prepare();
    if (!options.prepare) yield { name, ...(await measureScript(script, options)) };
  }
}

async function tutorialScript({ wikiticker }: Options): Promise<Script> {
  if (wikiticker) return tutorial(wikiticker, '2015-09-12/2015-09-13');
  return tutorial(await inputFile(EDITS, { rows: TUTORIAL_ROWS, days: 1 }, 'json.gz'), '2025-01-01/2025-01-02');
}

function measureScript({ load, question, folder }: Script, { rounds, threads }: Options) {
  const trial = besideDuckdb(BOTH, question, (engine) => {
    const { processMillis, body } = runJob({ engine, threads, folder: folder?.(engine), load, question });
    return { millis: processMillis, body };
  });
  return measure({ warmUp: 1, timed: rounds ?? 11 }, () => trial);
}
