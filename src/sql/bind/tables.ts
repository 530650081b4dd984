/** The tables that a statement can name: datasources, lookups, and those that describe the system. */
import { commonType } from '../../base/cast.js';
import { invalidInput, suggest } from '../../base/errors.js';
import { TIME_COLUMN } from '../../base/types.js';
import type { NamedExpr, Plan } from '../../engine/plan.js';
import { cast, column, eachValue } from '../../expression/expr.js';
import { lookupTable } from '../../query/data-source.js';
import type { Snapshot } from '../../store/store.js';
import type { Slice } from '../../store/timeline.js';
import { SCHEMAS } from '../system/information-schema.js';
import { systemTable, systemTableNames } from '../system-tables.js';
import { LOOKUP_COLUMNS, schemaOf, type TableColumn } from '../table-schema.js';
import { sqlTypeOf } from '../types.js';
import type { Relation, RelationColumn } from './relation.js';
import type { StatementContext } from './statement.js';

/** A datasource's schema is one object for as long as its segments stay the same. */
const conversionsBySchema = new WeakMap<readonly TableColumn[], NamedExpr[]>();

export function bindTable(path: readonly string[], statement: StatementContext): Relation {
  const { execution, catalog } = statement;
  const name = path[path.length - 1];
  const schema = path.slice(0, -1).join('.') || 'druid';
  if (!SCHEMAS.includes(schema)) {
    const fullName = path.join('.');
    const isOneName = schemaOf(fullName, execution.snapshot) !== undefined;
    const cure = isOneName ? `write "${fullName}" in double quotes` : suggest(schema, SCHEMAS);
    throw invalidInput('', `Object '${schema}' not found; ${cure}`);
  }
  if (schema === 'druid') return bindDataSources([name], statement);
  if (schema === 'lookup' && execution.lookups.has(name)) {
    const rows: Plan = { kind: 'table', table: lookupTable(name, execution) };
    return { ...withIds(rows, LOOKUP_COLUMNS, [schema, name], statement), origin: 'direct' };
  }
  const system = systemTable(schema, name, catalog, execution);
  if (system) {
    const rows: Plan = { kind: 'table', table: system.table };
    return { ...withIds(rows, system.columns, [schema, name], statement), origin: 'system' };
  }
  const known = schema === 'lookup' ? [...execution.lookups.keys()] : systemTableNames(schema);
  throw invalidInput('', `Object '${name}' not found within '${schema}'; ${suggest(name, known)}`);
}

/** One datasource or, for `TABLE(APPEND(...))`, several with their columns matched by name. */
export function bindDataSources(names: readonly string[], statement: StatementContext): Relation {
  const { snapshot, probe } = statement.execution;
  const schema = mergedSchema(names, snapshot);
  for (const name of names) {
    statement.dataSources.add(name);
    probe?.touched.dataSources.add(name);
  }
  const slices = names.flatMap((name) => snapshot.timeline.slices(name));
  const scan: Plan = { kind: 'scan', slices, inOrder: true };
  const input: Plan = {
    kind: 'project',
    input: scan,
    columns: conversionsBySchema.getOrInsertComputed(schema, () => conversions(schema, slices, snapshot)),
    keepsInput: true,
  };
  return { ...withIds(input, schema, names.length === 1 ? ['druid', names[0]] : [], statement), origin: 'table' };
}

function mergedSchema(names: readonly string[], snapshot: Snapshot): readonly TableColumn[] {
  const schemas = names.map((name) => {
    const schema = schemaOf(name, snapshot);
    if (schema) return schema;
    throw invalidInput('', `Object '${name}' not found; ${suggest(name, snapshot.timeline.dataSources())}`);
  });
  if (schemas.length === 1) return schemas[0];
  return [...Map.groupBy(schemas.flat(), ({ name }) => name)].map(([name, namesakes]) => ({
    name,
    type: namesakes.map(({ type }) => type).reduce(commonType),
  }));
}

/** Only a column that some segment lacks, or stores in another type, may need converting. */
function conversions(schema: readonly TableColumn[], slices: readonly Slice[], snapshot: Snapshot): NamedExpr[] {
  const packs = [...new Set(slices.map(({ segment }) => snapshot.packOf(segment)))];
  const allStored = packs.flatMap((pack) => pack.columns);
  const storedByName = Map.groupBy(allStored, ({ name }) => name);
  const isUniform = ({ name, type }: TableColumn) =>
    storedByName.get(name)?.filter((stored) => stored.type === type).length === packs.length;
  // A column that a file lacks reads as null strings. A cast would hide from aggregates that a row has several values.
  const isAllText = ({ name, type }: TableColumn) =>
    type === 'STRING' && storedByName.get(name)?.every((stored) => stored.type === type);
  const convert = ({ name, type }: TableColumn) => {
    const converted = cast(column(name), type);
    return { name, expr: type === 'STRING' ? eachValue(converted) : converted };
  };
  return schema.filter((each) => !isUniform(each) && !isAllText(each)).map(convert);
}

export function withIds(
  input: Plan,
  schema: readonly TableColumn[],
  qualifier: readonly string[],
  statement: StatementContext,
): Pick<Relation, 'plan' | 'columns'> {
  const columns = schema.map(({ name, type }): RelationColumn => {
    return { name, id: statement.newId(name), type: name === TIME_COLUMN ? 'TIMESTAMP' : sqlTypeOf(type), qualifier };
  });
  const renamed = columns.map(({ name, id }) => ({ name: id, expr: column(name) }));
  return { plan: { kind: 'project', input, columns: renamed }, columns };
}
