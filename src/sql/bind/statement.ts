/** What is shared while one statement is bound. */
import { DruidError } from '../../base/errors.js';
import { collect } from '../../engine/execute.js';
import type { Execution } from '../../engine/execution.js';
import { optimize } from '../../engine/optimize/index.js';
import type { Plan } from '../../engine/plan.js';
import type { Expr } from '../../expression/expr.js';
import type { ExternalTable } from '../../ingest/external-table.js';
import type { Table } from '../../segment/table.js';
import type { Session, StoredForm } from '../functions/definition.js';
import type { SqlParameter } from '../literals.js';
import { sqlError } from '../syntax/place.js';
import type { From, Placed, Query } from '../syntax/tree.js';
import type { SqlCatalog } from '../system-tables.js';
import type { Settings } from './settings.js';
import type { Answer } from './subquery-answer.js';

const PLACE = /\(line \[\d+], column \[\d+]\)$/;

/** A call of an aggregate that has a stored form, over the columns of its folds. */
export interface AggregateState extends Omit<StoredForm, 'state'> {
  readonly finished: Expr;
  readonly state: Expr;
}

export class StatementContext {
  /** The results of subqueries that refer to nothing outside them. Each is run once, while planning. */
  readonly answers = new Map<Query, Answer>();
  /** Those that the statement names. */
  readonly dataSources = new Set<string>();
  readonly externalTables = new Map<From, ExternalTable>();
  readonly aggregateStates: AggregateState[] = [];
  private idCount = 0;

  constructor(
    private readonly text: string,
    readonly parameters: readonly SqlParameter[],
    readonly settings: Settings,
    readonly session: Session,
    readonly catalog: SqlCatalog,
    readonly execution: Execution,
  ) {}

  /** Every column of a plan has a name of its own, so that no two clash wherever the optimizer moves them. */
  newId(hint: string): string {
    return `${hint}#${this.idCount++}`;
  }

  /** Runs a plan whose rows the rest of the statement depends on. */
  run(plan: Plan, ids: readonly string[]): Promise<Table> {
    return collect(optimize(plan, ids), this.execution);
  }

  error({ at }: Placed, problem: string): DruidError {
    return sqlError(this.text, at, problem);
  }

  /** Runs `action`, and gives any mistake that it reports this place, unless it has one. */
  at<T>(node: Placed, action: () => T): T {
    try {
      return action();
    } catch (error) {
      const isUnplaced = error instanceof DruidError && error.code === 'invalidInput' && !PLACE.test(error.message);
      throw isUnplaced ? this.error(node, error.message) : error;
    }
  }
}
