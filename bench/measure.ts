/** The method that every section shares: interleaved rounds, every answer checked, the median reported. */
import { checkAnswer, WrongAnswer } from './check.js';
import { Refusal } from './engines/processes.js';
import type { Answer, EngineName, Question, Row } from './engines/protocol.js';

/** What is measured, and what it is measured beside. */
type Side = 'subject' | 'peer';
type PerSide<T> = Record<Side, T>;

export type Outcome = { kind: 'timed'; millis: PerSide<number> } | { kind: 'refused' | 'wrong'; reason: string };

/** One round of a measurement. */
export interface Trial {
  question: Question;
  run: PerSide<Run>;
  /** The rows that the subject is held to, if not the peer's. */
  expected?: Row[];
}

type Run = () => Promise<Answer> | Answer;

export function besideDuckdb(run: (engine: EngineName) => ReturnType<Run>): PerSide<Run> {
  return { subject: () => run('mini-druid'), peer: () => run('duckdb') };
}

export interface Rounds {
  /** Rounds that are checked but not timed, which come first. */
  warmUp: number;
  timed: number;
}

export async function measure(rounds: Rounds, trialOf: (round: number) => Promise<Trial> | Trial): Promise<Outcome> {
  const timings: PerSide<number>[] = [];
  try {
    for (let round = 0; round < rounds.warmUp + rounds.timed; round++) {
      const trial = await trialOf(round);
      const { subject, peer } = await runBoth(trial, round);
      checkAnswer(trial.question, subject.body, trial.expected ?? peer.body);
      if (round >= rounds.warmUp) timings.push({ subject: subject.millis, peer: peer.millis });
    }
  } catch (error) {
    return failure(error);
  }
  const medianOf = (side: Side) => median(timings.map((timing) => timing[side]));
  return { kind: 'timed', millis: { subject: medianOf('subject'), peer: medianOf('peer') } };
}

/** The outcome for a failure of mini-druid. Any other error stops the run. */
export function failure(error: unknown): Outcome {
  if (error instanceof Refusal) return { kind: 'refused', reason: error.message };
  if (error instanceof WrongAnswer) return { kind: 'wrong', reason: error.message };
  throw error;
}

/** The sides take turns to go first. */
async function runBoth({ run }: Trial, round: number): Promise<PerSide<Answer>> {
  if (round % 2 === 0) return { subject: await run.subject(), peer: await run.peer() };
  return { peer: await run.peer(), subject: await run.subject() };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
