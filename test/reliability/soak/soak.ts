/** Many clients ask one server on loopback while its data is loaded and compacted, and work is cancelled. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../reference/generate/random.js';
import { heavyStatements, heavyTasks } from './heavy.js';
import { nextChange, QUESTIONS, type Row } from './ledger.js';

export interface SoakOptions {
  seconds: number;
  clients: number;
  heavyRows: number;
  seed: string;
}

interface Version {
  rows: Row[];
  /** A task's outcome is known only some time after queries may see it. */
  isCommitted: Promise<boolean>;
  answers: Map<object, string>;
  next?: Version;
}

const TASK_PATH = '/druid/indexer/v1/task';
const SQL_PATH = '/druid/v2/sql';
const MEMORY_SAMPLES = 120;
const canonical = (rows: unknown[][]) => rows.map(String).sort().join(' ');

export async function soak(options: SoakOptions) {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'mini-druid-soak-'));
  const args = [join(folder.path, 'data'), folder.path];
  const server = fork(join(import.meta.dirname, 'server.ts'), args, { execArgv: ['--import=tsx'] });
  const exit = once(server, 'exit');
  const hear = async () => {
    const [message] = await Promise.race([once(server, 'message'), exit]);
    if (!server.connected) throw new Error('The server has stopped');
    return message;
  };
  try {
    const run = new Soak((await hear()).url, options);
    for (const task of heavyTasks(folder.path, options.heavyRows)) await run.runTask(task);
    return await run.run(() => server.send('measure') && hear());
  } finally {
    if (server.connected) server.disconnect();
    await exit;
  }
}

class Soak {
  private readonly random: Random;
  private readonly counts: Record<string, number> = {};
  private readonly faults: string[] = [];
  private latest: Version = { rows: [], isCommitted: Promise.resolve(true), answers: new Map() };
  private loads = 0;

  constructor(
    private readonly url: string,
    private readonly options: SoakOptions,
  ) {
    this.random = new Random(options.seed);
  }

  async run(measure: () => Promise<{ rss: number; heapUsed: number; longestStall: number }>) {
    const { seconds, clients, heavyRows } = this.options;
    await this.change();
    await measure();
    const end = performance.now() + seconds * 1000;
    const repeat = async (step: (round: number) => Promise<unknown>, pauseMillis = 0) => {
      for (let round = 0; round === 0 || performance.now() < end; round++) {
        await step(round).catch((error) => this.faults.push(`${error.message} ${error.cause ?? ''}`));
        await sleep(pauseMillis);
      }
    };
    const samples = [];
    const healthMillis: number[] = [];
    const probe = async () => {
      const started = performance.now();
      await this.send('GET', '/status/health');
      healthMillis.push(performance.now() - started);
    };
    const statements = Object.entries(heavyStatements(heavyRows));
    await Promise.all([
      ...Array.from({ length: clients }, () => repeat(() => this.ask())),
      repeat(() => this.change()),
      repeat((round) => this.askHeavy(...statements[round % statements.length])),
      repeat(probe, 20),
      repeat(async () => samples.push(await measure()), (seconds * 1000) / MEMORY_SAMPLES),
    ]);
    return { counts: this.counts, faults: this.faults, samples, healthMillis };
  }

  /** Tells whether the task succeeded. Only one that is shut down may fail. */
  async runTask(task: object, shutsDown = false): Promise<boolean> {
    const path = `${TASK_PATH}/${encodeURIComponent((await this.send('POST', TASK_PATH, task)).task)}`;
    if (shutsDown) await this.send('POST', `${path}/shutdown`);
    for (; ; await sleep(10)) {
      const { status, errorMsg } = (await this.send('GET', `${path}/status`)).status;
      if (status === 'FAILED' && !shutsDown) throw new Error(errorMsg);
      if (status !== 'RUNNING') return status === 'SUCCESS';
    }
  }

  private async change(): Promise<void> {
    const { kind, task, rows } = nextChange(this.random, this.latest.rows, ++this.loads);
    const shutsDown = this.latest.rows.length > 0 && this.random.chance(0.25);
    const version = { rows, isCommitted: this.runTask(task, shutsDown), answers: new Map() };
    this.latest.next = version;
    if (await version.isCommitted) this.latest = version;
    this.count(this.latest === version ? kind : 'tasks shut down');
  }

  /** The answer must be that of the version that was acknowledged before the question, or of a later commit. */
  private async ask(): Promise<void> {
    const question = this.random.pick(QUESTIONS);
    const { body, read, expected } = question;
    const first = this.latest;
    const answer = canonical(read(await this.send('POST', 'query' in body ? SQL_PATH : '/druid/v2', body)));
    for (let version: Version | undefined = first; version; version = version.next) {
      const { rows, answers, isCommitted } = version;
      const matches = answers.getOrInsertComputed(question, () => canonical(expected(rows))) === answer;
      if (matches && (await isCommitted)) return this.count('answers');
    }
    throw new Error(`No version answers ${JSON.stringify(body)} with ${answer.slice(0, 200)}`);
  }

  private async askHeavy(name: string, [query, expected]: [string, number]): Promise<void> {
    const sqlQueryId = crypto.randomUUID();
    const cancels = this.random.chance(0.3);
    const asked = this.send('POST', SQL_PATH, { query, resultFormat: 'array', context: { sqlQueryId } });
    const cancel = () => fetch(`${this.url}${SQL_PATH}/${sqlQueryId}`, { method: 'DELETE' });
    const [outcome] = await Promise.allSettled([asked, cancels && sleep(this.random.integer(1, 100)).then(cancel)]);
    if (cancels && outcome.reason?.message.includes('Query cancelled')) return this.count('queries cancelled');
    const answer = String(await asked);
    if (answer !== String(expected)) throw new Error(`${query} answers ${answer}, and not ${expected}`);
    this.count(`heavy ${name}`);
  }

  private async send(method: string, path: string, body?: object) {
    const headers = { 'content-type': 'application/json', 'accept-encoding': 'identity' };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  private count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }
}
