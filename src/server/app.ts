/** The Fastify application: what all routes share, and the list of them. */
import { constants } from 'node:zlib';
import compress from '@fastify/compress';
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { DruidError, invalidInput, notSupported } from '../base/errors.js';
import { overLimit } from '../base/limits.js';
import type { ServerContext } from './context.js';
import { errorBody, reportFailure } from './error-body.js';
import { noteError, sendJson } from './exchange.js';
import { addFaulting } from './faulting.js';
import type { Guard } from './guard.js';
import { addRecording } from './recording.js';
import { AVATICA_PATH, addAvaticaRoutes } from './routes/avatica.js';
import { addBrokerRoutes } from './routes/broker.js';
import { addConsoleRoutes } from './routes/console.js';
import { addCoordinatorRoutes } from './routes/coordinator.js';
import { addForkRoutes, BELOW_FORK_PATH } from './routes/forks.js';
import { addKitRoutes } from './routes/kit.js';
import { addLookupRoutes } from './routes/lookups.js';
import { addMetadataRoutes } from './routes/metadata.js';
import { addQueryRoutes } from './routes/queries.js';
import { addRuleRoutes } from './routes/rules.js';
import { addSamplerRoutes } from './routes/sampler.js';
import { addSegmentUsageRoutes } from './routes/segment-usage.js';
import { addSqlRoutes } from './routes/sql.js';
import { addSqlTaskRoutes } from './routes/sql-tasks.js';
import { addStatusRoutes, HEALTH_PATH } from './routes/status.js';
import { addSupervisorRoutes } from './routes/supervisors.js';
import { addTaskRoutes } from './routes/tasks.js';
import { addUploadRoutes } from './routes/uploads.js';

/** Where Druid has routes. A path here that has no route is one that mini-druid lacks. */
const DRUID_PATHS = [
  /^\/druid\/v2\/(sql|candidates|datasources)\b/,
  /^\/druid\/(broker|coordinator|historical|indexer|listen|router|worker)\/v1\//,
  /^\/(druid\/v1|druid-ext|druid-internal|proxy|status)\//,
];
/** As in Druid, a load balancer's probe needs none, and JDBC gives its own when it connects. A fork checks for itself. */
const PATHS_WITHOUT_PASSWORD = [HEALTH_PATH, AVATICA_PATH, BELOW_FORK_PATH];
/** Ids and names are as long as users make them. Node's limit on the request's head bounds them. */
const LONGEST_PATH_PARAMETER = 16_384;

export async function createApp(context: ServerContext, guard: Guard): Promise<FastifyInstance> {
  const app = Fastify({
    bodyLimit: context.database.settings.limits.maxBodyBytes,
    routerOptions: { ignoreTrailingSlash: true, ignoreDuplicateSlashes: true, maxParamLength: LONGEST_PATH_PARAMETER },
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
    frameworkErrors: (error, request, reply) => sendError(context, error, request, reply),
  });
  await app.register(compress, { encodings: ['gzip', 'identity'], zlibOptions: { level: constants.Z_BEST_SPEED } });

  // Routes read their bodies themselves, with the exact JSON reader.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  addRecording(app, context);
  app.addHook('onRequest', async (request) => {
    guard.checkSource(request.headers);
    if (!PATHS_WITHOUT_PASSWORD.includes(request.routeOptions.url ?? '')) guard.checkCredentials(request.headers);
  });
  addFaulting(app, context);
  app.setErrorHandler<FastifyError>((error, request, reply) => sendError(context, error, request, reply));
  app.setNotFoundHandler(refuseUnknownRoute);

  addQueryRoutes(app, context);
  addSqlRoutes(app, context);
  addSqlTaskRoutes(app, context);
  addAvaticaRoutes(app, context, guard);
  addBrokerRoutes(app, context);
  addTaskRoutes(app, context);
  addSamplerRoutes(app, context);
  addCoordinatorRoutes(app, context);
  addMetadataRoutes(app, context);
  addSegmentUsageRoutes(app, context);
  addRuleRoutes(app, context);
  addLookupRoutes(app, context);
  addStatusRoutes(app);
  addSupervisorRoutes(app, context);
  addKitRoutes(app, context);
  addForkRoutes(app, context);
  addUploadRoutes(app, context);
  addConsoleRoutes(app);
  await app.ready();
  return app;
}

/** No route has a JSON Schema, and Fastify's own compilers for them would take a fifth of the time to start. */
function noSchemas() {
  return (): never => {
    throw new Error('A route checks its own input, and writes its own JSON');
  };
}

async function refuseUnknownRoute({ method, url }: FastifyRequest): Promise<never> {
  const [path] = url.split('?');
  if (DRUID_PATHS.some((pattern) => pattern.test(path))) throw notSupported(`${method} ${path}`);
  const cure = 'POST a query to /druid/v2, or a task to /druid/indexer/v1/task';
  throw new DruidError('NOT_FOUND', `There is no route ${method} ${path}; ${cure}`, 'notFound');
}

function sendError(context: ServerContext, error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const failure = reportFailure(asClientError(context, error) ?? error, context.log);
  noteError(reply, failure);
  if (failure.category === 'UNAUTHORIZED')
    reply.header('WWW-Authenticate', 'Basic realm="mini-druid", charset="UTF-8"');
  const isManagementRoute = /^\/druid\/(indexer|coordinator)\//.test(request.url);
  sendJson(reply.code(failure.status), errorBody(failure, isManagementRoute));
}

/** Fastify's own refusals, such as of a body that is not the gzip that it claims to be. */
function asClientError({ database }: ServerContext, error: FastifyError): DruidError | undefined {
  if (error.statusCode === 413) {
    return overLimit(database.settings.limits, 'maxBodyBytes', 'The request body is too large');
  }
  return error.statusCode !== undefined && error.statusCode < 500 ? invalidInput('request', error.message) : undefined;
}
