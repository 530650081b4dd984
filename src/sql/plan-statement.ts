/** From a SQL statement to the one plan. */
import * as v from 'valibot';
import type { JsonObject } from '../base/json.js';
import { flag, integer, parseRequest } from '../base/schema.js';
import type { ColumnType } from '../base/types.js';
import type { Execution } from '../engine/execution.js';
import { optimize } from '../engine/optimize/index.js';
import type { Plan } from '../engine/plan.js';
import { bind } from '../expression/bind.js';
import { columnsOf, type Expr } from '../expression/expr.js';
import { vectorOf } from '../segment/build-vector.js';
import { tableOf } from '../segment/table.js';
import { instantSchema, zoneSchema } from '../time/schema.js';
import { bindQuery } from './bind/query.js';
import { passThrough } from './bind/relation.js';
import { StatementContext } from './bind/statement.js';
import { explain } from './explain.js';
import type { Session } from './functions/definition.js';
import type { SqlParameter } from './literals.js';
import { finalizedSketches } from './outer-sketches.js';
import type { Statement } from './syntax/tree.js';
import type { SqlCatalog } from './system-tables.js';
import { nativeTypeOf, typeNameOf } from './types.js';

export type { SqlParameter };

export interface PlannedColumn {
  readonly name: string;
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

const settingsSchema = v.looseObject({
  sqlTimeZone: v.nullish(zoneSchema, 'UTC'),
  sqlCurrentTimestamp: v.nullish(instantSchema),
  sqlOuterLimit: v.nullish(integer(0)),
  sqlFinalizeOuterSketches: v.nullish(flag, false),
  useApproximateCountDistinct: v.nullish(flag, true),
});

const NO_COLUMNS = tableOf(0, []);

export async function planStatement(
  text: string,
  request: Request,
  catalog: SqlCatalog,
  execution: Execution,
): Promise<PlannedStatement> {
  const { statement: syntax, parameters, context } = request;
  const { warn, lookups, scope } = execution;
  const settings = parseRequest(settingsSchema, context, 'context', warn);
  const session: Session = {
    zone: settings.sqlTimeZone,
    now: settings.sqlCurrentTimestamp ?? Date.now(),
    useApproximateCountDistinct: settings.useApproximateCountDistinct,
    context,
    warn,
    constantOf: (expr: Expr) => {
      if (expr.kind === 'literal') return expr.value;
      return columnsOf(expr).size === 0 ? bind(expr, NO_COLUMNS, lookups).constant : undefined;
    },
  };
  const statement = new StatementContext(text, parameters, session, catalog, execution);
  const { plan: rows, columns } = await bindQuery(syntax.query, { statement, commonTables: new Map(), bindQuery });
  const count = settings.sqlOuterLimit;
  const ids = columns.map(({ id }) => id);
  const input: Plan = count === null || count === undefined ? rows : { kind: 'limit', input: rows, count };
  const outputs = settings.sqlFinalizeOuterSketches ? finalizedSketches(rows, columns, warn) : passThrough(ids);
  const plan = optimize({ kind: 'project', input, columns: outputs }, ids);
  const { zone } = session;
  if (!syntax.isExplain) {
    const planned = columns.map(({ name, id, type }) => ({
      name,
      sqlType: typeNameOf(type),
      nativeType: nativeTypeOf(type),
      vectorName: id,
    }));
    return { plan, columns: planned, context, zone };
  }
  const cells = Object.entries(explain(plan, columns));
  return {
    plan: {
      kind: 'table',
      table: tableOf(
        1,
        cells.map(([name, value]) => [name, vectorOf('STRING', [value], scope)]),
      ),
    },
    columns: cells.map(([name]) => ({ name, sqlType: 'VARCHAR', nativeType: 'STRING', vectorName: name })),
    context,
    zone,
  };
}
