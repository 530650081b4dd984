/**
 * Answers Avatica's requests. A driver opens a connection, creates or prepares a statement on it, executes that to get
 * the columns and a first frame of rows, and fetches further frames until one says that it is the last.
 */
import type { IncomingHttpHeaders } from 'node:http';
import { DruidError, invalidInput } from '../../base/errors.js';
import { parseRequest } from '../../base/schema.js';
import type { Interceptor } from '../../database/caller.js';
import type { ServerContext } from '../context.js';
import { reportFailure } from '../error-body.js';
import type { Guard } from '../guard.js';
import { parseJsonBody } from '../json-text.js';
import { type Connection, Connections } from './connections.js';
import { type AvaticaRequest, type MetadataRequest, requestSchema } from './messages.js';
import { metadataQuery } from './metadata.js';
import type { Statement } from './statement.js';

/** Druid holds a client's fetch size between these. */
const LEAST_FRAME_ROWS = 100;
const MOST_FRAME_ROWS = 5000;

/** The driver connects again on the code 1, if it may, and passes the others on in its `SQLException`. */
const ERROR_CODES = new Map([
  ['noSuchConnection', { errorCode: 1, sqlState: '00000', severity: 'ERROR' }],
  ['unauthorized', { errorCode: 2, sqlState: '00002', severity: 'ERROR' }],
]);
const UNKNOWN_ERROR_CODE = { errorCode: -1, sqlState: '00000', severity: 'UNKNOWN' };

interface Answer {
  readonly response: object;
  readonly failure?: DruidError;
}

export class AvaticaService {
  private readonly connections: Connections;

  constructor(
    private readonly context: ServerContext,
    private readonly guard: Guard,
  ) {
    this.connections = new Connections(context.database);
  }

  async answer(body: Uint8Array, headers: IncomingHttpHeaders, interceptor?: Interceptor): Promise<Answer> {
    const rpcMetadata = { response: 'rpcMetadata', serverAddress: headers.host };
    try {
      const json = parseJsonBody(body, this.context.database.settings.limits);
      const request = parseRequest(requestSchema, json, 'request', () => {});
      return {
        response: { response: request.request, rpcMetadata, ...(await this.carryOut(request, headers, interceptor)) },
      };
    } catch (error) {
      const failure = reportFailure(error, this.context.log);
      const { code, message } = failure;
      const codes = ERROR_CODES.get(code) ?? UNKNOWN_ERROR_CODE;
      return {
        failure,
        response: { response: 'error', exceptions: [message], errorMessage: message, ...codes, rpcMetadata },
      };
    }
  }

  close(): void {
    this.connections.closeAll();
  }

  /** Most responses are named after their request. */
  private async carryOut(
    request: AvaticaRequest,
    headers: IncomingHttpHeaders,
    interceptor?: Interceptor,
  ): Promise<object> {
    const { connections } = this;
    switch (request.request) {
      case 'openConnection': {
        const { user, password, ...queryContext } = Object.fromEntries(request.info);
        this.authenticate(user, password, headers);
        connections.open(request.connectionId, queryContext);
        return {};
      }
      case 'closeConnection':
        connections.close(request.connectionId);
        return {};
      case 'connectionSync':
        connections.use(request.connectionId);
        return { connProps: request.connProps };
      case 'databaseProperties':
        return { map: {} };
      case 'commit':
      case 'rollback':
        // Nothing is ever written, so there is nothing to do. The driver refuses any field in these responses.
        return { rpcMetadata: undefined };
      case 'createStatement':
        return {
          connectionId: request.connectionId,
          statementId: connections.use(request.connectionId).createStatement().id,
        };
      case 'closeStatement':
        connections.closeStatement(request.connectionId, request.statementId);
        return {};
      case 'prepare':
        return prepare(connections.use(request.connectionId), request.sql);
      case 'prepareAndExecute': {
        const { connectionId, statementId, sql, maxRowsInFirstFrame } = request;
        const execution = { sql, frameSize: frameSize(maxRowsInFirstFrame), interceptor };
        const result = await connections.use(connectionId).statement(statementId).execute(execution);
        return executeResults(resultSet(connectionId, statementId, result));
      }
      case 'execute': {
        const { connectionId, id } = request.statementHandle;
        const statement = connections.use(connectionId).statement(id);
        const result = await statement.executePrepared({
          parameters: request.parameterValues,
          frameSize: frameSize(request.maxRowCount),
          interceptor,
        });
        return executeResults(resultSet(connectionId, id, result));
      }
      case 'fetch': {
        const statement = connections.use(request.connectionId).statement(request.statementId);
        const frame = await statement.fetch(request.offset, frameSize(request.fetchMaxRowCount));
        return { frame, missingStatement: false, missingResults: false };
      }
      case 'syncResults':
        connections.use(request.connectionId).statement(request.statementId).openCursor().checkOffset(request.offset);
        return { moreResults: true, missingStatement: false };
      case 'executeBatch':
      case 'prepareAndExecuteBatch':
        throw invalidInput('', 'Batch statements not supported; as in Druid, JDBC only runs queries');
      case 'getTypeInfo':
        throw invalidInput('', 'Druid has no list of types for getTypeInfo; read the types of columns with getColumns');
      default:
        return listMetadata(connections.use(request.connectionId), request);
    }
  }

  /** The connection's `user` and `password` count as the header does that they would make. */
  private authenticate(user: string | undefined, password: string | undefined, headers: IncomingHttpHeaders): void {
    const authorization = `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
    try {
      this.guard.checkCredentials(user === undefined ? headers : { authorization });
    } catch {
      const cure = "give this server's user and password as properties of the connection";
      throw new DruidError('UNAUTHORIZED', `Unauthorized; ${cure}`, 'unauthorized');
    }
  }
}

function frameSize(wanted: number): number {
  return wanted < 0 ? MOST_FRAME_ROWS : Math.max(LEAST_FRAME_ROWS, Math.min(wanted, MOST_FRAME_ROWS));
}

async function prepare(connection: Connection, sql: string): Promise<object> {
  const statement = connection.createStatement();
  try {
    return { statement: { connectionId: connection.id, id: statement.id, signature: await statement.prepare(sql) } };
  } catch (error) {
    // The driver never learns of this statement, so it could not close it.
    connection.closeStatement(statement.id);
    throw error;
  }
}

/** The driver cannot fetch more of such a result, so it is one frame, however long. */
async function listMetadata(connection: Connection, request: MetadataRequest): Promise<object> {
  const statement = connection.createStatement();
  try {
    const result = await statement.execute({ ...metadataQuery(request), frameSize: Number.POSITIVE_INFINITY });
    return resultSet(connection.id, statement.id, result);
  } finally {
    connection.closeStatement(statement.id);
  }
}

function resultSet(connectionId: string, statementId: number, result: Awaited<ReturnType<Statement['execute']>>) {
  return { response: 'resultSet', connectionId, statementId, ownStatement: false, ...result, updateCount: -1 };
}

function executeResults(result: object): object {
  return { response: 'executeResults', missingStatement: false, results: [result] };
}
