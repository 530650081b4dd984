/** The tables that a statement can name: datasources, lookups, and those that describe the system. */
import { commonType } from '../../base/cast.js';
import { groupItems } from '../../base/collections.js';
import { compareScalars } from '../../base/compare.js';
import { invalidInput, suggest } from '../../base/errors.js';
import { type ColumnType, TIME_COLUMN } from '../../base/types.js';
import type { Plan } from '../../engine/plan.js';
import { cast, column } from '../../expression/expr.js';
import { lookupTable } from '../../query/data-source.js';
import type { Table } from '../../segment/table.js';
import { systemTable, systemTableNames } from '../system-tables.js';
import { schemaOf } from '../table-schema.js';
import { sqlTypeOf } from '../types.js';
import type { Relation } from './relation.js';
import type { StatementContext } from './statement.js';

type Schema = readonly { readonly name: string; readonly type: ColumnType }[];

const SCHEMAS = ['druid', 'lookup', 'sys', 'INFORMATION_SCHEMA', 'view'];
const LOOKUP_SCHEMA: Schema = [
  { name: 'k', type: 'STRING' },
  { name: 'v', type: 'STRING' },
];

export function bindTable(path: readonly string[], statement: StatementContext): Relation {
  const { execution, catalog } = statement;
  const name = path[path.length - 1];
  const [schema = 'druid', ...excess] = path.slice(0, -1).reverse();
  if (!SCHEMAS.includes(schema) || excess.some((catalogName) => catalogName !== 'druid')) {
    const cure = schemaOf(path.join('.'), execution.snapshot)
      ? `write "${path.join('.')}" in double quotes`
      : suggest(schema, SCHEMAS);
    throw invalidInput('', `Object '${schema}' not found; ${cure}`);
  }
  const inMemory = (table: Table, columns: Schema) =>
    relationOf({ kind: 'table', table }, columns, [schema, name], statement);
  if (schema === 'druid') return bindDataSources([name], statement);
  if (schema === 'lookup' && execution.lookups.has(name)) return inMemory(lookupTable(name, execution), LOOKUP_SCHEMA);
  const system = systemTable(schema, name, catalog, execution);
  if (system) return inMemory(system.table, system.columns);
  const known = schema === 'lookup' ? [...execution.lookups.keys()] : systemTableNames(schema);
  throw invalidInput('', `Object '${name}' not found within '${schema}'; ${suggest(name, known)}`);
}

/** One datasource or, for `TABLE(APPEND(...))`, several with their columns matched by name. */
export function bindDataSources(names: readonly string[], statement: StatementContext): Relation {
  const { snapshot } = statement.execution;
  const columns = names.flatMap((name) => {
    const schema = schemaOf(name, snapshot);
    if (!schema)
      throw invalidInput('', `Object '${name}' not found; ${suggest(name, snapshot.timeline.dataSources())}`);
    return schema;
  });
  const schema = [...groupItems(columns, ({ name }) => name)].map(([name, all]) => ({
    name,
    type: all.map(({ type }) => type).reduce(commonType),
  }));
  const slices = names.flatMap((name) => snapshot.timeline.slices(name));
  if (names.length > 1) slices.sort((a, b) => compareScalars(a.interval.start, b.interval.start));

  // Only a column that some segment stores in another type needs converting.
  const packs = new Set(slices.map(({ segment }) => snapshot.packOf(segment)));
  const storedTypes = groupItems(
    [...packs].flatMap((pack) => pack.columns),
    ({ name }) => name,
  );
  const converted = schema
    .filter(({ name, type }) => storedTypes.get(name)?.some((stored) => stored.type !== type))
    .map(({ name, type }) => ({ name, expr: cast(column(name), type) }));
  const scan: Plan = { kind: 'scan', slices, inOrder: true };
  const plan: Plan =
    converted.length === 0 ? scan : { kind: 'project', input: scan, columns: converted, keepsInput: true };
  return { ...relationOf(plan, schema, names.length === 1 ? ['druid', names[0]] : [], statement), isStored: true };
}

function relationOf(input: Plan, schema: Schema, qualifier: readonly string[], statement: StatementContext): Relation {
  const columns = schema.map(
    ({ name, type }) =>
      ({
        name,
        id: statement.newId(name),
        type: name === TIME_COLUMN ? 'TIMESTAMP' : sqlTypeOf(type),
        qualifier,
      }) as const,
  );
  return {
    plan: { kind: 'project', input, columns: columns.map(({ name, id }) => ({ name: id, expr: column(name) })) },
    columns,
  };
}
