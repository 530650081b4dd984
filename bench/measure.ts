/** The method that every section shares: interleaved rounds, every answer checked, the median reported. */
import { median } from '../src/cli/bench/timing.js';
import { faultOf } from './check.js';
import { Refusal } from './engines/processes.js';
import type { Row } from './engines/protocol.js';

export interface Attempt {
  figure: number;
  rows: Row[];
}

/** One round of a measurement. Sides are known by the names of their columns in the report. */
export interface Trial {
  runs: Record<string, () => Promise<Attempt> | Attempt>;
  /** The rows that a side is held to, given those of every side that answered. */
  expected(side: string, answers: Record<string, Row[]>): Row[];
}

type Failures = Record<string, { kind: 'refused' | 'wrong'; reason: string }>;

export interface Outcome {
  figures: Record<string, number>;
  /** Why a side has no figure. */
  failures?: Failures;
}

export interface Rounds {
  /** Rounds that are checked but not timed, which come first. */
  warmUp: number;
  timed: number;
  /** Once either kind has taken this long, it ends early: the warm-up after one round, and the timing after three. */
  enoughMillis?: number;
}

export async function measure(rounds: Rounds, trialOf: (round: number) => Trial): Promise<Outcome> {
  const failures: Failures = {};
  let round = 0;
  async function play(least: number, most: number): Promise<Record<string, number>[]> {
    const played = [];
    const deadline = performance.now() + (rounds.enoughMillis ?? Infinity);
    while (played.length < most && (played.length < least || performance.now() < deadline)) {
      played.push(await playRound(trialOf(round), round++, failures));
    }
    return played;
  }
  await play(1, rounds.warmUp);
  const timed = await play(3, rounds.timed);
  const sides = Object.keys(timed[0]).filter((side) => !(side in failures));
  const figures = Object.fromEntries(sides.map((side) => [side, median(timed.map((each) => each[side]))]));
  return { figures, failures };
}

/** The sides take turns to go first. One that fails is added to `failures`, and sits out the later rounds. */
async function playRound({ runs, expected }: Trial, round: number, failures: Failures) {
  const sides = Object.keys(runs).filter((side) => !(side in failures));
  const figures: Record<string, number> = {};
  const answers: Record<string, Row[]> = {};
  for (const turn of sides.keys()) {
    // Every other round runs backwards, so that no side always follows the same one.
    const step = Math.floor(round / 2) + turn;
    const side = (round % 2 === 0 ? sides : sides.toReversed())[step % sides.length];
    try {
      ({ figure: figures[side], rows: answers[side] } = await runs[side]());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      failures[side] = { kind: 'refused', reason: error.message };
    }
  }
  for (const [side, rows] of Object.entries(answers)) {
    const reason = faultOf(rows, expected(side, answers));
    if (reason) failures[side] = { kind: 'wrong', reason };
  }
  return figures;
}
