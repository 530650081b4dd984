/**
 * The test kit's forks: `/mini-druid/v1/forks`. Each has a port of its own, which suits any client, and also a path on
 * this server, for when only this port is reachable, as in a container.
 */
import type { FastifyInstance } from 'fastify';
import { DruidError } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import type { Database } from '../../database/database.js';
import type { RunningServer, ServerContext } from '../context.js';
import { addControl, fieldsOf, KIT_PATH } from './kit.js';

export const BELOW_FORK_PATH = `${KIT_PATH}/forks/:name/*`;
const FORK_PREFIX = /^.*?\/forks\/+[^/]+/;

interface ServedFork extends RunningServer {
  readonly database: Database;
}

export function addForkRoutes(app: FastifyInstance, context: ServerContext): void {
  const forks = new Map<string, ServedFork>();
  const existing = (id: string) => {
    const fork = forks.get(id);
    if (!fork) throw new DruidError('NOT_FOUND', `There is no fork ${show(id)}; it may have been closed`, 'notFound');
    return fork;
  };
  const describe = (id: string) => ({ id, url: existing(id).server.url, path: `${KIT_PATH}/forks/${id}` });

  addControl(app, context, 'GET', '/forks', () => [...forks.keys()].map(describe));
  addControl(app, context, 'POST', '/forks', async ({ snapshots }, request) => {
    const database = await snapshots.fork(fieldsOf(request, ['snapshot']).snapshot);
    const id = crypto.randomUUID();
    const serving = context.serveFork(database);
    database.lifetime.onClose(async () => {
      const { server } = await serving;
      forks.delete(id);
      await server.close();
    });
    try {
      forks.set(id, { ...(await serving), database });
    } catch (error) {
      await database.close();
      throw error;
    }
    return describe(id);
  });
  addControl(app, context, 'DELETE', '/forks/:name', (_tools, { params }) => existing(params.name).database.close());

  // The fork takes the request before its body is read, and checks its credentials as it does on its own port.
  app.all<{ Params: { name: string } }>(
    BELOW_FORK_PATH,
    {
      async onRequest({ params, raw }, reply) {
        const { handle } = existing(params.name);
        raw.url = raw.url?.replace(FORK_PREFIX, '');
        handle(raw, reply.hijack().raw);
      },
    },
    () => {},
  );
  app.addHook('onClose', () => Promise.all([...forks.values()].map(({ database }) => database.close())));
}
