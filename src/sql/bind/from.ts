/** Binds a FROM clause. */
import { invalidInput } from '../../base/errors.js';
import { and } from '../../expression/expr.js';
import type { From } from '../syntax/tree.js';
import { Correlation } from './correlation.js';
import { filterByOn, type Join, joinRelations } from './join.js';
import { bindPivot, bindUnpivot } from './pivot.js';
import { aliased, type CommonTableEntry, type Relation, type Surroundings } from './relation.js';
import { Scope } from './scope.js';
import type { StatementContext } from './statement.js';
import { bindDataSources, bindTable } from './tables.js';
import { bindUnnest } from './unnest.js';
import { ONE_ROW } from './values.js';

export async function bindFrom(from: From, surroundings: Surroundings): Promise<Relation> {
  const { statement, commonTables } = surroundings;
  const source = unaliased(from);
  if (source.kind === 'unnest') return bindUnnest(ONE_ROW, source, from, surroundings);
  switch (from.kind) {
    case 'table': {
      const common = from.path.length === 1 ? commonTables.get(from.path[0]) : undefined;
      return common ? bindCommonTable(common, surroundings) : statement.at(from, () => bindTable(from.path, statement));
    }
    case 'subquery':
      return surroundings.bindQuery(from.query, surroundings);
    case 'function':
      if (from.name === 'APPEND') return statement.at(from, () => bindAppend(from, statement));
      // A statement that reads no file never pays for loading the file readers.
      return (await import('../ingest/external.js')).bindExternal(from, surroundings);
    case 'aliased': {
      const relation = await bindFrom(from.source, surroundings);
      return statement.at(from, () => aliased(relation, from.alias, from.columnNames));
    }
    case 'pivot':
      return bindPivot(from, await bindFrom(from.source, surroundings), surroundings);
    case 'unpivot':
      return bindUnpivot(from, await bindFrom(from.source, surroundings), surroundings);
    default:
      return bindJoin(from as Join, surroundings);
  }
}

function unaliased(from: From): From {
  return from.kind === 'aliased' ? from.source : from;
}

async function bindCommonTable(entry: CommonTableEntry, { correlation, isProbe }: Surroundings): Promise<Relation> {
  const { table, surroundings } = entry;
  entry.isUsed = true;
  // It can be correlated only where it is read in the subquery that it was written in.
  const own = surroundings.correlation === correlation ? correlation : undefined;
  const relation = await surroundings.bindQuery(table.query, { ...surroundings, correlation: own, isProbe });
  return surroundings.statement.at(table, () => aliased(relation, table.name, table.columnNames));
}

function bindAppend({ args }: Extract<From, { kind: 'function' }>, statement: StatementContext): Relation {
  if (args.length === 0) throw invalidInput('', 'APPEND needs the name of at least one table');
  const names = args.map(({ value }) => {
    if (value.kind === 'string') return value.value;
    throw statement.error(value, 'Each argument of APPEND must be the name of a table, in single quotes');
  });
  return bindDataSources(names, statement);
}

async function bindJoin(join: Join, surroundings: Surroundings): Promise<Relation> {
  const left = await bindFrom(join.left, surroundings);
  const source = unaliased(join.right);
  const readsLeft = source.kind === 'unnest' || (source.kind === 'subquery' && source.isLateral);
  if (!readsLeft) return joinRelations(join, left, await bindFrom(join.right, surroundings), surroundings);
  if (join.type === 'RIGHT' || join.type === 'FULL') {
    const problem = `A ${join.type} join cannot keep rows that depend on its left side`;
    throw surroundings.statement.error(join.right, `${problem}; use a comma or CROSS JOIN`);
  }
  if (source.kind === 'subquery') return bindLateralJoin(join, left, surroundings);
  // Druid drops a row that has no elements even from a LEFT join.
  return filterByOn(join, await bindUnnest(left, source, join.right, surroundings), surroundings);
}

/** A LATERAL subquery is correlated with the left side. */
async function bindLateralJoin(join: Join, left: Relation, surroundings: Surroundings): Promise<Relation> {
  const correlation = new Correlation(new Scope(left.columns), surroundings.statement);
  const inside = { ...surroundings, correlation };
  let right = await bindFrom(join.right, { ...inside, isProbe: true });
  if (!surroundings.isProbe) {
    await correlation.findDomain(left.plan);
    right = await bindFrom(join.right, inside);
  }
  const sameOuterRow = and(correlation.matches());
  return joinRelations(join, left, { ...right, carriesDomain: false }, surroundings, sameOuterRow);
}
