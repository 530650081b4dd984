/** Sends the result of a query: whole if it is small, and otherwise as fast as the client reads. */
import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { Warnings } from '../database/database.js';
import type { ServerContext } from './context.js';
import { reportFailure } from './error-body.js';
import { JSON_TYPE, noteError, withWarnings } from './exchange.js';
import { ERROR_TRAILER, headerText } from './headers.js';

/** A reply of up to this many characters goes out in one piece. */
const LONGEST_WHOLE_REPLY = 2 ** 20;

interface Result {
  readonly text: AsyncGenerator<string, void>;
  readonly isStreamed: boolean;
  readonly warnings: Warnings;
  /** What a failure's reply must not have. */
  readonly headers?: Readonly<Record<string, string | undefined>>;
}

export async function sendResult(
  reply: FastifyReply,
  result: Result,
  log: ServerContext['log'],
): Promise<FastifyReply> {
  const { text, isStreamed, warnings, headers = {} } = result;
  // Until something is sent, a failure can still have its own status and body.
  const { start, length } = await readStart(text, isStreamed ? LONGEST_WHOLE_REPLY : Number.POSITIVE_INFINITY);
  withWarnings(reply, warnings).headers(headers).type(JSON_TYPE);
  if (length <= LONGEST_WHOLE_REPLY) return reply.send(start.join(''));
  // The stream asks for the next piece only once the client has taken the last.
  return reply.send(Readable.from(withTrailers(reply, start, text, log), { objectMode: false }));
}

export function untilClientLeaves({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  raw.once('close', () => {
    if (!raw.writableFinished) controller.abort();
  });
  return controller.signal;
}

/** Reads until the text ends or passes `mostCharacters`, and leaves the rest to be read. */
async function readStart(text: AsyncIterator<string, void>, mostCharacters: number) {
  const start: string[] = [];
  let length = 0;
  while (length <= mostCharacters) {
    const next = await text.next();
    if (next.done) break;
    start.push(next.value);
    length += next.value.length;
  }
  return { start, length };
}

/** Once the status is sent, a failure shows as it does in Druid: the text lacks its end, and trailers say why. */
async function* withTrailers(
  reply: FastifyReply,
  start: string[],
  rest: AsyncIterable<string>,
  log: ServerContext['log'],
) {
  yield* start.splice(0);
  try {
    yield* rest;
    reply.raw.addTrailers({ 'X-Druid-Response-Complete': 'true' });
  } catch (error) {
    // A client that has left is no fault, and there is nobody to tell.
    if (reply.raw.destroyed) return;
    const failure = reportFailure(error, log);
    noteError(reply, failure);
    reply.raw.addTrailers({ 'X-Druid-Response-Complete': 'false', [ERROR_TRAILER]: headerText(failure.message) });
  }
}
