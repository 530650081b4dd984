/** A fuzzer makes an input from a seed and has mini-druid read it. It may be refused, but only on purpose. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DruidError } from '../../../src/base/errors.js';
import { Database } from '../../../src/database/database.js';
import { Random } from '../../reference/generate/random.js';
import { readRecording } from '../../reference/recording.js';

export interface Bench {
  /** It has a table with a column of each type. */
  database: Database;
  folder: string;
}

export interface Fuzzer<Input> {
  make(random: Random): Input;
  read(bench: Bench, input: Input): unknown;
}

/** Low, so that an input which asks for much is soon done with. */
export const LIMITS = {
  maxBuckets: 10_000,
  maxResultRows: 50_000,
  maxIntermediateRows: 500_000,
  queryTimeoutMillis: 3000,
};

export async function openBench(): Promise<Bench & AsyncDisposable> {
  const database = await Database.open({ threads: 1, memoryLimit: '256MB', limits: LIMITS });
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mini-druid-fuzz-')));
  for (const task of readRecording('sql-2.txt').fixture.tasks) {
    const { outcome } = await database.submitTask(JSON.parse(task), { workingDir: folder, failOnLoss: false });
    await outcome;
  }
  const dispose = () => database.close().finally(() => rmSync(folder, { recursive: true }));
  return { database, folder, [Symbol.asyncDispose]: dispose };
}

export async function drain(pieces: AsyncIterable<unknown>): Promise<void> {
  for await (const _ of pieces);
}

export function inputOf<Input>(fuzzer: Fuzzer<Input>, seed: string, index: number): Input {
  return fuzzer.make(new Random(`${seed} ${index}`));
}

/** Throws what is a fault in mini-druid. */
export async function outcomeOf<Input>(fuzzer: Fuzzer<Input>, bench: Bench, input: Input) {
  try {
    await fuzzer.read(bench, input);
    return 'accepted';
  } catch (error) {
    if (error instanceof DruidError) return 'refused';
    throw error;
  }
}

export function showInput(input: unknown): string {
  const spelled = (_: string, value) => (value?.type === 'Buffer' ? Buffer.from(value).toString('latin1') : value);
  return typeof input === 'string' ? input : JSON.stringify(input, spelled);
}
