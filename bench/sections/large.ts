/** The core queries on more rows than the memory limit holds, beside the same queries on a tenth of them. */
import type { Case } from '../cases/case.js';
import { CORE_CASES } from '../cases/core.js';
import { openStored, rightRows, store } from '../databases.js';
import type { Database } from '../loads.js';
import { measure, type Rounds } from '../measure.js';
import { LARGE_ROWS, type Options } from '../options.js';
import { formatCount, type Measurement, type Report } from '../report.js';
import { attemptOf, BOTH } from '../trials.js';

const COPIES = 10;
const MEMORY_LIMIT = '1GB';

const rowsIn = ({ rows, copies = 1 }: Database) => rows * copies;
const sideOf = (database: Database) => formatCount(rowsIn(database));

export async function largeSection(options: Options, report: Report): Promise<void> {
  const small: Database = { name: 'edits', rows: options.rows ?? LARGE_ROWS };
  const large = { ...small, copies: COPIES };
  const cases = CORE_CASES.filter(options.isSelected);
  const rounds = { warmUp: 1, timed: options.rounds ?? 3 };
  for (const database of [small, large]) {
    await store(database, BOTH, options);
    for (let round = 0; round < rounds.warmUp + rounds.timed; round++) {
      for (const each of cases) expectedOf(each, round, database, options);
    }
  }
  if (options.prepare) return;
  const title = `${sideOf(large)} rows under a memory limit of ${MEMORY_LIMIT}`;
  await report.add(
    { title, unit: 'ms for a million rows', subject: sideOf(large), peers: [], variants: [sideOf(small)] },
    measureCases(cases, [large, small], rounds, options),
  );
}

function expectedOf({ ask }: Case, round: number, database: Database, options: Options) {
  const { query, sql, exactSql = sql } = ask(round, database.rows);
  return rightRows(database, { query, sql: exactSql }, options);
}

async function* measureCases(
  cases: Case[],
  databases: Database[],
  rounds: Rounds,
  options: Options,
): AsyncGenerator<Measurement> {
  await using processes = new AsyncDisposableStack();
  const settings = { engine: 'mini-druid', threads: options.threads, memoryLimit: MEMORY_LIMIT } as const;
  const engines = await Array.fromAsync(databases, async (each) => processes.use(await openStored(each, settings)));
  const sides = databases.map(sideOf);
  for (const each of cases) {
    const outcome = await measure(rounds, (round) => {
      const question = each.ask(round, databases[0].rows);
      const runs = databases.map((database, index) => async () => {
        const { figure, rows } = attemptOf('mini-druid', question, await engines[index].ask(question));
        return { figure: figure / (rowsIn(database) / 1e6), rows };
      });
      return {
        runs: Object.fromEntries(sides.map((side, index) => [side, runs[index]])),
        expected: (side) => expectedOf(each, round, databases[sides.indexOf(side)], options),
      };
    });
    yield { name: each.name, ...outcome };
  }
}
