/** Lets the test kit's faults at requests and replies. Those of queries and tasks act through the exchange. */

import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { kitOf } from '../testing/kit.js';
import type { ServerContext } from './context.js';
import { exchangeOf } from './exchange.js';
import { asciiJson, ERROR_TRAILER, headerText } from './headers.js';
import { callOf, isToDruid } from './recording.js';

const CUT_OFF = 'The reply was cut off, as a fault of the test kit asked';

export function addFaulting(app: FastifyInstance, { database }: ServerContext): void {
  const kit = kitOf(database);

  app.addHook('preHandler', (request, _reply, done) => {
    const encounter = isToDruid(request) ? kit.encounter(() => callOf(request)) : undefined;
    if (!encounter) return done();
    exchangeOf(request).interceptor = encounter;
    encounter.arrive().then(() => done(), done);
  });

  app.addHook('onSend', (request, reply, payload: string | Buffer | Readable | undefined, done) => {
    // Only a request that got as far as its route can succeed.
    const encounter = reply.statusCode < 400 ? exchangeOf(request).interceptor : undefined;
    const responseContext = encounter?.responseContext();
    if (responseContext) reply.header('X-Druid-Response-Context', asciiJson(responseContext));
    const cut = payload ? encounter?.cutOff() : undefined;
    if (!payload || !cut) return done();
    const body = typeof payload === 'string' || Buffer.isBuffer(payload) ? Buffer.from(payload) : buffer(payload);
    Promise.resolve(body).then((bytes) => sendPart(reply, bytes, cut), done);
  });
}

/** As when Druid fails midway, the status is a success, and only the unfinished body and the trailers tell. */
function sendPart(reply: FastifyReply, body: Buffer, cut: { afterBytes?: number; dropConnection?: boolean }): void {
  const { raw } = reply.hijack();
  const part = body.subarray(0, Math.min(cut.afterBytes ?? body.length >> 1, body.length - 1));
  Object.assign(exchangeOf(reply.request), { error: CUT_OFF, isCutOff: true });
  for (const [name, value] of Object.entries(reply.getHeaders())) if (value !== undefined) raw.setHeader(name, value);
  raw.flushHeaders();
  if (cut.dropConnection) {
    raw.write(part, () => raw.socket?.destroySoon());
    return;
  }
  raw.write(part);
  raw.addTrailers({ 'X-Druid-Response-Complete': 'false', [ERROR_TRAILER]: headerText(CUT_OFF) });
  raw.end();
}
