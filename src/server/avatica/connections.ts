/** JDBC connections, which outlive the HTTP connections that carry them, within Druid's limits. */
import { DruidError, invalidInput } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { overLimit } from '../../base/limits.js';
import { show } from '../../base/schema.js';
import { timerFor } from '../../base/timer.js';
import type { Database } from '../../database/database.js';
import { Statement } from './statement.js';

export class Connection {
  private readonly statements = new Map<number, Statement>();
  private lastStatementId = 0;

  constructor(
    readonly id: string,
    private readonly database: Database,
    private readonly context: JsonObject,
    readonly idleTimer: NodeJS.Timeout | undefined,
  ) {}

  get hasStatements(): boolean {
    return this.statements.size > 0;
  }

  createStatement(): Statement {
    const { limits } = this.database.settings;
    if (this.statements.size >= limits.maxJdbcStatements) {
      throw overLimit(limits, 'maxJdbcStatements', 'Too many open statements; close those that you are done with');
    }
    const statement = new Statement(++this.lastStatementId, this.database, this.context);
    this.statements.set(statement.id, statement);
    return statement;
  }

  statement(id: number): Statement {
    const statement = this.statements.get(id);
    if (!statement) throw invalidInput('', `Statement ${id} is not open on this connection; create a new one`);
    return statement;
  }

  closeStatement(id: number): void {
    this.statements.get(id)?.closeResult();
    this.statements.delete(id);
  }

  close(): void {
    this.idleTimer?.close();
    for (const id of this.statements.keys()) this.closeStatement(id);
  }
}

export class Connections {
  /** From the least to the most recently used. */
  private readonly byId = new Map<string, Connection>();

  constructor(private readonly database: Database) {}

  open(id: string, context: JsonObject): void {
    if (this.byId.has(id)) throw invalidInput('', `Connection [${id}] already open; give each connection a new id`);
    const { limits } = this.database.settings;
    if (this.byId.size >= limits.maxJdbcConnections) {
      // As in Druid, one that has no statement counts as abandoned.
      const unused = [...this.byId.values()].find((connection) => !connection.hasStatements);
      if (!unused) throw overLimit(limits, 'maxJdbcConnections', 'Too many connections; close the unused ones');
      this.close(unused.id);
    }
    const idleTimer = timerFor(limits.jdbcIdleMillis, () => this.close(id));
    this.byId.set(id, new Connection(id, this.database, context, idleTimer));
  }

  use(id: string): Connection {
    const connection = this.byId.get(id);
    if (!connection) {
      const cure = 'connect again, or set transparent_reconnection=true';
      throw new DruidError('NOT_FOUND', `The connection ${show(id)} is not open; ${cure}`, 'noSuchConnection');
    }
    connection.idleTimer?.refresh();
    this.byId.delete(id);
    this.byId.set(id, connection);
    return connection;
  }

  /** Closing what is gone already is no fault. */
  closeStatement(connectionId: string, statementId: number): void {
    this.byId.get(connectionId)?.closeStatement(statementId);
  }

  close(id: string): void {
    this.byId.get(id)?.close();
    this.byId.delete(id);
  }

  closeAll(): void {
    for (const id of this.byId.keys()) this.close(id);
  }
}
