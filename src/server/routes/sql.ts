/** Druid SQL: `/druid/v2/sql`. */
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { invalidInput } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { Warn } from '../../base/warnings.js';
import { once } from '../../segment/table.js';
import type { ServerContext } from '../context.js';
import { exchangeOf, readJsonBody, sendJson } from '../exchange.js';
import { headerText } from '../headers.js';
import { decodeUtf8 } from '../json-text.js';
import { sendResult, untilClientLeaves } from '../send-result.js';

const BASE = '/druid/v2/sql';
const FORM_TYPE = 'application/x-www-form-urlencoded';
const loadSql = once(() => import('../../database/sql.js'));

export function addSqlRoutes(app: FastifyInstance, { database, log }: ServerContext): void {
  app.post(BASE, async (request, reply) => {
    const signal = untilClientLeaves(reply);
    const { requestOfBody, sqlText } = await loadSql();
    const { warnings, interceptor } = exchangeOf(request);
    const sqlRequest = requestOfBody(readSqlBody(request, warnings.warn), warnings.warn);
    // A syntax error has an id too. Once the text is parsed, SET may have changed it.
    sendId(reply, String(sqlRequest.context.sqlQueryId));
    const { id, isStreamed, pieces } = sqlText(database, sqlRequest, { warnings, interceptor, signal });
    sendId(reply, id);
    const included = sqlRequest.header ? { 'X-Druid-SQL-Header-Included': 'yes' } : {};
    const headers = { ...included, 'X-Druid-Response-Context': '{}' };
    return sendResult(reply, { text: pieces, isStreamed, warnings, headers }, log);
  });

  app.delete<{ Params: { id: string } }>(`${BASE}/:id`, async ({ params }, reply) =>
    reply.code(database.queries.cancel(params.id) ? 202 : 404).send(),
  );
  app.get(`${BASE}/engines`, async (_request, reply) => sendJson(reply, { engines: [{ name: 'native' }] }));
}

function sendId(reply: FastifyReply, id: string): void {
  reply.header('X-Druid-Query-Id', headerText(id)).header('X-Druid-SQL-Query-Id', headerText(id));
}

export function readSqlBody(request: FastifyRequest, warn: Warn): Json {
  const query = sqlTextOf(request);
  return query === undefined ? readJsonBody(request, warn) : { query };
}

/** A body that is labelled as text or as a form is the statement itself, unless it is plainly JSON. */
export function sqlTextOf(request: FastifyRequest): string | undefined {
  const type = request.headers['content-type']?.split(';')[0].trim().toLowerCase();
  if (type !== 'text/plain' && type !== FORM_TYPE) return undefined;
  const text = request.body instanceof Uint8Array ? decodeUtf8(request.body) : '';
  if (/^\s*\{/.test(text)) return undefined;
  return type === FORM_TYPE ? decodeForm(text) : text;
}

function decodeForm(text: string): string {
  try {
    return decodeURIComponent(text.replaceAll('+', ' '));
  } catch {
    throw invalidInput('', 'The body is labelled as a form, but is not URL-encoded; send "Content-Type: text/plain"');
  }
}
