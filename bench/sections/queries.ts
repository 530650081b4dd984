/** Queries on stored data, through the library: warm, in SQL, and just after opening. */
import { type Workload, workloadsOf } from '../cases/all.js';
import type { Asked } from '../cases/case.js';
import { openStored, rightRows, store, storedFolder } from '../databases.js';
import { runJob, type WarmEngine } from '../engines/processes.js';
import { ENGINE_TITLES, type EngineName } from '../engines/protocol.js';
import type { Database } from '../loads.js';
import { measure, type Rounds, type Trial } from '../measure.js';
import { LARGE_ROWS, type Options, SMALL_ROWS } from '../options.js';
import { formatCount, type Measurement, type Report } from '../report.js';
import { attemptOf, BOTH, besideDuckdb, DUCKDB, SUBJECT, warmRounds } from '../trials.js';

export const queriesTitle = (rows: number) => `Warm queries on ${formatCount(rows)} rows`;

type Warm = (engine: EngineName) => WarmEngine;

interface Method {
  engines: readonly EngineName[];
  rounds: Rounds;
  /** Whether the engines stay open, for `trialOf` to ask. */
  isWarm: boolean;
  trialOf(asked: Asked, database: Database, warm: Warm): Trial;
}

export async function queriesSection(options: Options, report: Report): Promise<void> {
  const { engines } = options;
  const peers = engines.slice(1).map((engine) => ENGINE_TITLES[engine]);
  const trialOf: Method['trialOf'] = (asked, database, warm) =>
    besideDuckdb(engines, asked, (engine) => warm(engine).ask(asked), rangesOf(asked, database, options));
  const method = { engines, rounds: warmRounds(options), isWarm: true, trialOf };
  for (const rows of options.rows ? [options.rows] : [SMALL_ROWS, LARGE_ROWS]) {
    const measurements = measureAll(workloadsOf(rows, options), method, options);
    await report.add({ title: queriesTitle(rows), unit: 'ms', subject: SUBJECT, peers }, measurements);
  }
}

export async function sqlSection(options: Options, report: Report): Promise<void> {
  const rows = options.rows ?? LARGE_ROWS;
  const trialOf: Method['trialOf'] = (asked, database, warm) => {
    const inSql = { ...asked, query: asked.druidSql ?? asked.query };
    const trial = besideDuckdb(BOTH, inSql, (engine) => warm(engine).ask(inSql), rangesOf(asked, database, options));
    const native = async () => attemptOf('mini-druid', asked, await warm('mini-druid').ask(asked));
    return { ...trial, runs: { ...trial.runs, Native: native } };
  };
  const workloads = workloadsOf(rows, options, ({ ask }) => ask(0, rows).druidSql !== undefined);
  await report.add(
    { title: `SQL on ${formatCount(rows)} rows`, unit: 'ms', subject: SUBJECT, peers: [DUCKDB], variants: ['Native'] },
    measureAll(workloads, { engines: BOTH, rounds: warmRounds(options), isWarm: true, trialOf }, options),
  );
}

/** Each run has a process of its own. The clock starts once the database is open. */
export async function firstSection(options: Options, report: Report): Promise<void> {
  const { rows = LARGE_ROWS, rounds = 3, threads } = options;
  const trialOf: Method['trialOf'] = (question, database) => {
    const ask = (engine: EngineName) => runJob({ engine, threads, folder: storedFolder(database, engine), question });
    return besideDuckdb(BOTH, question, ask, rangesOf(question, database, options));
  };
  const method = { engines: BOTH, rounds: { warmUp: 0, timed: rounds }, isWarm: false, trialOf };
  await report.add(
    { title: `First runs on ${formatCount(rows)} stored rows`, unit: 'ms', subject: SUBJECT, peers: [DUCKDB] },
    measureAll(workloadsOf(rows, options), method, options),
  );
}

function rangesOf({ query, exactSql }: Asked, database: Database, options: Options) {
  return exactSql ? rightRows(database, { query, sql: exactSql }, options) : undefined;
}

async function* measureAll(workloads: Workload[], method: Method, options: Options): AsyncGenerator<Measurement> {
  for (const { database } of workloads) await store(database, method.engines, options);
  if (options.prepare) return;
  for (const { database, cases } of workloads) {
    await using processes = new AsyncDisposableStack();
    const opened: WarmEngine[] = [];
    for (const engine of method.isWarm ? method.engines : []) {
      opened.push(processes.use(await openStored(database, { engine, threads: options.threads })));
    }
    const warm: Warm = (engine) => opened[method.engines.indexOf(engine)];
    for (const { name, ask } of cases) {
      const trialOf = (round: number) => method.trialOf(ask(round, database.rows), database, warm);
      yield { name, ...(await measure(method.rounds, trialOf)) };
    }
  }
}
