/** Marks segments used and unused. The Coordinator and the Overlord have the same routes for it. */
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { DruidError, invalidInput } from '../../base/errors.js';
import { object, parseRequest, show, text } from '../../base/schema.js';
import { type Catalog, idsOf, isUsed, type SegmentEntry } from '../../store/catalog.js';
import { markUnused, markUsed, restorableEntries, type SegmentSelector, selectEntries } from '../../store/usage.js';
import { formatInterval } from '../../time/interval.js';
import { intervalSchema } from '../../time/schema.js';
import type { ServerContext } from '../context.js';
import { intervalParameter, parameter, readJsonBody, sendJson, withWarnings } from '../exchange.js';
import { submitTask } from './tasks.js';

const COORDINATOR = '/druid/coordinator/v1/datasources/:name';
const OVERLORD = '/druid/indexer/v1/datasources/:name';

type Request = FastifyRequest<{ Params: { name: string; id: string } }>;

interface Marking {
  choose(catalog: Catalog, selector: SegmentSelector): SegmentEntry[];
  mark(catalog: Catalog, entries: readonly SegmentEntry[], now: number): Catalog;
}

const AS_UNUSED: Marking = {
  choose: (catalog, selector) => selectEntries(catalog, selector).filter(isUsed),
  mark: markUnused,
};

const AS_USED: Marking = {
  choose: (catalog, selector) => {
    const known = new Set(idsOf(selectEntries(catalog, selector)));
    const unknown = selector.segmentIds?.find((id) => !known.has(id));
    if (unknown === undefined) return restorableEntries(catalog, selector);
    throw new DruidError('NOT_FOUND', `There is no segment ${JSON.stringify(unknown)}`, 'notFound');
  },
  mark: markUsed,
};

const selectionSchema = v.pipe(
  object({
    interval: v.nullish(intervalSchema),
    segmentIds: v.nullish(v.array(text), []),
    versions: v.nullish(v.array(text)),
  }),
  v.check(
    ({ interval, segmentIds, versions }) =>
      interval ? segmentIds.length === 0 : segmentIds.length > 0 && !versions?.length,
    'give either an "interval", with "versions" if you like, or a list of "segmentIds"',
  ),
  v.transform(({ interval, segmentIds, versions }) => (interval ? { interval, versions } : { segmentIds })),
);

export function addSegmentUsageRoutes(app: FastifyInstance, context: ServerContext): void {
  const { database } = context;
  const apply = async ({ choose, mark }: Marking, selector: SegmentSelector, reply: FastifyReply) => {
    let count = 0;
    await database.commit((catalog) => {
      const chosen = choose(catalog, selector);
      count = chosen.length;
      return mark(catalog, chosen, database.clock());
    });
    return sendJson(reply, { numChangedSegments: count, segmentStateChanged: count > 0 });
  };
  const markAll = (marking: Marking) => (request: Request, reply: FastifyReply) =>
    apply(marking, { dataSource: request.params.name }, reply);
  const markOne = (marking: Marking) => (request: Request, reply: FastifyReply) =>
    apply(marking, { dataSource: request.params.name, segmentIds: [request.params.id] }, reply);
  const markSelected = (marking: Marking) => async (request: Request, reply: FastifyReply) => {
    const warnings = database.collectWarnings();
    const selection = parseRequest(selectionSchema, readJsonBody(request, warnings.warn), 'body', warnings.warn);
    return apply(marking, { dataSource: request.params.name, ...selection }, withWarnings(reply, warnings));
  };

  /** Druid answers as soon as the task is queued. Here, as with every change, the reply waits until it is made. */
  const kill = async (request: Request, reply: FastifyReply) => {
    const interval = intervalParameter(request, 'interval');
    if (!interval) throw invalidInput('interval', 'a kill needs one, such as 2015-09-12/2015-09-13');
    const task = { type: 'kill', dataSource: request.params.name, interval: formatInterval(interval) };
    const { outcome } = await submitTask(task, context, { failOnLoss: false });
    await outcome;
    return reply.send();
  };

  for (const base of [COORDINATOR, OVERLORD]) {
    app.post(base, markAll(AS_USED));
    app.post(`${base}/markUsed`, markSelected(AS_USED));
    app.post(`${base}/markUnused`, markSelected(AS_UNUSED));
    app.post(`${base}/segments/:id`, markOne(AS_USED));
    app.delete(`${base}/segments/:id`, markOne(AS_UNUSED));
  }
  app.delete(OVERLORD, markAll(AS_UNUSED));
  app.delete(COORDINATOR, async (request: Request, reply) => {
    if (parameter(request, 'kill')?.toLowerCase() === 'true') return kill(request, reply);
    const interval = parameter(request, 'interval');
    if (interval === undefined) return markAll(AS_UNUSED)(request, reply);
    // Druid would ignore the interval, and drop the whole datasource.
    throw invalidInput('interval', `${show(interval)} applies only with kill=true; to drop it, POST it to markUnused`);
  });
  app.delete(`${COORDINATOR}/intervals/:interval`, kill);
}
