/** Native queries: `/druid/v2`. */
import type { FastifyInstance } from 'fastify';
import { asJsonText } from '../../query/render.js';
import type { ServerContext } from '../context.js';
import { exchangeOf, hasParameter, readJsonBody, sendJson } from '../exchange.js';
import { headerText } from '../headers.js';
import { arrayText } from '../json-text.js';
import { sendResult, untilClientLeaves } from '../send-result.js';
import { readSqlBody } from './sql.js';

export function addQueryRoutes(app: FastifyInstance, { database, log }: ServerContext): void {
  app.post('/druid/v2', async (request, reply) => {
    const { warnings, interceptor } = exchangeOf(request);
    const input = readJsonBody(request, warnings.warn);
    const query = database.query(input, asJsonText, { warnings, interceptor, signal: untilClientLeaves(reply) });
    reply.header('X-Druid-Query-Id', headerText(query.id));
    const text = arrayText(query.pieces, hasParameter(request, 'pretty'));
    return sendResult(reply, { text, isStreamed: query.isStreamed, warnings }, log);
  });

  app.post('/mini-druid/v1/explain', async (request, reply) => {
    const signal = untilClientLeaves(reply);
    const { explainNative } = await import('../../database/explain-native.js');
    const input = readJsonBody(request, exchangeOf(request).warnings.warn);
    return sendJson(reply, await explainNative(database, input, signal));
  });

  app.post('/mini-druid/v1/profile', async (request, reply) => {
    const signal = untilClientLeaves(reply);
    const { profileBody } = await import('../../database/query-profile.js');
    const { warnings } = exchangeOf(request);
    return sendJson(reply, await profileBody(database, readSqlBody(request, warnings.warn), { warnings, signal }));
  });

  app.delete<{ Params: { id: string } }>('/druid/v2/:id', async ({ params }, reply) => {
    database.queries.cancel(params.id);
    return reply.code(202).send();
  });
}
