/** The Coordinator's lists of what is served: datasources, intervals and segments. Only the test kit delays a load. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { invalidInput } from '../../base/errors.js';
import { jsonDouble } from '../../base/json.js';
import { idsOf, type SegmentEntry, segmentId } from '../../store/catalog.js';
import type { Snapshot } from '../../store/store.js';
import { contains, overlaps } from '../../time/interval.js';
import type { ServerContext } from '../context.js';
import { countParameter, hasParameter, intervalParameter, parameter, sendJson } from '../exchange.js';
import {
  dataSourceSummary,
  dataSourceView,
  groupByInterval,
  segmentList,
  segmentView,
  sizeAndCount,
  TIER,
} from '../segment-views.js';

const BASE = '/druid/coordinator/v1';

type Request = FastifyRequest<{ Params: { name: string; id: string } }>;

export function addCoordinatorRoutes(app: FastifyInstance, { database }: ServerContext): void {
  /** An answer of `undefined` is Druid's 204, which the routes of served data give for an unknown name. */
  const get = (path: string, answer: (request: Request) => unknown) =>
    app.get(BASE + path, async (request: Request, reply) => {
      const body = answer(request);
      return body === undefined ? reply.code(204).send() : sendJson(reply, body);
    });
  const names = () => database.served.timeline.usedDataSources();
  const segmentsOf = (name: string) => database.served.timeline.usedEntries(name);
  const view = (segment: SegmentEntry) => segmentView(database.served, segment);
  const fullView = (name: string) => dataSourceView(database.served, name);
  const served = (path: string, answer: (segments: SegmentEntry[], request: Request) => unknown) =>
    get(`/datasources/:name${path}`, (request) => {
      const segments = segmentsOf(request.params.name);
      return segments.length === 0 ? undefined : answer(segments, request);
    });

  const servedView = (segment: SegmentEntry, { host }: Request) => ({ metadata: view(segment), servers: [host] });
  /** Gives nothing unless the request asks for `full` or `simple` details. */
  const detailsByInterval = (segments: SegmentEntry[], request: Request) => {
    if (hasParameter(request, 'simple')) return byInterval(segments, sizeAndCount);
    if (!hasParameter(request, 'full')) return undefined;
    return byInterval(segments, (group) => new Map(group.map((one) => [segmentId(one), servedView(one, request)])));
  };

  get('/loadstatus', (request) => loadStatus(database.served, database.snapshot.timeline.usedDataSources(), request));
  get('/loadqueue', (request) => ({ [request.host]: loadQueue(request) }));
  get('/datasources', (request) => {
    if (hasParameter(request, 'full')) return names().map(fullView);
    if (!hasParameter(request, 'simple')) return names();
    return names().map((name) => ({ name, properties: dataSourceSummary(segmentsOf(name)) }));
  });
  served('', (segments, request) =>
    hasParameter(request, 'full') ? fullView(request.params.name) : dataSourceSummary(segments),
  );
  get('/datasources/:name/loadstatus', (request) => {
    const { name } = request.params;
    const isPublished = database.snapshot.timeline.usedDataSources().includes(name);
    return isPublished ? loadStatus(database.served, [name], request) : undefined;
  });
  get('/datasources/:name/tiers', ({ params }) => (names().includes(params.name) ? [TIER] : []));
  served(
    '/intervals',
    (segments, request) => detailsByInterval(segments, request) ?? [...groupByInterval(segments).keys()],
  );
  served('/intervals/:interval', (segments, request) => {
    const inside = insideInterval(segments, request);
    return detailsByInterval(inside, request) ?? idsOf(inside);
  });
  get('/datasources/:name/intervals/:interval/serverview', (request) => {
    const servers = [{ name: request.host, host: request.host, type: 'historical', tier: TIER, priority: 0 }];
    const wanted = requiredInterval(request);
    const touched = segmentsOf(request.params.name).filter(({ interval }) => overlaps(wanted, interval));
    return touched.map((segment) => ({ segment: view(segment), servers }));
  });
  served('/segments', (segments, request) => segmentList(database.served, segments, hasParameter(request, 'full')));
  served('/segments/:id', (segments, request) => {
    const segment = segments.find((candidate) => segmentId(candidate) === request.params.id);
    return segment && servedView(segment, request);
  });
  get('/datasources/:name/handoffComplete', (request) => {
    const wanted = requiredInterval(request);
    return segmentsOf(request.params.name).some(
      ({ interval, partition, version }) =>
        contains(interval, wanted) &&
        partition === (countParameter(request, 'partitionNumber') ?? 0) &&
        version >= (parameter(request, 'version') ?? ''),
    );
  });

  get('/intervals', () => byInterval(names().flatMap(segmentsOf), byDataSource));
  get('/intervals/:interval', (request) => {
    const inside = insideInterval(names().flatMap(segmentsOf), request);
    if (hasParameter(request, 'full')) return byInterval(inside, byDataSource);
    return hasParameter(request, 'simple') ? byInterval(inside, sizeAndCount) : sizeAndCount(inside);
  });
}

function requiredInterval(request: Request) {
  const interval = intervalParameter(request, 'interval');
  if (interval) return interval;
  throw invalidInput('interval', 'this parameter is required');
}

function insideInterval(segments: SegmentEntry[], request: Request): SegmentEntry[] {
  const wanted = requiredInterval(request);
  return segments.filter(({ interval }) => contains(wanted, interval));
}

function byInterval(segments: SegmentEntry[], describe: (group: SegmentEntry[]) => unknown): Map<string, unknown> {
  return new Map([...groupByInterval(segments)].map(([interval, group]) => [interval, describe(group)]));
}

function byDataSource(segments: SegmentEntry[]): Map<string, unknown> {
  const groups = Map.groupBy(segments, ({ dataSource }) => dataSource);
  return new Map([...groups].map(([name, group]) => [name, sizeAndCount(group)]));
}

/** The percentage of each datasource that is loaded or else the segments still to load, in all or for each tier. */
function loadStatus(served: Snapshot, names: string[], request: Request): unknown {
  const { published = served, loading } = served.lag ?? {};
  const each = (describe: (toLoad: number, total: number) => unknown) =>
    new Map(
      names.map((name) => {
        const segments = published.timeline.usedEntries(name);
        return [name, describe(segments.filter((segment) => loading?.has(segment)).length, segments.length)];
      }),
    );
  if (hasParameter(request, 'simple')) return each((toLoad) => toLoad);
  if (hasParameter(request, 'full')) return { [TIER]: each((toLoad) => toLoad) };
  return each((toLoad, total) => jsonDouble((100 * (total - toLoad)) / total));
}

function loadQueue(request: Request): object {
  if (!hasParameter(request, 'simple')) return { segmentsToLoad: [], segmentsToDrop: [] };
  return { segmentsToLoad: 0, segmentsToDrop: 0, segmentsToLoadSize: 0, segmentsToDropSize: 0 };
}
