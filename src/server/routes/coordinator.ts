/** The Coordinator's lists of datasources, intervals and segments. A segment is loaded as soon as it is stored. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { atField, DruidError, notSupported, suggest } from '../../base/errors.js';
import { jsonDouble } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { type Segment, segmentId } from '../../store/catalog.js';
import { parseInterval } from '../../time/interval.js';
import type { ServerContext } from '../context.js';
import { hasParameter, sendJson } from '../exchange.js';
import { dataSourceSummary, dataSourceView, groupByInterval, idsOf, segmentView, sizeOf } from '../segment-views.js';

const BASE = '/druid/coordinator/v1';
const FULLY_LOADED = jsonDouble(100);

type Request = FastifyRequest<{ Params: { name: string; interval: string; id: string } }>;

export function addCoordinatorRoutes(app: FastifyInstance, { database }: ServerContext): void {
  /** An answer of `undefined` is Druid's 204, which the routes of served data give for an unknown name. */
  const get = (path: string, answer: (request: Request) => unknown) =>
    app.get(BASE + path, async (request: Request, reply) => {
      const body = answer(request);
      return body === undefined ? reply.code(204).send() : sendJson(reply, body);
    });
  const names = () => database.snapshot.timeline.dataSources();
  const segmentsOf = (name: string) => database.snapshot.timeline.segments(name);
  const view = (segment: Segment) => segmentView(database.snapshot, segment);
  const fullView = (name: string) => dataSourceView(database.snapshot, name);
  const findSegment = (segments: Segment[], id: string) => segments.find((segment) => segmentId(segment) === id);

  const served = (path: string, answer: (segments: Segment[], request: Request) => unknown) =>
    get(`/datasources/:name${path}`, (request) => {
      const segments = segmentsOf(request.params.name);
      return segments.length === 0 ? undefined : answer(segments, request);
    });
  const stored = (path: string, answer: (segments: Segment[], request: Request) => unknown) =>
    get(`/metadata/datasources/:name${path}`, (request) => {
      const { name } = request.params;
      const segments = segmentsOf(name);
      if (segments.length > 0) return answer(segments, request);
      throw new DruidError('NOT_FOUND', `There is no datasource ${show(name)}; ${suggest(name, names())}`, 'notFound');
    });

  const listSegments = (segments: Segment[], request: Request) =>
    hasParameter(request, 'full') ? segments.map(view) : idsOf(segments);
  const servedView = (segment: Segment, request: Request) => ({ metadata: view(segment), servers: [request.host] });
  /** Gives nothing unless the request asks for `full` or `simple` details. */
  const detailsByInterval = (segments: Segment[], request: Request) => {
    const isFull = hasParameter(request, 'full');
    if (!isFull && !hasParameter(request, 'simple')) return undefined;
    const detailsOf = (group: Segment[]) =>
      isFull
        ? new Map(group.map((segment) => [segmentId(segment), servedView(segment, request)]))
        : { size: sizeOf(group), count: group.length };
    return new Map([...groupByInterval(segments)].map(([interval, group]) => [interval, detailsOf(group)]));
  };

  get('/loadstatus', (request) => loadStatus(names(), request));
  get('/datasources', (request) => {
    if (hasParameter(request, 'full')) return names().map(fullView);
    if (!hasParameter(request, 'simple')) return names();
    return names().map((name) => ({ name, properties: dataSourceSummary(segmentsOf(name)) }));
  });
  served('', (segments, request) =>
    hasParameter(request, 'full') ? fullView(request.params.name) : dataSourceSummary(segments),
  );
  served('/loadstatus', (_segments, request) => loadStatus([request.params.name], request));
  served(
    '/intervals',
    (segments, request) => detailsByInterval(segments, request) ?? [...groupByInterval(segments).keys()],
  );
  served('/intervals/:interval', (segments, request) => {
    const { start, end } = atField('interval', () => parseInterval(request.params.interval.replace('_', '/')));
    const inside = segments.filter(({ interval }) => start <= interval.start && interval.end <= end);
    return detailsByInterval(inside, request) ?? idsOf(inside);
  });
  served('/segments', listSegments);
  served('/segments/:id', (segments, request) => {
    const segment = findSegment(segments, request.params.id);
    return segment && servedView(segment, request);
  });

  get('/metadata/datasources', (request) => (hasParameter(request, 'full') ? names().map(fullView) : names()));
  stored('', (_segments, request) => fullView(request.params.name));
  stored('/segments', listSegments);
  stored('/segments/:id', (segments, { params }) => {
    const segment = findSegment(segments, params.id);
    if (!segment) throw new DruidError('NOT_FOUND', `There is no segment ${show(params.id)}`, 'notFound');
    return view(segment);
  });
}

/** The percentage of each datasource that is loaded or, with `simple`, the number of segments still to load. */
function loadStatus(names: string[], request: Request): Map<string, unknown> {
  if (hasParameter(request, 'full')) throw notSupported('loadstatus?full');
  return new Map(names.map((name) => [name, hasParameter(request, 'simple') ? 0 : FULLY_LOADED]));
}
