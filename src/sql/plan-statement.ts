/** From a SQL statement to the one plan. */
import type { JsonObject } from '../base/json.js';
import { parseRequest } from '../base/schema.js';
import type { ColumnType } from '../base/types.js';
import type { Execution } from '../engine/execution.js';
import { optimize } from '../engine/optimize/index.js';
import type { Plan } from '../engine/plan.js';
import { bind } from '../expression/bind.js';
import { columnsOf } from '../expression/expr.js';
import { vectorOf } from '../segment/build-vector.js';
import { tableOf } from '../segment/table.js';
import { bindOutermostQuery } from './bind/query.js';
import { passThrough, type Relation, type RelationColumn } from './bind/relation.js';
import { type Settings, settingsSchema } from './bind/settings.js';
import { StatementContext } from './bind/statement.js';
import { explain } from './explain.js';
import type { Session } from './functions/definition.js';
import type { SqlParameter } from './literals.js';
import { finalizedSketches } from './outer-sketches.js';
import { withListsAsShown } from './shown-lists.js';
import type { Statement } from './syntax/tree.js';
import type { SqlCatalog } from './system-tables.js';
import { nativeTypeOf, type SqlType, typeNameOf } from './types.js';

export type { SqlParameter };

export interface PlannedColumn {
  readonly name: string;
  readonly type: SqlType;
  /** The name of `type` in a header. */
  readonly sqlType: string;
  readonly nativeType: ColumnType;
  /** Its name in the plan. */
  readonly vectorName: string;
}

export interface PlannedStatement {
  readonly columns: readonly PlannedColumn[];
  readonly plan: Plan;
  readonly context: JsonObject;
  readonly zone: string;
}

interface Request {
  readonly statement: Statement;
  readonly parameters: readonly SqlParameter[];
  /** With the statement's SET values applied. */
  readonly context: JsonObject;
}

const NO_COLUMNS = tableOf(0, []);

export async function planStatement(
  text: string,
  request: Request,
  catalog: SqlCatalog,
  execution: Execution,
): Promise<PlannedStatement> {
  const { statement: syntax, context } = request;
  const statement = openStatement(text, request, catalog, execution);
  const relation = withListsAsShown(await bindOutermostQuery(syntax.query, statement), statement);
  const { columns } = relation;
  const plan = planResult(relation, statement);
  const result = syntax.isExplain ? rowOf(explain(plan, columns, statement.dataSources), execution) : { plan, columns };
  return { plan: result.plan, columns: result.columns.map(plannedColumnOf), context, zone: statement.session.zone };
}

export function openStatement(
  text: string,
  { parameters, context }: Request,
  catalog: SqlCatalog,
  execution: Execution,
) {
  const settings = parseRequest(settingsSchema, context, 'context', execution.warn);
  return new StatementContext(text, parameters, settings, sessionOf(settings, context, execution), catalog, execution);
}

/** The optimized plan of just the result's columns. */
export function planResult(
  { plan: input, columns }: Pick<Relation, 'plan' | 'columns'>,
  statement: StatementContext,
): Plan {
  const ids = columns.map(({ id }) => id);
  const outputs = statement.settings.sqlFinalizeOuterSketches
    ? finalizedSketches(input, columns, statement.session.warn)
    : passThrough(ids);
  return optimize({ kind: 'project', input, columns: outputs }, ids);
}

function sessionOf(settings: Settings, context: JsonObject, { warn, lookups, now }: Execution): Session {
  return {
    zone: settings.sqlTimeZone,
    now: settings.sqlCurrentTimestamp ?? now,
    useApproximateCountDistinct: settings.useApproximateCountDistinct,
    context,
    warn,
    computedColumns: new Set(),
    constantOf: (expr) => {
      if (expr.kind === 'literal') return expr.value;
      return columnsOf(expr).size === 0 ? bind(expr, NO_COLUMNS, lookups).constant : undefined;
    },
  };
}

function rowOf(cells: Record<string, string>, { scope }: Execution): { plan: Plan; columns: RelationColumn[] } {
  const vectors = Object.entries(cells).map(([name, value]) => [name, vectorOf('STRING', [value], scope)] as const);
  return {
    plan: { kind: 'table', table: tableOf(1, vectors) },
    columns: Object.keys(cells).map((name) => ({ name, id: name, type: 'VARCHAR' })),
  };
}

export function plannedColumnOf({ name, id, type }: RelationColumn): PlannedColumn {
  return { name, type, sqlType: typeNameOf(type), nativeType: nativeTypeOf(type), vectorName: id };
}
