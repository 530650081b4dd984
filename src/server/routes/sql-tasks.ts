/** SQL that runs as a task: `/druid/v2/sql/task` and `/druid/v2/sql/statements`. */
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { DruidError, invalidInput } from '../../base/errors.js';
import { oneOf, parseRequest, show } from '../../base/schema.js';
import type { TaskRecord } from '../../database/task-history.js';
import { RESULT_FORMAT_NAMES, RESULT_FORMATS, resultText } from '../../sql/result-format.js';
import type { ServerContext } from '../context.js';
import { countParameter, exchangeOf, parameter, sendJson, withWarnings } from '../exchange.js';
import { sendResult } from '../send-result.js';
import { resultPieces, SQL_TASK_TYPE, STATEMENT_STATES, schemaOf, statementStatus } from '../statement-views.js';
import { readSqlBody } from './sql.js';
import { submitConfined } from './tasks.js';

const STATEMENTS = '/druid/v2/sql/statements';
const FILE_NAME = /^[^/\\:*?"<>|\p{Cc}]{1,255}$/u;

type OfStatement = { Params: { id: string } };

export function addSqlTaskRoutes(app: FastifyInstance, context: ServerContext): void {
  const { database, log } = context;
  const existing = (id: string) => {
    const task = database.tasks.find(id);
    if (task?.type !== SQL_TASK_TYPE) throw new DruidError('NOT_FOUND', `Query [${id}] was not found`, 'notFound');
    return task;
  };
  const statusOf = (id: string) => statementStatus(existing(id), database.results.find(id));
  const submit = async (request: FastifyRequest, reply: FastifyReply, needsMode: boolean) => {
    const { parseStatement, requestOfBody } = await import('../../database/sql.js');
    const { submitStatement } = await import('../../database/sql-tasks.js');
    const { warnings, interceptor, abandoned } = exchangeOf(request);
    const statement = parseStatement(requestOfBody(readSqlBody(request, warnings.warn), warnings.warn));
    if (needsMode && String(statement.context.executionMode).toUpperCase() !== 'ASYNC') {
      throw invalidInput('context.executionMode', 'the statements API needs it to be "ASYNC"');
    }
    const options = { warnings, interceptor, abandoned, failOnLoss: false };
    const { id } = await submitConfined(context, options, (all) => submitStatement(database, statement, all));
    withWarnings(reply, warnings);
    return id;
  };

  app.post('/druid/v2/sql/task', async (request, reply) => {
    const taskId = await submit(request, reply, false);
    return sendJson(reply.code(202), { taskId, state: 'RUNNING' });
  });
  app.post(STATEMENTS, async (request, reply) => sendJson(reply, statusOf(await submit(request, reply, true))));
  app.get<OfStatement>(`${STATEMENTS}/:id`, async ({ params }, reply) => sendJson(reply, statusOf(params.id)));
  app.delete<OfStatement>(`${STATEMENTS}/:id`, async ({ params }, reply) => {
    const { id, endedAt } = existing(params.id);
    database.tasks.cancel(id);
    return reply.code(endedAt === undefined ? 202 : 200).send();
  });

  app.get<OfStatement>(`${STATEMENTS}/:id/results`, async (request, reply) => {
    const task = existing(request.params.id);
    checkHasSucceeded(task);
    if (!schemaOf(task)) return reply.send();
    const result = database.results.find(task.id);
    if (!result) throw new DruidError('NOT_FOUND', 'The results are no longer kept; run the query again', 'notFound');
    if (countParameter(request, 'page')) throw invalidInput('page', 'the results have one page, whose number is 0');
    const warnings = database.collectWarnings();
    const formatName = parameter(request, 'resultFormat') ?? 'object';
    const format = RESULT_FORMATS[parseRequest(oneOf(RESULT_FORMAT_NAMES), formatName, 'resultFormat', warnings.warn)];
    const text = resultText(resultPieces(task, result, format), format);
    const headers = attachmentHeaders(parameter(request, 'filename'));
    return sendResult(reply, { text, isStreamed: true, warnings, headers }, log);
  });
}

function checkHasSucceeded({ id, state, errorMessage }: TaskRecord): void {
  if (state === 'succeeded') return;
  if (state === 'failed') throw invalidInput('', `Query [${id}] failed: ${errorMessage}`);
  throw invalidInput('', `Query [${id}] is currently in [${STATEMENT_STATES[state]}] state; wait for it to end`);
}

function attachmentHeaders(fileName: string | undefined): Record<string, string> {
  if (fileName === undefined) return {};
  if (!FILE_NAME.test(fileName)) {
    throw invalidInput('filename', `${show(fileName)} must have 1 to 255 characters, and none of / \\ : * ? " < > |`);
  }
  const isAscii = /^[ -~]+$/.test(fileName);
  const name = isAscii ? `filename="${fileName}"` : `filename*=UTF-8''${encodeURIComponent(fileName)}`;
  return { 'Content-Disposition': `attachment; ${name}` };
}
