/** The Coordinator's view of the metadata store: `/druid/coordinator/v1/metadata`. It alone shows unused segments. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { DruidError, invalidInput, suggest } from '../../base/errors.js';
import { oneOf, parseRequest, show } from '../../base/schema.js';
import { hasRows, isUsed, type SegmentEntry, segmentId } from '../../store/catalog.js';
import { inTimeOrder } from '../../store/timeline.js';
import { selectEntries } from '../../store/usage.js';
import { overlaps } from '../../time/interval.js';
import { formatIso, parseIso } from '../../time/iso.js';
import { intervalSchema } from '../../time/schema.js';
import type { ServerContext } from '../context.js';
import {
  countParameter,
  hasParameter,
  intervalParameter,
  parameter,
  parameters,
  readJsonBody,
  sendJson,
  withWarnings,
} from '../exchange.js';
import { dataSourceView, segmentList, segmentView } from '../segment-views.js';

const BASE = '/druid/coordinator/v1/metadata';
const intervalsSchema = v.array(intervalSchema);
const sortOrderSchema = v.optional(oneOf(['ASC', 'DESC']));

type Request = FastifyRequest<{ Params: { name: string; id: string } }>;

export function addMetadataRoutes(app: FastifyInstance, { database }: ServerContext): void {
  const get = (path: string, answer: (request: Request) => unknown) =>
    app.get(BASE + path, async (request: Request, reply) => sendJson(reply, answer(request)));
  const names = () => database.snapshot.timeline.usedDataSources();
  const usedEntries = (name: string) => database.snapshot.timeline.usedEntries(name);
  const view = (entry: SegmentEntry) => segmentView(database.snapshot, entry);
  const existingName = ({ params: { name } }: Request) => {
    if (names().includes(name)) return name;
    throw new DruidError('NOT_FOUND', `There is no datasource ${show(name)}; ${suggest(name, names())}`, 'notFound');
  };

  get('/datasources', (request) => {
    if (hasParameter(request, 'includeUnused') || hasParameter(request, 'includeDisabled')) {
      return [...new Set(database.snapshot.catalog.segments.map(({ dataSource }) => dataSource))].sort();
    }
    return hasParameter(request, 'full') ? names().map((name) => dataSourceView(database.snapshot, name)) : names();
  });
  get('/datasources/:name', (request) => dataSourceView(database.snapshot, existingName(request)));
  get('/datasources/:name/segments', (request) =>
    segmentList(database.snapshot, usedEntries(existingName(request)), hasParameter(request, 'full')),
  );
  app.post(`${BASE}/datasources/:name/segments`, async (request: Request, reply) => {
    const warnings = database.collectWarnings();
    const wanted = parseRequest(intervalsSchema, readJsonBody(request, warnings.warn), 'intervals', warnings.warn);
    const found = usedEntries(request.params.name).filter(({ interval }) => wanted.some((w) => overlaps(w, interval)));
    const list = segmentList(database.snapshot, found, hasParameter(request, 'full'));
    return sendJson(withWarnings(reply, warnings), list);
  });
  get('/datasources/:name/segments/:id', (request) => {
    const { name, id } = request.params;
    const [entry] = selectEntries(database.snapshot.catalog, { dataSource: name, segmentIds: [id] });
    if (entry && (isUsed(entry) || parameter(request, 'includeUnused') === 'true')) return view(entry);
    throw new DruidError('NOT_FOUND', `There is no segment ${show(id)}`, 'notFound');
  });
  get('/datasources/:name/unusedSegments', (request) => {
    const selector = { dataSource: request.params.name, interval: intervalParameter(request, 'interval') };
    const unused = selectEntries(database.snapshot.catalog, selector).filter((entry) => !isUsed(entry));
    return pageOf(unused, request).map((entry) => ({
      dataSegment: view(entry),
      createdDate: parseIso(entry.version) === undefined ? null : entry.version,
      usedStatusLastUpdatedDate: formatIso(Number(entry.unusedSince)),
      used: false,
    }));
  });
  get('/segments', (request) => {
    const wanted = parameters(request, 'datasources');
    const entries = (wanted.length > 0 ? [...new Set(wanted)] : names()).flatMap(usedEntries);
    if (!hasParameter(request, 'includeOvershadowedStatus')) return entries.map(view);
    return entries.map((entry) => {
      const numRows = hasRows(entry) ? entry.rowCount : 0;
      return { overshadowed: false, replicationFactor: 1, numRows, realtime: false, ...view(entry) };
    });
  });
}

function pageOf(entries: readonly SegmentEntry[], request: Request): SegmentEntry[] {
  const sorted = entries.toSorted(inTimeOrder);
  if (parseRequest(sortOrderSchema, parameter(request, 'sortOrder'), 'sortOrder', () => {}) === 'DESC')
    sorted.reverse();
  const lastId = parameter(request, 'lastSegmentId');
  const first = sorted.findIndex((entry) => segmentId(entry) === lastId) + 1;
  if (lastId !== undefined && first === 0) {
    throw invalidInput('lastSegmentId', `${show(lastId)} is not in the list; start again from the first page`);
  }
  return sorted.slice(first).slice(0, countParameter(request, 'limit'));
}
