/** Binds a table function that reads files. The input is read once for each call, when a plan first needs it. */
import { invalidInput } from '../../base/errors.js';
import type { Plan } from '../../engine/plan.js';
import { call, column, literal } from '../../expression/expr.js';
import { ExternalTable } from '../../ingest/external-table.js';
import { tableOf } from '../../segment/table.js';
import { type Relation, type Surroundings, whole } from '../bind/relation.js';
import type { StatementContext } from '../bind/statement.js';
import { withIds } from '../bind/tables.js';
import { taskSettingsOf } from './settings.js';
import { describeCall, type TableCall } from './table-functions.js';

export function bindExternal(node: TableCall, { statement, isProbe }: Surroundings): Relation {
  const { externalTables, session } = statement;
  const external = externalTables.get(node) ?? statement.at(node, () => externalTableOf(node, statement));
  externalTables.set(node, external);
  const rows: Plan = isProbe ? { kind: 'table', table: tableOf(0, []) } : external.plan();
  const texts = external.columns.filter(({ type }) => type === 'STRING').map(({ name }) => name);
  const plan = taskSettingsOf(session).removeNullBytes ? withoutNullBytes(rows, texts) : rows;
  return { ...withIds(plan, external.columns, [], statement), origin: 'direct' };
}

function externalTableOf(node: TableCall, statement: StatementContext): ExternalTable {
  const { catalog, session, execution } = statement;
  const { input, columns } = describeCall(node, statement);
  if (!catalog.inputAccess) {
    throw invalidInput('', `Cannot use [${node.name}] with SQL engine [native]; send it to /druid/v2/sql/task`);
  }
  const { maxParseExceptions } = taskSettingsOf(session);
  const maxBadRows = maxParseExceptions < 0 ? Number.POSITIVE_INFINITY : maxParseExceptions;
  return new ExternalTable(input, columns, { ...catalog.inputAccess, maxBadRows }, execution);
}

function withoutNullBytes(input: Plan, names: readonly string[]): Plan {
  const cleaned = (name: string) => call('replace', [column(name), literal('STRING', '\0'), literal('STRING', '')]);
  const columns = names.map((name) => ({ name, expr: whole(cleaned(name)) }));
  return { kind: 'project', input, columns, keepsInput: true };
}
