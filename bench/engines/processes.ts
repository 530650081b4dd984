/** Starts the engines, each in a process of its own. */
import { type ChildProcess, execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Answer, EngineName, Job, JobResult, Question, Reply, Settings } from './protocol.js';

/** An engine raised an error. That is one line of the report, unless it is DuckDB, which the others are held to. */
export class Refusal extends Error {}

// Extra certificates add about 35 ms to the start of any Node process, and NODE_OPTIONS may preload code.
export const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

function unwrap<T>(engine: EngineName, reply: Reply<T>): T {
  if ('value' in reply) return reply.value;
  throw engine === 'duckdb' ? new Error(`DuckDB failed: ${reply.error}`) : new Refusal(reply.error);
}

/** Runs a job in a fresh process. `processMillis` is that process's whole life. */
export function runJob(job: Job): JobResult & { processMillis: number } {
  const args = [join(import.meta.dirname, 'run-job.mjs'), JSON.stringify({ ...job, isReadOnly: !job.load })];
  const start = performance.now();
  const output = execFileSync(process.execPath, args, { env, encoding: 'utf8', maxBuffer: Infinity });
  const processMillis = performance.now() - start;
  return { ...unwrap<JobResult>(job.engine, JSON.parse(output)), processMillis };
}

/** An engine that stays open, and warm, between questions. */
export class WarmEngine {
  /** Where it listens, if it is a server. */
  url?: string;
  readonly #name: EngineName;
  readonly #child: ChildProcess;
  readonly #exited = new AbortController();

  private constructor(settings: Settings) {
    const script = join(import.meta.dirname, 'answer-questions.mjs');
    this.#name = settings.engine;
    this.#child = fork(script, [JSON.stringify({ ...settings, isReadOnly: true })], { env, execArgv: [] });
    this.#child.once('exit', (code, signal) => this.#exited.abort(`${this.#name} exited with ${signal ?? code}`));
  }

  static async start(settings: Settings): Promise<WarmEngine> {
    const engine = new WarmEngine(settings);
    engine.url = (await engine.#nextMessage<{ url?: string }>()).url;
    return engine;
  }

  async ask(question: Question): Promise<Answer> {
    if (this.#child.connected) this.#child.send(question);
    const reply = await this.#nextMessage<Reply<Answer>>().catch((error) => ({ error: String(error.cause ?? error) }));
    return unwrap(this.#name, reply);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#exited.signal.aborted) return;
    this.#child.disconnect();
    await once(this.#child, 'exit');
  }

  async #nextMessage<T>(): Promise<T> {
    const [message] = await once(this.#child, 'message', { signal: this.#exited.signal });
    return message;
  }
}
