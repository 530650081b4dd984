/** A bound query or FROM clause, and how names are looked up in it. */
import { invalidInput, suggest } from '../../base/errors.js';
import type { NamedExpr, Plan } from '../../engine/plan.js';
import { column, type Expr, eachValue } from '../../expression/expr.js';
import type { CommonTable, Query } from '../syntax/tree.js';
import type { SqlType, Typed } from '../types.js';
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

export interface Relation {
  readonly plan: Plan;
  readonly columns: readonly RelationColumn[];
  /** In a correlated subquery: the plan also gives the columns of the correlation's domain. */
  readonly carriesDomain?: boolean;
  /** The rows come straight from stored segments. */
  readonly isStored?: boolean;
}

/** What a query can refer to besides its own FROM clause. */
export interface Surroundings {
  readonly statement: StatementContext;
  readonly commonTables: ReadonlyMap<string, { readonly table: CommonTable; readonly surroundings: Surroundings }>;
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

export function isQualifiedBy({ qualifier = [] }: RelationColumn, path: readonly string[]): boolean {
  return path.length <= qualifier.length && path.every((part, index) => part === qualifier.at(index - path.length));
}

/** Looks up the names in one SELECT. */
export class Scope {
  /** Some name has been found in an enclosing query. */
  reachesOut = false;

  constructor(
    readonly columns: readonly RelationColumn[],
    private readonly correlation?: Correlation,
  ) {}

  find(path: readonly string[]): Typed | undefined {
    const name = path[path.length - 1];
    const qualifier = path.slice(0, -1);
    const isVisible = (candidate: RelationColumn) =>
      qualifier.length === 0 ? !candidate.isMerged : isQualifiedBy(candidate, qualifier);
    const found = this.columns.filter((candidate) => candidate.name === name && isVisible(candidate));
    if (found.length > 1) throw invalidInput('', `Column '${name}' is ambiguous; put its table's name in front`);
    if (found.length === 1) return referenceTo(found[0]);
    const outer = this.correlation?.find(path);
    this.reachesOut ||= outer !== undefined;
    return outer;
  }

  get(path: readonly string[]): Typed {
    const found = this.find(path);
    if (found) return found;
    const name = path[path.length - 1];
    const qualifier = path.slice(0, -1);
    const candidates = this.columns.filter((candidate) => isQualifiedBy(candidate, qualifier));
    if (qualifier.length > 0 && candidates.length === 0) throw this.unknownTable(qualifier);
    const place = qualifier.length > 0 ? `table '${qualifier.join('.')}'` : 'any table';
    const names = candidates.map((candidate) => candidate.name);
    throw invalidInput('', `Column '${name}' not found in ${place}; ${suggest(name, names)}`);
  }

  unknownTable(qualifier: readonly string[]): Error {
    const tables = new Set(this.columns.flatMap((candidate) => candidate.qualifier?.slice(-1) ?? []));
    const name = qualifier.join('.');
    return invalidInput('', `Table '${name}' not found; ${suggest(name, [...tables])}`);
  }
}
