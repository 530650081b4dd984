/** The Coordinator's retention rules: `/druid/coordinator/v1/rules`. */
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { stringifyJson } from '../../base/json.js';
import { parseRequest } from '../../base/schema.js';
import { DEFAULT_RULES_NAME, type RuleChange, rulesOf, rulesWithDefaults, withRules } from '../../store/rules.js';
import { formatIso } from '../../time/iso.js';
import type { ServerContext } from '../context.js';
import { countParameter, hasParameter, intervalParameter, readJsonBody, sendJson, withWarnings } from '../exchange.js';
import { rulesSchema } from '../rule-schema.js';

const BASE = '/druid/coordinator/v1/rules';

type Named = { Params: { name: string } };

export function addRuleRoutes(app: FastifyInstance, { database }: ServerContext): void {
  const catalog = () => database.snapshot.catalog;

  app.get(BASE, async (_request, reply) => {
    const names = [DEFAULT_RULES_NAME, ...catalog().ruleChanges.map(({ dataSource }) => dataSource)];
    return sendJson(reply, new Map(names.map((name) => [name, rulesOf(catalog(), name)])));
  });
  app.get<Named>(`${BASE}/:name`, async (request, reply) => {
    const read = hasParameter(request, 'full') ? rulesWithDefaults : rulesOf;
    return sendJson(reply, read(catalog(), request.params.name));
  });
  app.post<Named>(`${BASE}/:name`, async (request, reply) => {
    const warnings = database.collectWarnings();
    const rules = parseRequest(rulesSchema, readJsonBody(request, warnings.warn), 'rules', warnings.warn);
    const author = String(request.headers['x-druid-author'] ?? '');
    const comment = String(request.headers['x-druid-comment'] ?? '');
    const change = { dataSource: request.params.name, rules, author, comment, time: database.clock() };
    await database.commit((current) => withRules(current, change));
    return withWarnings(reply, warnings).send();
  });

  app.get(`${BASE}/history`, async (request, reply) => sendJson(reply, history(catalog().ruleChanges, request)));
  app.get<Named>(`${BASE}/:name/history`, async (request, reply) => {
    const changes = catalog().ruleChanges.filter(({ dataSource }) => dataSource === request.params.name);
    return sendJson(reply, history(changes, request));
  });
}

function history(changes: readonly RuleChange[], request: FastifyRequest) {
  const interval = intervalParameter(request, 'interval');
  return changes
    .filter(({ time }) => !interval || (interval.start <= time && time < interval.end))
    .slice(0, countParameter(request, 'count'))
    .map(({ dataSource, rules, time, author, comment }) => ({
      key: dataSource,
      type: 'rules',
      auditInfo: { author, identity: null, comment, ip: null },
      request: null,
      payload: stringifyJson(rules),
      auditTime: formatIso(time),
    }));
}
