/** Writes each request to Druid's routes in the journal. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { DruidError } from '../base/errors.js';
import { abridge } from '../testing/abridge.js';
import type { Call } from '../testing/call.js';
import { plainPath, SQL_PATH } from '../testing/call.js';
import { kitOf } from '../testing/kit.js';
import type { ServerContext } from './context.js';
import { exchangeOf, jsonOf, openExchange } from './exchange.js';
import { BACKGROUND_HEADER } from './headers.js';
import { sqlTextOf } from './routes/sql.js';

/** The kit's own routes and the console's files are elsewhere. */
const DRUID_PATH = /^\/(druid|status|proxy)\b/;
/** As nginx logs it. */
const CLIENT_LEFT = { status: 499, error: 'The client left before the reply was complete' };

/** Its hook must come before those that refuse requests. */
export function addRecording(app: FastifyInstance, { database }: ServerContext): void {
  const { journal } = kitOf(database);
  app.addHook('onRequest', (request, { raw }, done) => {
    openExchange(request, database.newCaller(), database.settings.limits);
    if (!isToDruid(request)) return done();
    const end = journal.begin();
    raw.once('close', () => {
      const { warnings, interceptor, isCutOff, error = null } = exchangeOf(request);
      const call = callOf(request);
      const parameters = request.query as Record<string, unknown>;
      const result = raw.writableFinished || isCutOff ? { status: raw.statusCode, error } : CLIENT_LEFT;
      const faults = interceptor?.met ?? [];
      end({ ...call, body: abridge(call.body), parameters, ...result, warnings: warnings.raised, faults });
    });
    done();
  });
}

export function isToDruid(request: FastifyRequest): boolean {
  return DRUID_PATH.test(pathOf(request)) && !(BACKGROUND_HEADER in request.headers);
}

export function callOf(request: FastifyRequest): Call {
  return { source: 'http', method: request.method, path: pathOf(request), body: bodyOf(request) };
}

function pathOf({ url }: FastifyRequest): string {
  return plainPath(url.split('?')[0]);
}

function bodyOf(request: FastifyRequest): unknown {
  if (!Buffer.isBuffer(request.body) || request.body.length === 0) return null;
  try {
    return (pathOf(request).startsWith(SQL_PATH) && sqlTextOf(request)) || jsonOf(request);
  } catch (error) {
    if (!(error instanceof DruidError)) throw error;
    return request.body.toString();
  }
}
