/** The method that every section shares: interleaved rounds, every answer checked, the median reported. */
import { checkAnswer, WrongAnswer } from './check.js';
import { Refusal } from './engines/processes.js';
import type { Answer, EngineName, PerEngine, Question, Row } from './engines/protocol.js';

export type Outcome = { kind: 'timed'; millis: PerEngine<number> } | { kind: 'refused' | 'wrong'; reason: string };

/** One round of a measurement. */
export interface Trial {
  question: Question;
  run(engine: EngineName): Promise<Answer> | Answer;
  /** The rows that mini-druid is held to, where DuckDB's timed answer is itself an estimate. */
  expected?: Row[];
}

export interface Rounds {
  /** Rounds that are checked but not timed, which come first. */
  warmUp: number;
  timed: number;
}

export async function measure(rounds: Rounds, trialOf: (round: number) => Promise<Trial> | Trial): Promise<Outcome> {
  const timings: PerEngine<number>[] = [];
  try {
    for (let round = 0; round < rounds.warmUp + rounds.timed; round++) {
      const trial = await trialOf(round);
      const { druid, duckdb } = await runBoth(trial, round);
      checkAnswer(trial.question, druid.body, trial.expected ?? duckdb.body);
      if (round >= rounds.warmUp) timings.push({ 'mini-druid': druid.millis, duckdb: duckdb.millis });
    }
  } catch (error) {
    return failure(error);
  }
  const medianOf = (engine: EngineName) => median(timings.map((timing) => timing[engine]));
  return { kind: 'timed', millis: { 'mini-druid': medianOf('mini-druid'), duckdb: medianOf('duckdb') } };
}

/** The outcome for a failure of mini-druid. Any other error stops the run. */
export function failure(error: unknown): Outcome {
  if (error instanceof Refusal) return { kind: 'refused', reason: error.message };
  if (error instanceof WrongAnswer) return { kind: 'wrong', reason: error.message };
  throw error;
}

/** The engines take turns to go first. */
async function runBoth(trial: Trial, round: number): Promise<{ druid: Answer; duckdb: Answer }> {
  if (round % 2 === 0) return { druid: await trial.run('mini-druid'), duckdb: await trial.run('duckdb') };
  return { duckdb: await trial.run('duckdb'), druid: await trial.run('mini-druid') };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
