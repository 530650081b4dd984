/** The Overlord's task API: `/druid/indexer/v1`. */
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { DruidError, invalidInput, suggest } from '../../base/errors.js';
import { parseRequest, show, text } from '../../base/schema.js';
import type { Caller } from '../../database/caller.js';
import type { TaskOptions } from '../../database/database.js';
import type { TaskRecord, TaskState } from '../../database/task-history.js';
import { taskStatus } from '../../database/task-status.js';
import type { SubmittedTask } from '../../database/tasks.js';
import type { ServerContext } from '../context.js';
import { reportFailure } from '../error-body.js';
import {
  countParameter,
  exchangeOf,
  hasParameter,
  intervalParameter,
  parameter,
  readJsonBody,
  sendJson,
  withWarnings,
} from '../exchange.js';
import { taskLog, taskReports } from '../task-views.js';

const BASE = '/druid/indexer/v1';
/** The states that a list can ask for. No task here waits for a lock, which is what Druid calls waiting. */
const LISTED_STATES = new Map<string, TaskState[]>([
  ['waiting', []],
  ['pending', ['pending']],
  ['running', ['running']],
  ['complete', ['succeeded', 'failed']],
]);
const idsSchema = v.array(text);

type OfTask = { Params: { id: string } };

/** Confines the task to the server's input folders, and logs its end. */
export async function submitConfined(
  { workingDir, inputRoots, inputHosts, log }: ServerContext,
  options: Pick<TaskOptions, keyof Caller | 'failOnLoss'>,
  submit: (options: TaskOptions) => Promise<SubmittedTask>,
) {
  const { id, outcome } = await submit({ ...options, workingDir, inputRoots, inputHosts });
  outcome.then(
    () => log(`Task ${id} succeeded`),
    (error) => log(`Task ${id} failed: ${reportFailure(error, log).message}`),
  );
  return { id, outcome };
}

export function submitTask(
  spec: unknown,
  context: ServerContext,
  options: Pick<TaskOptions, keyof Caller | 'failOnLoss'>,
) {
  return submitConfined(context, options, (confined) => context.database.submitTask(spec, confined));
}

export function addTaskRoutes(app: FastifyInstance, context: ServerContext): void {
  const { database } = context;
  const { tasks } = database;
  const existing = (id: string) => {
    const task = tasks.find(id);
    if (!task) throw new DruidError('NOT_FOUND', `There is no task ${show(id)}`, 'notFound');
    return task;
  };

  app.post(`${BASE}/task`, async (request, reply) => {
    const { warnings, interceptor, abandoned } = exchangeOf(request);
    const spec = readJsonBody(request, warnings.warn);
    const failOnLoss = hasParameter(request, 'failOnLoss');
    const { id } = await submitTask(spec, context, { warnings, interceptor, abandoned, failOnLoss });
    return sendJson(withWarnings(reply, warnings), { task: id });
  });

  app.get<OfTask>(`${BASE}/task/:id`, async ({ params: { id } }, reply) => {
    const task = tasks.find(id);
    return sendJson(reply.code(task ? 200 : 404), { task: id, payload: task?.payload ?? null });
  });
  app.get<OfTask>(`${BASE}/task/:id/status`, async ({ params: { id } }, reply) => {
    const task = tasks.find(id);
    return sendJson(reply.code(task ? 200 : 404), { task: id, status: task ? taskStatus(task) : null });
  });
  app.get<OfTask>(`${BASE}/task/:id/reports`, async ({ params }, reply) =>
    sendJson(reply, taskReports(existing(params.id), database.results.find(params.id), database.served.lag)),
  );
  app.get<OfTask>(`${BASE}/task/:id/log`, async (request, reply) => {
    const offset = Number(parameter(request, 'offset') ?? 0);
    // The log quotes users' text, which a browser must not take for a page.
    reply.type('text/plain; charset=utf-8').header('X-Content-Type-Options', 'nosniff');
    return reply.send(Buffer.from(taskLog(existing(request.params.id))).subarray(offset));
  });
  app.post<OfTask>(`${BASE}/task/:id/shutdown`, async ({ params }, reply) => {
    tasks.cancel(existing(params.id).id);
    return sendJson(reply, { task: params.id });
  });
  app.post<{ Params: { name: string } }>(`${BASE}/datasources/:name/shutdownAllTasks`, async ({ params }, reply) => {
    const active = tasks.list().filter((task) => task.dataSource === params.name && task.endedAt === undefined);
    if (active.length === 0)
      throw new DruidError('NOT_FOUND', `No task is active for ${show(params.name)}`, 'notFound');
    for (const { id } of active) tasks.cancel(id);
    return sendJson(reply, { dataSource: params.name });
  });
  app.post(`${BASE}/taskStatus`, async (request, reply) => {
    const warnings = database.collectWarnings();
    const ids = new Set(parseRequest(idsSchema, readJsonBody(request, warnings.warn), 'ids', warnings.warn));
    const statuses = tasks
      .list()
      .filter(({ id }) => ids.has(id))
      .map(taskStatus);
    const brief = statuses.map(({ id, status, duration, errorMsg, location }) => ({
      id,
      status,
      duration,
      errorMsg,
      location,
    }));
    return sendJson(withWarnings(reply, warnings), new Map(brief.map((status) => [status.id, status])));
  });

  const sendList = (request: FastifyRequest, reply: FastifyReply, state: string | undefined) =>
    sendJson(reply, selectTasks(tasks.list(), state, request).map(taskStatus));
  app.get(`${BASE}/tasks`, async (request, reply) => sendList(request, reply, parameter(request, 'state')));
  for (const state of LISTED_STATES.keys()) {
    app.get(`${BASE}/${state}Tasks`, async (request, reply) => sendList(request, reply, state));
  }
}

/** As in Druid, `max` and `createdTimeInterval` narrow only the tasks that are complete. */
function selectTasks(all: TaskRecord[], state: string | undefined, request: FastifyRequest): TaskRecord[] {
  const states = state === undefined ? [...LISTED_STATES.values()].flat() : LISTED_STATES.get(state.toLowerCase());
  if (!states)
    throw invalidInput('state', `there is no state ${show(state)}; ${suggest(state ?? '', [...LISTED_STATES.keys()])}`);
  const dataSource = parameter(request, 'datasource');
  const type = parameter(request, 'type');
  const max = countParameter(request, 'max') ?? countParameter(request, 'n');
  const created = intervalParameter(request, 'createdTimeInterval');

  const matching = all
    .filter((task) => states.includes(task.state))
    .filter((task) => dataSource === undefined || task.dataSource === dataSource)
    .filter((task) => type === undefined || task.type === type);
  const complete = matching
    .filter((task) => task.endedAt !== undefined)
    .filter((task) => !created || (created.start <= task.createdAt && task.createdAt < created.end));
  return [...matching.filter((task) => task.endedAt === undefined), ...complete.slice(0, max)];
}
