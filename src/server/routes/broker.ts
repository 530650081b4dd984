/** The Broker's view of datasources: `/druid/v2/datasources`. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { atField, notSupported } from '../../base/errors.js';
import { parseInterval } from '../../time/interval.js';
import type { ServerContext } from '../context.js';
import { hasParameter, parameter, sendJson } from '../exchange.js';
import { columnsOf } from '../segment-views.js';

const BASE = '/druid/v2/datasources';
/** Without an interval, Druid looks at the last week. */
const DEFAULT_HISTORY_MILLIS = 7 * 86_400_000;

type Named = { Params: { name: string } };

export function addBrokerRoutes(app: FastifyInstance, { database }: ServerContext): void {
  const columns = (request: FastifyRequest<Named>) => {
    const snapshot = database.served;
    const text = parameter(request, 'interval');
    const now = database.clock();
    const lastWeek = { start: now - DEFAULT_HISTORY_MILLIS, end: now };
    const interval = text ? atField('interval', () => parseInterval(text)) : lastWeek;
    return columnsOf(snapshot, snapshot.timeline.segments(request.params.name, [interval]));
  };

  app.get(BASE, async (_request, reply) => sendJson(reply, database.served.timeline.dataSources()));
  app.get<Named>(`${BASE}/:name`, async (request, reply) => {
    if (hasParameter(request, 'full')) throw notSupported(`${BASE}/{name}?full`);
    return sendJson(reply, columns(request));
  });
  for (const kind of ['dimensions', 'metrics'] as const) {
    app.get<Named>(`${BASE}/:name/${kind}`, async (request, reply) => sendJson(reply, columns(request)[kind]));
  }
}
