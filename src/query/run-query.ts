/** From a query's JSON to the pieces of its response. */

import { invalidInput, isStackOverflow, limitExceeded } from '../base/errors.js';
import { isJsonObject } from '../base/json.js';
import { parseRequest } from '../base/schema.js';
import { uniqueId } from '../base/unique-id.js';
import type { Warn } from '../base/warnings.js';
import { checkpoint } from '../engine/checkpoint.js';
import type { Environment, Execution } from '../engine/execution.js';
import { querySchema } from './query-schema.js';
import type { Renderer } from './render.js';
import type { Rows } from './shape.js';

export interface PreparedQuery {
  readonly id: string;
  readonly queryType: string;
  /** 0 means that there is none. */
  readonly timeoutMillis?: number;
  /** The response may be far larger than memory. */
  readonly isStreamed: boolean;
  /** Each piece is some elements of the response array, and at least one. */
  run<T>(environment: Environment, render: Renderer<T>): AsyncGenerator<T>;
}

const ROWS_PER_PIECE = 4096;

export function prepareQuery(input: unknown, warn: Warn): PreparedQuery {
  refuseOtherRequests(input);
  const query = parseRequest(querySchema, input, 'query', warn);
  return {
    id: query.context.queryId ?? uniqueId(),
    queryType: query.queryType,
    timeoutMillis: query.context.timeout ?? undefined,
    isStreamed: query.queryType === 'scan',
    run: (environment, render) => renderInPieces((execution) => query.run(execution), environment, render),
  };
}

function refuseOtherRequests(input: unknown): void {
  if (!isJsonObject(input) || 'queryType' in input) return;
  if ('spec' in input) throw invalidInput('', 'This is a task, not a query; use ingest, or /druid/indexer/v1/task');
  if ('query' in input) throw invalidInput('', 'This is SQL, not a native query; use sql, or /druid/v2/sql');
}

export async function* renderInPieces<T>(
  batches: (execution: Execution) => AsyncIterable<Rows>,
  environment: Environment,
  render: Renderer<T>,
): AsyncGenerator<T> {
  using scope = environment.memory.openScope();
  try {
    for await (const rows of batches({ ...environment, scope })) {
      for (const piece of inPieces(rows)) {
        await checkpoint(environment);
        yield render(piece);
      }
    }
  } catch (error) {
    // Each expression's depth is limited, but columns that are defined by one another add theirs up.
    if (!isStackOverflow(error)) throw error;
    throw limitExceeded('The query is nested too deeply; shorten its chains of virtual columns or subqueries');
  }
}

/** Each is small enough to render without holding up other work. */
export function* inPieces({ shape, from, to }: Rows): Generator<Rows> {
  for (let start = from; start < to; start += ROWS_PER_PIECE) {
    yield { shape, from: start, to: Math.min(to, start + ROWS_PER_PIECE) };
  }
}
