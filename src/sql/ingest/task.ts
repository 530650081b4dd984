/**
 * A statement as a task of the type `query_controller`. It is bound twice: on arrival, without reading anything, so that
 * a mistake is refused at once, and again at its turn, against the data that the tasks before it have left.
 */
import { DruidError, invalidInput, notSupported } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { overLimit } from '../../base/limits.js';
import { parseRequest } from '../../base/schema.js';
import { timerFor } from '../../base/timer.js';
import type { Warn } from '../../base/warnings.js';
import { checkpoint } from '../../engine/checkpoint.js';
import { collect } from '../../engine/execute.js';
import { type Environment, type Execution, inNewScope } from '../../engine/execution.js';
import { addReports, emptyReport, type IngestReport } from '../../ingest/report.js';
import { idSchema } from '../../ingest/spec/data-schema.js';
import type { TaskContext } from '../../ingest/task.js';
import { asJsonTexts } from '../../query/render.js';
import { inPieces } from '../../query/run-query.js';
import type { Table } from '../../segment/table.js';
import { bindOutermostQuery } from '../bind/query.js';
import { openStatement, type PlannedColumn, plannedColumnOf, planResult } from '../plan-statement.js';
import { tableRows } from '../result-rows.js';
import type { ParsedRequest } from '../run-sql.js';
import type { Query } from '../syntax/tree.js';
import type { SqlCatalog } from '../system-tables.js';
import { loadSpecOf } from './load-spec.js';
import { withoutInputArguments } from './redact.js';
import { taskSettingsOf } from './settings.js';
import { withStates } from './states.js';
import { storeResult } from './store-result.js';

/** What Druid gives as the datasource of a task that only selects. */
const NO_DATA_SOURCE = '__query_select';
/** Druid's tasks have neither the Broker's limits nor its shortcuts. */
const TASK_CONTEXT = { maxSubqueryRows: -1, useApproximateTopN: false };

export interface StatementOutcome {
  readonly report: IngestReport;
  /** For a SELECT, each row as the text of a JSON array. */
  readonly rows?: readonly string[];
}

/** Throws for a mistake in the statement, and otherwise says what task it is. */
export function checkStatement(request: ParsedRequest, catalog: SqlCatalog, environment: Environment) {
  const { query, statement: syntax, context } = request;
  if (syntax.isExplain) throw notSupported('EXPLAIN of a statement that runs as a task');
  if (syntax.ingestion && context.sqlOuterLimit != null) {
    throw invalidInput('sqlOuterLimit', 'it cannot go with INSERT or REPLACE, which would lose rows; remove it');
  }
  return inNewScope(environment, async (execution) => {
    const { statement, columns, spec } = await bindTask(request, catalog, execution, true);
    const id = parseRequest(idSchema, `query-${context.sqlQueryId}`, 'sqlQueryId', environment.warn);
    const schema = columns
      .map(plannedColumnOf)
      .map(({ name, sqlType, nativeType }) => ({ name, type: sqlType, nativeType }));
    const payload: JsonObject = {
      sqlQuery: withoutInputArguments(query),
      sqlQueryContext: context,
      inputs: [...statement.externalTables.values()].map(({ input }) => input),
      ...(!spec && { schema }),
    };
    return { name: { type: 'query_controller', id, dataSource: spec?.dataSource ?? NO_DATA_SOURCE }, payload };
  });
}

export async function runStatement(request: ParsedRequest, catalog: SqlCatalog, context: TaskContext) {
  const { signal, warn } = context.environment;
  const { timeout } = taskSettingsOf({ context: request.context, warn });
  const deadline = new AbortController();
  const message = `The statement timed out after ${timeout} ms; raise context.timeout`;
  const timer = timerFor(timeout, () => deadline.abort(new DruidError('TIMEOUT', message, 'timeout')));
  const environment = { ...context.environment, signal: AbortSignal.any([signal, deadline.signal]) };
  try {
    return await inNewScope(environment, (execution) => run(request, catalog, { ...context, environment }, execution));
  } finally {
    timer?.close();
  }
}

async function run(
  request: ParsedRequest,
  catalog: SqlCatalog,
  context: TaskContext,
  execution: Execution,
): Promise<StatementOutcome> {
  const { statement, spec, settings, ...bound } = await bindTask(request, catalog, execution, false);
  const plan = planResult(bound, statement);
  const columns = bound.columns.map(plannedColumnOf);
  const inputs = [...statement.externalTables.values()];
  const withLosses = (report: IngestReport) => inputs.map(({ losses }) => losses).reduce(addReports, report);
  if (!spec) {
    const rows = await rowTexts(await collect(plan, execution), columns, request, execution);
    return { rows, report: withLosses(emptyReport(NO_DATA_SOURCE)) };
  }
  return { report: withLosses(await storeResult({ plan, columns, inputs }, spec, settings, context)) };
}

async function bindTask(request: ParsedRequest, catalog: SqlCatalog, execution: Execution, isProbe: boolean) {
  const { ingestion, query } = request.statement;
  const context = { ...request.context, ...TASK_CONTEXT, ...(ingestion && { sqlFinalizeOuterSketches: false }) };
  // Unlike the Broker, a task can order rows by anything.
  const warn: Warn = (code, message) => code === 'scan-order' || execution.warn(code, message);
  const statement = openStatement(request.query, { ...request, context }, catalog, { ...execution, warn });
  const settings = taskSettingsOf(statement.session);
  // CLUSTERED BY means what ORDER BY would. The writer sorts anyway, so the query needs to only if it has a limit.
  const keys = isProbe || query.limit || query.offset ? ingestion?.clusteredBy : undefined;
  const ordered: Query = keys ? { ...query, orderBy: keys.map((value) => ({ value, descending: false })) } : query;
  const relation = await bindOutermostQuery(ordered, statement, isProbe);
  const { plan, columns } = settings.finalizeAggregations ? relation : withStates(relation, statement);
  const spec = ingestion && loadSpecOf(ingestion, query, columns, statement);
  return { statement, settings, plan, columns, spec };
}

/** A task gives a time as its milliseconds. */
async function rowTexts(
  result: Table,
  planned: readonly PlannedColumn[],
  request: ParsedRequest,
  execution: Execution,
) {
  const { limits } = execution;
  if (result.rowCount > limits.maxResultRows) {
    throw overLimit(limits, 'maxResultRows', 'The result has too many rows; add a LIMIT');
  }
  const isTime = ({ sqlType }: PlannedColumn) => sqlType === 'TIMESTAMP' || sqlType === 'DATE';
  const columns = planned.map((column) => (isTime(column) ? { ...column, sqlType: 'BIGINT' } : column));
  const stringifiesArrays = String(request.context.sqlStringifyArrays) !== 'false';
  const presentation = { columns, zone: 'UTC', hasObjectRows: false, stringifiesArrays, stringifiesOthers: true };
  const texts: string[] = [];
  for (const piece of inPieces(tableRows(result, presentation))) {
    await checkpoint(execution);
    texts.push(...asJsonTexts(piece));
  }
  return texts;
}
