/** Every query over HTTP, beside a real Druid, whose answers are then the right ones, or else beside the library. */
import { timeRequests } from '../../src/cli/bench/timing.js';
import { type Workload, workloadsOf } from '../cases/all.js';
import type { Asked, Case } from '../cases/case.js';
import { withoutEstimates } from '../check.js';
import { openStored, store } from '../databases.js';
import { druidWith, type Server, serverAt } from '../engines/servers.js';
import { measure, type Outcome, type Trial } from '../measure.js';
import { LARGE_ROWS, type Options } from '../options.js';
import { formatCount, type Measurement, type Report } from '../report.js';
import { attemptOf, SUBJECT, warmRounds } from '../trials.js';

const CLIENTS = 8;
/** Enough to keep every client busy. */
const LEAST_REQUESTS = 3 * CLIENTS;
const ROUNDS_FOR_A_JVM = { warmUp: 10, enoughMillis: 4000 };

type Servers = Record<string, Server>;

export async function httpSection(options: Options, report: Report): Promise<void> {
  const { rows = LARGE_ROWS, druid } = options;
  if (!druid) console.log('Druid is skipped; to include it, start one and give --druid URL');
  const workloads = await Array.fromAsync(workloadsOf(rows, options), async (workload) => {
    await store(workload.database, ['mini-druid'], options);
    const peers: Servers = druid ? { Druid: await druidWith(druid, workload.database) } : {};
    return { ...workload, peers };
  });
  if (options.prepare) return;

  const rates: Measurement[] = [];
  async function* latencies() {
    for (const workload of workloads) yield* measureWorkload(workload, workload.peers, rates, options);
  }
  const sides = { subject: SUBJECT, peers: druid ? ['Druid'] : [] };
  const variants = druid ? [] : ['Library'];
  const size = `on ${formatCount(rows)} rows`;
  await report.add({ title: `Latency over HTTP ${size}`, unit: 'ms', ...sides, variants }, latencies());
  await report.add(
    { title: `${CLIENTS} clients ${size}`, unit: 'queries a second', ...sides, isMoreBetter: true },
    rates,
  );
}

/** Yields the latencies, and then adds to `rates` that of the queries which every server answered. */
async function* measureWorkload({ database, cases }: Workload, peers: Servers, rates: Measurement[], options: Options) {
  await using engine = await openStored(database, { engine: 'mini-druid', threads: options.threads, isServer: true });
  const servers = { [SUBJECT]: serverAt(String(engine.url)), ...peers };
  // The library shares the server's process, and would warm it up for each question.
  const sides: Servers = options.druid ? servers : { ...servers, Library: (question) => engine.ask(question) };
  const rounds = options.druid ? { ...ROUNDS_FOR_A_JVM, timed: options.rounds ?? 11 } : warmRounds(options);
  const answered: Case[] = [];
  for (const each of cases) {
    const outcome = await measure(rounds, (round) => latencyTrial(each.ask(round, database.rows), sides));
    if (Object.keys(servers).every((side) => side in outcome.figures)) answered.push(each);
    yield { name: each.name, ...outcome };
  }
  if (answered.length === 0) return;
  const name = `${answered.length} queries of ${database.name}, mixed`;
  rates.push({ name, ...(await measureRate({ database, cases: answered }, servers, options)) });
}

function latencyTrial(asked: Asked, sides: Servers): Trial {
  const runs = Object.entries(sides).map(([side, ask]) => [
    side,
    async () => attemptOf('mini-druid', asked, await ask(asked)),
  ]);
  return {
    runs: Object.fromEntries(runs),
    expected(side, answers) {
      const rows = answers.Druid ?? answers.Library ?? answers[side];
      return asked.isRandom ? withoutEstimates(rows) : rows;
    },
  };
}

/** The answers were checked one at a time, so here it is enough that none is an error. */
function measureRate({ database, cases }: Workload, servers: Servers, { rounds = 1 }: Options): Promise<Outcome> {
  const passes = Math.ceil(LEAST_REQUESTS / cases.length);
  return measure({ warmUp: 0, timed: rounds }, (round) => {
    const questions = Array.from({ length: passes }, (_, pass) =>
      cases.map(({ ask }) => ask(round * passes + pass, database.rows)),
    ).flat();
    const runs = Object.entries(servers).map(([side, ask]) => {
      const requests = questions.map((question) => () => ask(question));
      const secondsTaken = async () => (await timeRequests(requests, CLIENTS)).totalMillis / 1000;
      return [side, async () => ({ figure: requests.length / (await secondsTaken()), rows: [] })];
    });
    return { runs: Object.fromEntries(runs), expected: () => [] };
  });
}
