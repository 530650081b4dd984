/** The Overlord's supervisor API: `/druid/indexer/v1/supervisor`. Supervisors read the test kit's topics. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { DruidError, invalidInput } from '../../base/errors.js';
import { stringifyJson } from '../../base/json.js';
import type { Warn } from '../../base/warnings.js';
import { NO_BROKER, type Supervisor, type SupervisorChange, stateOf, supervisorsOf } from '../../store/supervisors.js';
import { SUPERVISOR_PATH } from '../../testing/call.js';
import { kitOf } from '../../testing/kit.js';
import type { Streams } from '../../testing/streams.js';
import { formatIso } from '../../time/iso.js';
import type { ServerContext } from '../context.js';
import {
  countParameter,
  exchangeOf,
  hasParameter,
  parameter,
  readJsonBody,
  sendJson,
  withWarnings,
} from '../exchange.js';

const DONE = { status: 'success' };

type Request = FastifyRequest<{ Params: { id: string } }>;
type Answer = (given: { streams: Streams; id: string; warn: Warn; request: Request }) => unknown;

const loadViews = () => import('../supervisor-views.js');

export function addSupervisorRoutes(app: FastifyInstance, { database, log }: ServerContext): void {
  const route = (method: 'get' | 'post', path: string, answer: Answer) =>
    app[method](SUPERVISOR_PATH + path, async (request: Request, reply) => {
      const { streams } = await kitOf(database).tools();
      const { warnings } = exchangeOf(request);
      const body = await answer({ streams, id: request.params.id, warn: warnings.warn, request });
      return sendJson(withWarnings(reply, warnings), body);
    });
  const changes = () => database.snapshot.catalog.supervisorChanges;

  app.get(SUPERVISOR_PATH, async (request, reply) => {
    const entries = supervisorsOf(database.snapshot.catalog).map((supervisor) => listEntry(supervisor, request));
    return sendJson(reply, entries);
  });
  route('post', '', async ({ streams, request, warn }) => {
    const supervisor = await streams.submit(readJsonBody(request, warn), warn);
    log(`Supervisor ${supervisor.id}: ${NO_BROKER}`);
    return { id: supervisor.id };
  });

  route('get', '/:id', ({ streams, id }) => streams.existing(id).spec);
  route('get', '/:id/health', ({ streams, id }) => streams.existing(id) && { healthy: true });
  route('get', '/:id/status', async ({ streams, id }) =>
    (await loadViews()).supervisorStatus(streams.existing(id), streams, database.clock()),
  );
  route('get', '/:id/stats', async ({ streams, id }) =>
    (await loadViews()).supervisorStats(streams.existing(id), streams),
  );
  route('get', '/history', () => {
    const groups = Map.groupBy(changes(), ({ id }) => id);
    return new Map([...groups].map(([id, ofOne]) => [id, ofOne.map(historyEntry)]));
  });
  route('get', '/:id/history', ({ id, request }) => {
    const history = changes().filter((change) => change.id === id);
    if (history.length === 0) throw new DruidError('NOT_FOUND', `No history for [${id}].`, 'notFound');
    return history.slice(0, countParameter(request, 'count')).map(historyEntry);
  });

  for (const action of ['suspend', 'resume']) {
    const suspends = action === 'suspend';
    route('post', `/:id/${action}`, async ({ streams, id, warn }) => {
      if (await streams.setSuspended(id, suspends, warn)) return streams.existing(id).spec;
      throw invalidInput('', `[${id}] is already ${suspends ? 'suspended' : 'running'}`);
    });
    route('post', `/${action}All`, async ({ streams, warn }) => {
      for (const { id } of streams.list()) await streams.setSuspended(id, suspends, warn);
      return DONE;
    });
  }
  for (const action of ['terminate', 'shutdown']) {
    route('post', `/:id/${action}`, ({ streams, id, warn }) => streams.terminate(id, warn).then(() => ({ id })));
  }
  route('post', '/terminateAll', async ({ streams, warn }) => {
    for (const { id } of streams.list()) await streams.terminate(id, warn);
    return DONE;
  });
  route('post', '/:id/reset', ({ streams, id, warn }) => streams.reset(id, undefined, warn).then(() => ({ id })));
  route('post', '/:id/resetOffsets', async ({ streams, id, warn, request }) => {
    const offsets = (await loadViews()).readOffsets(readJsonBody(request, warn), streams.existing(id), warn);
    await streams.reset(id, offsets, warn);
    return { id };
  });
}

function listEntry(supervisor: Supervisor, request: FastifyRequest): unknown {
  const { id, dataSource, source, suspended, spec } = supervisor;
  const [isFull, isForSystem] = [hasParameter(request, 'full'), hasParameter(request, 'system')];
  if (!isFull && !isForSystem && parameter(request, 'state') !== 'true') return id;
  const state = stateOf(supervisor);
  return {
    ...{ id, dataSource, state, detailedState: state, healthy: true },
    ...(isFull && { spec }),
    ...(isForSystem && { specString: stringifyJson(spec), type: 'kafka', source }),
    suspended,
  };
}

function historyEntry({ id, time, supervisor }: SupervisorChange) {
  const terminated = { type: 'NoopSupervisorSpec', id, suspended: false };
  return { spec: supervisor?.spec ?? terminated, version: formatIso(time) };
}
