/** JDBC, through Avatica's JSON protocol: `/druid/v2/sql/avatica`. */
import type { FastifyInstance } from 'fastify';
import type { AvaticaService } from '../avatica/service.js';
import type { ServerContext } from '../context.js';
import { exchangeOf, noteError, sendJson } from '../exchange.js';
import type { Guard } from '../guard.js';

export const AVATICA_PATH = '/druid/v2/sql/avatica';

export function addAvaticaRoutes(app: FastifyInstance, context: ServerContext, guard: Guard): void {
  let service: Promise<AvaticaService> | undefined;

  app.post<{ Body?: Buffer }>(AVATICA_PATH, async (request, reply) => {
    const { body = Buffer.alloc(0), headers } = request;
    service ??= import('../avatica/service.js').then(({ AvaticaService }) => new AvaticaService(context, guard));
    const { response, failure } = await (await service).answer(body, headers, exchangeOf(request).interceptor);
    if (failure) noteError(reply, failure);
    // The driver reads the body of no other failure than a 500.
    return sendJson(reply.code(failure ? 500 : 200), response);
  });
  app.addHook('onClose', async () => (await service)?.close());
}
