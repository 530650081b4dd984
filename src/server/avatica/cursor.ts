/** A running query whose rows the driver takes a frame at a time. It reads only as far as the driver has come. */
import { invalidInput } from '../../base/errors.js';
import { type JsonObject, JsonText } from '../../base/json.js';
import type { Interceptor } from '../../database/caller.js';
import type { Database } from '../../database/database.js';
import { parseStatement, requestOfBody, runSql } from '../../database/sql.js';
import { asJsonTexts } from '../../query/render.js';
import type { SqlParameter } from '../../sql/literals.js';
import type { PlannedColumn } from '../../sql/plan-statement.js';

export interface JdbcQuery {
  readonly sql: string;
  readonly context: JsonObject;
  readonly parameters: readonly SqlParameter[];
  /** Otherwise the statement is only planned. */
  readonly wantsRows: boolean;
  readonly interceptor?: Interceptor;
}

export interface Frame {
  readonly offset: number;
  readonly done: boolean;
  readonly rows: JsonText;
}

export class Cursor {
  /** Known once a frame has been taken. */
  columns: readonly PlannedColumn[] = [];
  /** The number of rows taken. */
  offset = 0;
  private readonly controller = new AbortController();
  private readonly pieces: AsyncGenerator<string[], void>;
  private readonly unsent: string[] = [];
  private isExhausted = false;

  constructor(database: Database, { sql, context, parameters, wantsRows, interceptor }: JdbcQuery) {
    const warnings = database.collectWarnings();
    const onColumns = (columns: readonly PlannedColumn[]) => {
      this.columns = columns;
    };
    const request = parseStatement({
      ...requestOfBody({ query: sql, context, resultFormat: 'array' }, warnings.warn),
      parameters,
      jdbc: { wantsRows, onColumns },
    });
    // The driver makes a `java.sql.Array` of an array, whatever the statement has SET.
    const withArrays = { ...request, context: { ...request.context, sqlStringifyArrays: false } };
    this.pieces = runSql(database, withArrays, asJsonTexts, {
      warnings,
      interceptor,
      signal: this.controller.signal,
    }).pieces;
  }

  async frame(offset: number, size: number): Promise<Frame> {
    // A row more than the frame holds shows whether it is the last.
    while (!this.isExhausted && this.unsent.length <= size) {
      const next = await this.pieces.next();
      if (next.done) this.isExhausted = true;
      else this.unsent.push(...next.value);
    }
    // A generator that has failed or was stopped looks complete to the next reader.
    this.controller.signal.throwIfAborted();
    this.checkOffset(offset);
    const rows = this.unsent.splice(0, size);
    this.offset += rows.length;
    const done = this.isExhausted && this.unsent.length === 0;
    return { offset, done, rows: new JsonText(`[${rows.join(',')}]`) };
  }

  checkOffset(offset: number): void {
    if (offset === this.offset) return;
    throw invalidInput('offset', `a result can only be read forward; expected ${this.offset} but got ${offset}`);
  }

  close(): void {
    this.controller.abort(invalidInput('', 'The result is closed; execute the statement again'));
  }
}
