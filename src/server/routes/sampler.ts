/** The Overlord's sampler, which shows what a spec would make of the first rows of its input. */
import type { FastifyInstance } from 'fastify';
import type { ServerContext } from '../context.js';
import { readJsonBody, sendJson, withWarnings } from '../exchange.js';

export function addSamplerRoutes(app: FastifyInstance, context: ServerContext): void {
  const { database, workingDir, inputRoots, inputHosts } = context;
  app.post('/druid/indexer/v1/sampler', async (request, reply) => {
    const warnings = database.collectWarnings();
    const spec = readJsonBody(request, warnings.warn);
    const sampled = await database.sample(spec, { warnings, workingDir, inputRoots, inputHosts });
    return sendJson(withWarnings(reply, warnings), sampled);
  });
}
