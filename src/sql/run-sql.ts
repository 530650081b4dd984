/** From a SQL request to the pieces of its response. It runs, stops and streams as a native query does. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { toLong } from '../base/long.js';
import { flag, integer, parseRequest, show, text } from '../base/schema.js';
import type { Warn } from '../base/warnings.js';
import { stream } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import { type PreparedQuery, renderInPieces } from '../query/run-query.js';
import type { Rows } from '../query/shape.js';
import { formatIso } from '../time/iso.js';
import { type PlannedColumn, planStatement } from './plan-statement.js';
import type { SqlRequest } from './request.js';
import { RESULT_FORMATS } from './result-format.js';
import { headerRows, tableRows } from './result-rows.js';
import { readDateTime } from './syntax/date-time.js';
import { parseSql } from './syntax/parse.js';
import type { Literal, Statement } from './syntax/tree.js';
import type { SqlCatalog } from './system-tables.js';

const ROWS_PER_BATCH = 16_384;

/** The keys that do not change the plan. */
const contextSchema = v.looseObject({
  sqlQueryId: text,
  timeout: v.nullish(integer(0)),
  sqlStringifyArrays: v.nullish(flag),
});

/** Its context has the statement's SET values applied. */
export interface ParsedRequest extends SqlRequest {
  readonly statement: Statement;
}

export function parseStatement(request: SqlRequest): ParsedRequest {
  const statement = parseSql(request.query);
  const settings = statement.settings.map(({ key, value }) => [key, contextValueOf(value)]);
  return { ...request, statement, context: { ...request.context, ...Object.fromEntries(settings) } };
}

export function prepareSql(request: ParsedRequest, catalog: SqlCatalog, warn: Warn): PreparedQuery {
  const { query, statement, parameters, context, isForLibrary = false, jdbc } = request;
  if (statement.ingestion) {
    const operation = statement.ingestion.overwrite ? 'REPLACE' : 'INSERT';
    const problem = `${operation} operations are not supported by requested SQL engine [native]`;
    throw invalidInput('', `${problem}; send the statement to /druid/v2/sql/task`);
  }
  const { sqlQueryId, timeout, sqlStringifyArrays } = parseRequest(contextSchema, context, 'context', warn);
  const stringifiesArrays = sqlStringifyArrays ?? !isForLibrary;

  async function* batches(execution: Execution): AsyncGenerator<Rows> {
    const { plan, columns, zone } = await planStatement(query, { statement, parameters, context }, catalog, execution);
    if (isForLibrary) checkNamesDiffer(columns);
    jdbc?.onColumns(columns);
    if (jdbc?.wantsRows === false) return;
    const { hasObjectRows } = RESULT_FORMATS[request.resultFormat];
    const stringifiesOthers = stringifiesArrays || !isForLibrary;
    const presentation = { columns, zone, hasObjectRows, stringifiesArrays, stringifiesOthers, hasJdbcTimes: !!jdbc };
    yield* headerRows(request, presentation);
    for await (const table of stream(plan, ROWS_PER_BATCH, execution)) yield tableRows(table, presentation);
  }

  return {
    id: sqlQueryId,
    queryType: 'sql',
    timeoutMillis: timeout ?? undefined,
    isStreamed: true,
    run: (environment, render) => renderInPieces(batches, environment, render),
  };
}

function contextValueOf(literal: Literal): Json {
  if (literal.kind === 'boolean' || literal.kind === 'string') return literal.value;
  if (literal.kind === 'number')
    return /^-?\d+$/.test(literal.text) ? toLong(BigInt(literal.text)) : Number(literal.text);
  const millis = literal.kind === 'datetime' ? readDateTime(literal.type, literal.text) : undefined;
  return millis === undefined ? null : formatIso(millis);
}

/** An object has one value for each name, so the other column would be lost unseen. */
function checkNamesDiffer(columns: readonly PlannedColumn[]): void {
  const vectorNames = new Map(columns.map(({ name, vectorName }) => [name, vectorName]));
  const hidden = columns.find(({ name, vectorName }) => vectorNames.get(name) !== vectorName);
  if (hidden) throw invalidInput('', `Two columns of the result are named ${show(hidden.name)}; rename one with AS`);
}
