/** The test kit: `/mini-druid/v1`. */
import type { FastifyInstance } from 'fastify';
import { kitOf } from '../../testing/kit.js';
import type { ServerContext } from '../context.js';
import { sendJson } from '../exchange.js';

const BASE = '/mini-druid/v1';

export function addKitRoutes(app: FastifyInstance, { database }: ServerContext): void {
  const kit = kitOf(database);

  app.get(`${BASE}/journal`, async ({ query }, reply) => {
    const { pretty: _, ...filter } = query as Record<string, unknown>;
    return sendJson(reply, await kit.readJournal(filter));
  });
  app.delete(`${BASE}/journal`, async (_request, reply) => {
    kit.journal.clear();
    return reply.code(204).send();
  });
}
