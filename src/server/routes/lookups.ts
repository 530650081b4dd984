/** The Coordinator's lookup API. A change is on disk, and visible to queries, before its reply is sent. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { atField, DruidError } from '../../base/errors.js';
import { json, mapOf, parseRequest, show } from '../../base/schema.js';
import { DEFAULT_TIER, parseLookup, withLookups } from '../../database/lookups.js';
import type { LookupEntry } from '../../store/catalog.js';
import type { ServerContext } from '../context.js';
import { parameter, readJsonBody, sendJson, withWarnings } from '../exchange.js';

const CONFIG = '/druid/coordinator/v1/lookups/config';
const STATUS = '/druid/coordinator/v1/lookups/status';
const LOADED = { loaded: true };
const specsByTierSchema = mapOf(mapOf(json));

interface Selector {
  tier: string;
  name?: string;
}
type OfTier = { Params: Selector };
type OfLookup = { Params: Required<Selector> };

export function addLookupRoutes(app: FastifyInstance, { database }: ServerContext): void {
  const all = () => database.snapshot.catalog.lookups;
  const changeLookups = (change: (stored: readonly LookupEntry[]) => readonly LookupEntry[]) =>
    database.commit((catalog) => ({ ...catalog, lookups: change(catalog.lookups) }));
  const specOf = (entry: LookupEntry) => entry.spec;

  app.get(CONFIG, async (request, reply) => {
    const tiers = all().map(({ tier }) => tier);
    return sendJson(reply, [...new Set(isTrue(request, 'discover') ? [DEFAULT_TIER, ...tiers] : tiers)]);
  });
  app.get(`${CONFIG}/all`, async (_request, reply) => sendJson(reply, byTierAndName(all(), specOf)));
  app.get<OfTier>(`${CONFIG}/:tier`, async (request, reply) => {
    const specs = byName(select(all(), request.params), specOf);
    return sendJson(reply, isTrue(request, 'detailed') ? specs : [...specs.keys()]);
  });
  app.get<OfLookup>(`${CONFIG}/:tier/:name`, async ({ params }, reply) =>
    sendJson(reply, select(all(), params)[0].spec),
  );

  app.post(CONFIG, async (request, reply) => {
    const warnings = database.collectWarnings();
    const specsByTier = parseRequest(specsByTierSchema, readJsonBody(request, warnings.warn), 'lookups', warnings.warn);
    const updates = [...specsByTier].flatMap(([tier, specs]) =>
      [...specs].map(([name, spec]) => atField(`${tier}.${name}`, () => parseLookup(tier, name, spec, warnings.warn))),
    );
    await changeLookups((stored) => withLookups(stored, updates));
    return sendJson(withWarnings(reply, warnings).code(202), specsByTier);
  });
  app.post<OfLookup>(`${CONFIG}/:tier/:name`, async (request, reply) => {
    const warnings = database.collectWarnings();
    // On this route Druid too reads JSON whatever its label, so there is nothing to warn of.
    const spec = readJsonBody(request, () => {});
    const update = parseLookup(request.params.tier, request.params.name, spec, warnings.warn);
    await changeLookups((stored) => withLookups(stored, [update]));
    return withWarnings(reply, warnings).code(202).send();
  });
  app.delete<OfTier>(`${CONFIG}/:tier/:name?`, async ({ params }, reply) => {
    await changeLookups((stored) => {
      const removed = new Set(select(stored, params));
      return stored.filter((entry) => !removed.has(entry));
    });
    return reply.code(202).send();
  });

  app.get(STATUS, async (_request, reply) =>
    sendJson(
      reply,
      byTierAndName(all(), () => LOADED),
    ),
  );
  app.get<OfTier>(`${STATUS}/:tier/:name?`, async ({ params }, reply) => {
    const statuses = byName(select(all(), params), () => LOADED);
    return sendJson(reply, params.name === undefined ? statuses : LOADED);
  });
}

/** The lookups of a tier, or the one with a name. Throws if there is none. */
function select(entries: readonly LookupEntry[], { tier, name }: Selector): LookupEntry[] {
  const selected = entries.filter((entry) => entry.tier === tier && (name === undefined || entry.name === name));
  if (selected.length > 0) return selected;
  const what = name === undefined ? 'lookups' : `lookup ${show(name)}`;
  throw new DruidError('NOT_FOUND', `The tier ${show(tier)} has no ${what}`, 'notFound');
}

function byName<View>(entries: readonly LookupEntry[], view: (entry: LookupEntry) => View): Map<string, View> {
  return new Map(entries.map((entry) => [entry.name, view(entry)]));
}

function byTierAndName<View>(entries: readonly LookupEntry[], view: (entry: LookupEntry) => View) {
  const tiers = [...Map.groupBy(entries, (entry) => entry.tier)];
  return new Map(tiers.map(([tier, ofTier]) => [tier, byName(ofTier, view)]));
}

function isTrue(request: FastifyRequest, name: string): boolean {
  return parameter(request, name)?.toLowerCase() === 'true';
}
