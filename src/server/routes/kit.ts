/** The test kit: `/mini-druid/v1`. Forks have a file of their own. */
import type { FastifyInstance, FastifyRequest, HTTPMethods } from 'fastify';
import { DruidError, invalidInput } from '../../base/errors.js';
import { isJsonObject, type JsonObject, stringifyJson } from '../../base/json.js';
import { flag, parseRequest, show } from '../../base/schema.js';
import { checkOptionNames } from '../../database/options.js';
import { kitOf } from '../../testing/kit.js';
import type { Tools } from '../../testing/tools.js';
import { formatIso } from '../../time/iso.js';
import type { ServerContext } from '../context.js';
import { exchangeOf, jsonOf, parameter, sendJson, withWarnings } from '../exchange.js';
import { decodeUtf8 } from '../json-text.js';

export const KIT_PATH = '/mini-druid/v1';

type Request = FastifyRequest<{ Params: { name: string } }>;
/** An answer of `undefined` is a 204. */
type Answer = (tools: Tools, request: Request) => unknown;

export function addKitRoutes(app: FastifyInstance, context: ServerContext): void {
  const { database } = context;
  const kit = kitOf(database);
  const control = (method: HTTPMethods, path: string, answer: Answer) => addControl(app, context, method, path, answer);

  app.get(`${KIT_PATH}/journal`, async ({ query }, reply) => {
    const { pretty: _, ...filter } = query as Record<string, unknown>;
    return sendJson(reply, await kit.readJournal(filter));
  });
  app.delete(`${KIT_PATH}/journal`, async (_request, reply) => {
    kit.journal.clear();
    return reply.code(204).send();
  });

  app.post(`${KIT_PATH}/topics/:name`, async (request: Request, reply) => {
    const { warnings } = exchangeOf(request);
    const failOnLoss = parseRequest(flag, parameter(request, 'failOnLoss') || true, 'failOnLoss', warnings.warn);
    const { streams } = await kit.tools();
    const report = await streams.produce(request.params.name, messagesIn(request), failOnLoss, warnings.warn);
    return sendJson(withWarnings(reply, warnings), report);
  });

  control('GET', '/snapshots', ({ snapshots }) => snapshots.names());
  control('POST', '/snapshots', async ({ snapshots }, request) => ({
    name: await snapshots.take(fieldsOf(request, ['name']).name),
  }));
  control('DELETE', '/snapshots/:name', ({ snapshots }, { params }) => snapshots.drop(params.name));
  control('POST', '/restore', ({ snapshots }, request) => snapshots.restore(fieldsOf(request, ['name']).name));
  control('POST', '/reset', ({ snapshots }, request) => fieldsOf(request, []) && snapshots.reset());

  control('GET', '/faults', ({ faults }) => faults.list());
  control('POST', '/faults', ({ faults }, request) => faults.add(bodyOf(request)));
  control('DELETE', '/faults', ({ faults }) => faults.clear());
  control('DELETE', '/faults/:name', ({ faults }, { params }) => {
    if (faults.remove(Number(params.name))) return;
    throw new DruidError('NOT_FOUND', `There is no fault ${show(params.name)}`, 'notFound');
  });

  const reading = ({ clock }: Tools) => ({ time: formatIso(database.clock()), isSet: clock.setting !== undefined });
  control('GET', '/clock', reading);
  control('POST', '/clock', async (tools, request) => {
    const { time, advance } = fieldsOf(request, ['time', 'advance']);
    if ((time === undefined) === (advance === undefined)) throw invalidInput('request', 'give "time" or "advance"');
    await (time === undefined ? tools.clock.advance(advance) : tools.clock.set(time));
    return reading(tools);
  });
  control('DELETE', '/clock', ({ clock }) => clock.release());
}

/** A route that can delete data or disturb other clients, and so is there only if the server has the kit on. */
export function addControl(
  app: FastifyInstance,
  { database, hasTestKit }: ServerContext,
  method: HTTPMethods,
  path: string,
  answer: Answer,
): void {
  app.route<{ Params: Request['params'] }>({
    method,
    url: KIT_PATH + path,
    async handler(request, reply) {
      if (!hasTestKit) {
        const problem = 'The test kit is off, as it can delete data; serve with --test-kit (testKit: true) or --memory';
        throw new DruidError('FORBIDDEN', problem, 'testKitOff');
      }
      const body = await answer(await kitOf(database).tools(), request);
      return body === undefined ? reply.code(204).send() : sendJson(reply, body);
    },
  });
}

/** A misspelled field must not pass: a restore would go to the latest snapshot. */
export function fieldsOf(request: FastifyRequest, known: readonly string[]): Partial<JsonObject> {
  const body = bodyOf(request);
  if (!isJsonObject(body)) throw invalidInput('request', `expected an object but got ${show(body)}`);
  checkOptionNames('request', body, known);
  const { pretty: _, ...parameters } = request.query as Record<string, unknown>;
  const [misplaced] = Object.keys(parameters);
  if (misplaced !== undefined) throw invalidInput('request', `give ${show(misplaced)} in a JSON body, not in the URL`);
  return body;
}

function bodyOf(request: FastifyRequest): unknown {
  return Buffer.isBuffer(request.body) && request.body.length > 0 ? jsonOf(request) : {};
}

/** The body is a JSON array of events, one indented object, or an event on each line. */
function messagesIn(request: FastifyRequest): string[] {
  const text = Buffer.isBuffer(request.body) ? decodeUtf8(request.body) : '';
  if (text.trim() === '') throw invalidInput('', 'The request has no events; send a JSON array, or one on each line');
  if (!/^\s*(\[\s*[{"\]]|\{\s*\n)/.test(text)) return text.split(/\r?\n/).filter((line) => line.trim() !== '');
  return [jsonOf(request)].flat().map((event) => (typeof event === 'string' ? event : stringifyJson(event)));
}
