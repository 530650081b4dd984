/** Native queries: `/druid/v2`. */
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { asJsonText } from '../../query/render.js';
import type { ServerContext } from '../context.js';
import { reportFailure } from '../error-body.js';
import { hasParameter, JSON_TYPE, readJsonBody, withWarnings } from '../exchange.js';
import { ERROR_TRAILER, headerText } from '../headers.js';
import { arrayText } from '../json-text.js';

/** A reply of up to this many characters goes out in one piece. */
const LONGEST_WHOLE_REPLY = 2 ** 20;

export function addQueryRoutes(app: FastifyInstance, { database, log }: ServerContext): void {
  app.post('/druid/v2', async (request, reply) => {
    const warnings = database.collectWarnings();
    const input = readJsonBody(request, warnings.warn);
    const query = database.query(input, asJsonText, { warnings, signal: untilClientLeaves(reply) });
    reply.header('X-Druid-Query-Id', headerText(query.id));

    // Until something is sent, a failure can still have its own status and body.
    const text = arrayText(query.pieces, hasParameter(request, 'pretty'));
    const { start, length } = await readStart(text, query.isStreamed ? LONGEST_WHOLE_REPLY : Number.POSITIVE_INFINITY);
    withWarnings(reply, warnings).type(JSON_TYPE);
    if (length <= LONGEST_WHOLE_REPLY) return reply.send(start.join(''));
    // The stream asks for the next piece only once the client has taken the last.
    return reply.send(Readable.from(withTrailers(reply, start, text, log), { objectMode: false }));
  });

  app.delete<{ Params: { id: string } }>('/druid/v2/:id', async ({ params }, reply) => {
    database.queries.cancel(params.id);
    return reply.code(202).send();
  });
}

function untilClientLeaves({ raw }: FastifyReply): AbortSignal {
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

/** Once the status is sent, a failure shows as it does in Druid: the array stays unclosed, and trailers say why. */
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
    const { message } = reportFailure(error, log);
    reply.raw.addTrailers({ 'X-Druid-Response-Complete': 'false', [ERROR_TRAILER]: headerText(message) });
  }
}
