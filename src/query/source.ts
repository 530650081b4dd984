/** A datasource, once it has been looked up for one query. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { converted } from '../base/schema.js';
import { TIME_COLUMN } from '../base/types.js';
import type { Execution } from '../engine/execution.js';
import { extended, filtered, type NamedExpr, type Plan } from '../engine/plan.js';
import { columnsOf, type Expr } from '../expression/expr.js';
import { filterSchema } from '../expression/filter/index.js';
import { type VirtualColumn, virtualColumnSchema } from '../expression/virtual-column.js';
import type { Segment } from '../store/catalog.js';
import type { Interval } from '../time/interval.js';
import type { NativeQuery } from './native-query.js';

/** What Druid would run the query on by itself: the part of one segment in one interval. Results can show this. */
export interface Piece {
  readonly interval: Interval;
  /** Absent for rows that are not stored, such as a subquery's. */
  readonly segment?: Segment;
}

export interface Source {
  /** In time order. */
  readonly pieces: readonly Piece[];
  /** The rows of these pieces. Unless `inOrder`, the pieces may be read in any order. */
  rowsOf(pieces: readonly Piece[], inOrder?: boolean): Plan;
  columnsOf(piece: Piece): readonly string[];
}

export interface DataSource {
  /** The names of the stored datasources, when this is one or a union of them. */
  readonly tables?: readonly string[];
  /** `outer` is the query that reads this datasource directly. */
  open(
    intervals: readonly Interval[],
    execution: Execution,
    outer?: Pick<NativeQuery, 'queryType' | 'context'>,
  ): Promise<Source>;
}

/** Puts each virtual column after those that it reads. */
function inDependencyOrder(columns: VirtualColumn[]): VirtualColumn[] {
  const byName = new Map<string, VirtualColumn>();
  for (const column of columns) {
    if (column.name === '' || column.name === TIME_COLUMN || byName.has(column.name)) {
      throw invalidInput('', `a virtual column cannot be named "${column.name}"; give each a name of its own`);
    }
    byName.set(column.name, column);
  }
  const ordered = new Set<VirtualColumn>();
  const visit = (column: VirtualColumn, path: readonly VirtualColumn[]) => {
    if (path.includes(column))
      throw invalidInput('', `the virtual column "${column.name}" refers to itself; rename it`);
    if (ordered.has(column)) return;
    for (const name of columnsOf(column.expr)) {
      const needed = byName.get(name);
      if (needed) visit(needed, [...path, column]);
    }
    ordered.add(column);
  };
  for (const column of columns) visit(column, []);
  return [...ordered];
}

/** The fields that pick a query's rows out of its datasource. */
export const ROW_FIELDS = {
  virtualColumns: v.nullish(v.pipe(v.array(virtualColumnSchema), converted(inDependencyOrder)), []),
  filter: v.nullish(filterSchema),
};

export interface RowSpec {
  readonly virtualColumns: readonly NamedExpr[];
  readonly filter?: Expr | null;
}

/** The rows that pass the query's filter, with its virtual columns. */
export function matchingRows(rows: Plan, { virtualColumns, filter }: RowSpec): Plan {
  return filtered(extended(rows, virtualColumns), filter);
}

/** Splits pieces, which are in time order, wherever nothing earlier reaches into what comes later. */
export function disjointGroups<P extends Piece>(pieces: readonly P[]): P[][] {
  const groups: P[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const piece of pieces) {
    if (piece.interval.start >= end) groups.push([]);
    groups[groups.length - 1].push(piece);
    end = Math.max(end, piece.interval.end);
  }
  return groups;
}
