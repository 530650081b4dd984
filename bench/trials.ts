/** Rounds in which embedded engines answer one question, and DuckDB says what is right. */
import { rowsOfBody, withoutEstimates } from './check.js';
import { type Answer, ENGINE_TITLES, type EngineName, type Question, type Row } from './engines/protocol.js';
import type { Attempt, Rounds, Trial } from './measure.js';
import type { Options } from './options.js';

export const SUBJECT = ENGINE_TITLES['mini-druid'];
export const DUCKDB = ENGINE_TITLES.duckdb;
export const BOTH: EngineName[] = ['mini-druid', 'duckdb'];

export function warmRounds({ rounds }: Options): Rounds {
  return { warmUp: Math.min(3, rounds ?? 3), timed: rounds ?? 11, enoughMillis: rounds ? undefined : 1500 };
}

export function attemptOf(engine: EngineName, question: Question, { millis, body }: Answer): Attempt {
  return { figure: millis, rows: engine === 'mini-druid' ? rowsOfBody(question, body) : body };
}

/** `exact` has the ranges for mini-druid's estimates. The peers' own estimates are taken on trust. */
export function besideDuckdb(
  engines: readonly EngineName[],
  question: Question,
  ask: (engine: EngineName) => Promise<Answer> | Answer,
  exact?: Row[],
): Trial {
  const able = engines.filter((engine) => !(engine === 'chdb' || engine === 'polars') || question[engine] !== null);
  const runs = able.map((engine) => [
    ENGINE_TITLES[engine],
    async () => attemptOf(engine, question, await ask(engine)),
  ]);
  return {
    runs: Object.fromEntries(runs),
    expected(side, answers) {
      if (!exact) return answers[DUCKDB];
      return side === SUBJECT ? exact : withoutEstimates(exact);
    },
  };
}
