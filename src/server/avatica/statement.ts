/** A JDBC statement, plain or prepared. It has at most one open result. */
import { DruidError, invalidInput } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import type { Interceptor } from '../../database/caller.js';
import type { Database } from '../../database/database.js';
import type { SqlParameter } from '../../sql/literals.js';
import type { PlannedColumn } from '../../sql/plan-statement.js';
import { parseSql } from '../../sql/syntax/parse.js';
import type { SqlType } from '../../sql/types.js';
import { Cursor, type Frame } from './cursor.js';
import { signatureOf } from './signature.js';

interface Execution {
  readonly sql: string;
  readonly parameters?: readonly SqlParameter[];
  readonly wantsRows?: boolean;
  readonly frameSize: number;
  readonly interceptor?: Interceptor;
}

export class Statement {
  private prepared: { sql: string; parameterTypes: SqlType[] } | undefined;
  private cursor: Cursor | undefined;

  constructor(
    readonly id: number,
    private readonly database: Database,
    private readonly context: JsonObject,
  ) {}

  /** Plans the statement without values for its parameters, and returns its signature. */
  async prepare(sql: string) {
    const parameterTypes: SqlType[] = Array(parseSql(sql).parameterCount).fill('NULL');
    this.prepared = { sql, parameterTypes };
    const parameters = parameterTypes.map((_, index) => ({
      value: null,
      onType: (type: SqlType) => {
        parameterTypes[index] = type;
      },
    }));
    const columns = await this.start({ sql, parameters, wantsRows: false, frameSize: 0 }).then(
      (started) => started.columns,
      (error): PlannedColumn[] => {
        // The fault may be only that the values are missing. Each execution has its own signature, or its own error.
        if (parameters.length > 0 && error instanceof DruidError && error.category === 'INVALID_INPUT') return [];
        throw error;
      },
    );
    return signatureOf(sql, columns, parameterTypes);
  }

  executePrepared(execution: Omit<Execution, 'sql'>) {
    if (!this.prepared) throw invalidInput('', `Statement ${this.id} is not prepared; use prepareStatement`);
    return this.execute({ ...execution, sql: this.prepared.sql });
  }

  async execute(execution: Execution) {
    const { columns, firstFrame } = await this.start(execution);
    return { signature: signatureOf(execution.sql, columns, this.prepared?.parameterTypes ?? []), firstFrame };
  }

  async fetch(offset: number, frameSize: number): Promise<Frame> {
    const cursor = this.openCursor();
    try {
      const frame = await cursor.frame(offset, frameSize);
      if (frame.done) this.release(cursor);
      return frame;
    } catch (error) {
      this.release(cursor);
      throw error;
    }
  }

  openCursor(): Cursor {
    if (this.cursor) return this.cursor;
    throw invalidInput('', `No result set open for statement [${this.id}]; execute it first`);
  }

  closeResult(): void {
    if (this.cursor) this.release(this.cursor);
  }

  private async start({ sql, parameters = [], wantsRows = true, frameSize, interceptor }: Execution) {
    this.closeResult();
    const cursor = new Cursor(this.database, { sql, context: this.context, parameters, wantsRows, interceptor });
    this.cursor = cursor;
    const firstFrame = await this.fetch(0, frameSize);
    return { columns: cursor.columns, firstFrame };
  }

  /** By the time that a frame is ready, another execution may have taken the cursor's place. */
  private release(cursor: Cursor): void {
    cursor.close();
    if (this.cursor === cursor) this.cursor = undefined;
  }
}
