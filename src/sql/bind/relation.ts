/** A bound query or FROM clause, and what it is bound in. */
import { invalidInput } from '../../base/errors.js';
import type { NamedExpr, Plan, SortKey } from '../../engine/plan.js';
import { cast, column, type Expr, eachValue } from '../../expression/expr.js';
import type { CommonTable, Query } from '../syntax/tree.js';
import { isSqlInteger, type SqlType, type Typed } from '../types.js';
import type { Correlation } from './correlation.js';
import type { StatementContext } from './statement.js';

export interface RelationColumn {
  readonly name: string;
  /** Its name in the plan. */
  readonly id: string;
  readonly type: SqlType;
  /** The table's alias, or its schema and name. */
  readonly qualifier?: readonly string[];
  /** A column that USING has merged into another can only be named with its qualifier. */
  readonly isMerged?: boolean;
}

/** How Druid would get at some rows, which decides what it can do with them and how it orders ties. */
export type Origin =
  /** One datasource, perhaps filtered and projected. */
  | 'table'
  /** Anything else that it reads in place: a lookup, VALUES, a union of tables, or a table that is joined or unnested. */
  | 'direct'
  /** A UNION ALL that it can only run as the whole statement. */
  | 'union'
  /** A query that it has to run first. */
  | 'groups'
  | 'subquery'
  /** INFORMATION_SCHEMA and sys, which have an engine of their own. */
  | 'system';

export interface Relation {
  readonly plan: Plan;
  readonly columns: readonly RelationColumn[];
  readonly origin: Origin;
  /** In a correlated subquery: the plan also gives the columns of the correlation's domain. */
  readonly carriesDomain?: boolean;
}

export interface CommonTableEntry {
  readonly table: CommonTable;
  /** Those of the place where it was written. */
  readonly surroundings: Surroundings;
  isUsed: boolean;
}

/** What a query can refer to besides its own FROM clause. */
export interface Surroundings {
  readonly statement: StatementContext;
  readonly commonTables: ReadonlyMap<string, CommonTableEntry>;
  readonly correlation?: Correlation;
  /** Only names and types are wanted, so nothing is to be run. */
  readonly isProbe?: boolean;
  bindQuery(query: Query, surroundings: Surroundings): Promise<Relation>;
}

export function referenceTo({ id, type }: Pick<RelationColumn, 'id' | 'type'>): Typed {
  return { expr: column(id), type };
}

export function passThrough(ids: readonly string[]): NamedExpr[] {
  return ids.map((name) => ({ name, expr: column(name) }));
}

/** An expression as a whole, which is where Druid maps it over the values of multi-value strings. */
export function whole(expr: Expr): Expr {
  return expr.kind === 'call' ? eachValue(expr) : expr;
}

/** An integer's FLOOR or CEIL is computed as a double, and is an integer again once it is a column. */
export function asColumn({ expr, type }: Typed): Expr {
  const rounds = (part: Expr): boolean =>
    part.kind === 'call' && (part.name === 'floor' || part.name === 'ceil' || part.args.some(rounds));
  return whole(isSqlInteger(type) && rounds(expr) ? cast(expr, 'LONG') : expr);
}

/** The same rows under an alias, and perhaps with new names for the columns. */
export function aliased(relation: Relation, alias: string, names?: readonly string[]): Relation {
  const visible = relation.columns.filter(({ isMerged }) => !isMerged);
  if (names && names.length !== visible.length) {
    throw invalidInput('', `'${alias}' has ${visible.length} columns, but its list of names has ${names.length}`);
  }
  const columns = visible.map((each, index) => ({ ...each, name: names?.[index] ?? each.name, qualifier: [alias] }));
  return { ...relation, columns };
}

interface JoinOptions {
  readonly pairCondition?: Expr;
  readonly keepsLeft?: boolean;
  readonly keepsRight?: boolean;
}

/** The optimizer finds the keys, among the equalities in the condition and above it. */
export function joined(left: Plan, right: Plan, options: JoinOptions = {}): Plan {
  const { pairCondition, keepsLeft = false, keepsRight = false } = options;
  return { kind: 'join', left, right, keys: [], pairCondition, keepsLeft, keepsRight };
}

export function sorted(input: Plan, keys: readonly SortKey[]): Plan {
  return keys.length === 0 ? input : { kind: 'sort', input, keys };
}

/** A row for each value that a multi-value string has, as GROUP BY sees them. */
export function splitForGrouping(rows: Plan, keys: readonly NamedExpr[]): Plan {
  return keys.reduce((input: Plan, key): Plan => ({ kind: 'unnest', input, column: key, grouping: true }), rows);
}
