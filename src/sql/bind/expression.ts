/** Binds a SQL expression to the one expression tree. */
import { atField, invalidInput, notSupported } from '../../base/errors.js';
import { and, anyValue, type Expr, or } from '../../expression/expr.js';
import { asCondition, castTo, sqlTypeNamed } from '../cast.js';
import { SQL_AGGREGATES } from '../functions/aggregates/index.js';
import { checkFinite } from '../functions/constants.js';
import type { SqlFunction } from '../functions/definition.js';
import { SQL_FUNCTIONS } from '../functions/index.js';
import { cureForUnknownFunction } from '../functions/unknown.js';
import { isWindowFunction } from '../functions/windows.js';
import { bindLiteral, bindParameter } from '../literals.js';
import type { Call, Node, Placed } from '../syntax/tree.js';
import type { Typed } from '../types.js';
import type { Scope } from './scope.js';
import type { StatementContext } from './statement.js';

export type SubqueryNode = Extract<Node, { kind: 'inQuery' | 'exists' | 'scalarQuery' }>;

/** Where an expression stands, which decides what its names mean and what it may contain. */
export interface Clause {
  /** As a message names it, such as `the WHERE clause`. */
  readonly name: string;
  readonly scope: Scope;
  /** A name that is looked up before the columns, such as an alias in ORDER BY. */
  alias?(name: string): Typed | undefined;
  aggregate?(call: Call): Typed;
  window?(call: Call): Typed;
  subquery?(node: SubqueryNode, binder: ExpressionBinder): Typed;
}

const CONNECTIVES = new Set(['AND', 'OR', 'NOT', 'IS TRUE', 'IS FALSE']);

export function isAggregateCall({ name, over }: Call): boolean {
  return !over && (SQL_AGGREGATES.has(name) || name === 'GROUPING' || name === 'GROUPING_ID');
}

export function checkArity({ name, arity: [least, most], doc }: Omit<SqlFunction, 'bind'>, count: number): void {
  if (count >= least && count <= most) return;
  throw invalidInput('', `Invalid number of arguments to function '${name}'${doc ? `; write ${doc.usage}` : ''}`);
}

/** A `?` that has no value yet takes the type of its operator's other operand. */
function withParametersTyped(operands: readonly Typed[]): readonly Typed[] {
  const other = operands.find(({ type }) => type !== 'NULL');
  return other ? operands.map((operand) => operand.typedAs?.(other.type) ?? operand) : operands;
}

export class ExpressionBinder {
  constructor(
    readonly statement: StatementContext,
    private readonly clause: Clause,
  ) {}

  value(node: Node): Typed {
    return this.statement.at(node, () => checkFinite(this.bind(node, false)));
  }

  column(name: string): Typed | undefined {
    return this.clause.scope.find([name]);
  }

  /** As a filter, each test of a multi-value string asks by itself whether any value passes. */
  condition(node: Node): Expr {
    return this.statement.at(node, () => {
      const condition = asCondition(this.bind(node, true));
      return node.kind === 'call' && CONNECTIVES.has(node.name) ? condition : anyValue(condition);
    });
  }

  /** Calls a function or an operator on arguments that are bound already. */
  apply(name: string, args: readonly Typed[], { at }: Placed, isFilter = false): Typed {
    return this.invoke({ kind: 'call', name, args: [], at }, args, isFilter);
  }

  private bind(node: Node, isFilter: boolean): Typed {
    const { session, parameters } = this.statement;
    switch (node.kind) {
      case 'name':
        return (node.path.length === 1 && this.clause.alias?.(node.path[0])) || this.clause.scope.get(node.path);
      case 'parameter':
        if (node.index < parameters.length) return bindParameter(parameters[node.index], session);
        throw invalidInput('', `No value bound for parameter ${node.index + 1}; pass a value for each "?"`);
      case 'call':
        return this.call(node, isFilter);
      case 'cast': {
        const [value, type] = [this.part(node.value), sqlTypeNamed(node.type)];
        return value.typedAs?.(type) ?? castTo(value, type, session);
      }
      case 'case': {
        const branches = node.branches.flatMap(({ when, result }) => [this.part(when), this.part(result)]);
        return this.apply('CASE', [...branches, this.part(node.otherwise ?? { kind: 'null', at: node.at })], node);
      }
      case 'inList':
        return this.inList(node.value, node.list, isFilter);
      case 'row':
        throw invalidInput('', 'A row of values can only be compared with another, by =, <> or IN');
      case 'inQuery':
      case 'exists':
      case 'scalarQuery':
        if (!this.clause.subquery) throw notSupported(`A subquery in ${this.clause.name}`);
        return this.clause.subquery(node, this);
      default:
        return bindLiteral(node, session);
    }
  }

  private call(node: Call, isFilter: boolean): Typed {
    const { clause } = this;
    if (node.over) {
      if (!clause.window) throw invalidInput('', `A window function is not allowed in ${clause.name}; use a subquery`);
      return clause.window(node);
    }
    if (isAggregateCall(node)) {
      if (!clause.aggregate) throw invalidInput('', `Aggregate expression is illegal in ${clause.name}`);
      return clause.aggregate(node);
    }
    if (node.filter || node.isDistinct || node.isStar || node.orderBy?.length) {
      this.functionNamed(node.name);
      throw invalidInput('', `${node.name} is no aggregate, so it takes no FILTER, DISTINCT, ORDER BY or *`);
    }
    const [left, right] = node.args;
    if ((node.name === '=' || node.name === '<>') && left.kind === 'row') {
      const equal: Typed = { type: 'BOOLEAN', expr: this.rowsEqual(left.values.map(this.part), right, isFilter) };
      return node.name === '=' ? equal : this.apply('NOT', [equal], node);
    }
    const operand = (arg: Node): Typed =>
      isFilter && CONNECTIVES.has(node.name) ? { type: 'BOOLEAN', expr: this.condition(arg) } : this.part(arg);
    return this.invoke(node, node.args.map(operand), isFilter);
  }

  /** A value inside another, which may yet be folded away. */
  private readonly part = (node: Node) => this.statement.at(node, () => this.bind(node, false));

  private invoke(node: Call, given: readonly Typed[], isFilter: boolean): Typed {
    const definition = this.functionNamed(node.name);
    checkArity(definition, given.length);
    const args = definition.doc || node.name === 'CASE' ? given : withParametersTyped(given);
    // The place of a mistake says more than a symbol in front of it would.
    const field = /^\w/.test(node.name) ? node.name : '';
    return atField(field, () => definition.bind({ args, node, session: this.statement.session, isFilter }));
  }

  private functionNamed(name: string): SqlFunction {
    const definition = SQL_FUNCTIONS.get(name);
    if (definition) return definition;
    if (isWindowFunction(name)) throw invalidInput('', `${name} is a window function, so it needs an OVER clause`);
    throw invalidInput('', `No match found for function signature ${name}; ${cureForUnknownFunction(name)}`);
  }

  private inList(value: Node, list: readonly Node[], isFilter: boolean): Typed {
    if (value.kind !== 'row') return this.apply('IN', [value, ...list].map(this.part), value, isFilter);
    const values = value.values.map(this.part);
    return { type: 'BOOLEAN', expr: or(list.map((row) => this.rowsEqual(values, row, isFilter))) };
  }

  private rowsEqual(values: readonly Typed[], other: Node, isFilter: boolean): Expr {
    if (other.kind !== 'row' || other.values.length !== values.length) {
      throw this.statement.error(other, `Expected a row of ${values.length} values`);
    }
    return and(
      values.map((value, index) => this.apply('=', [value, this.part(other.values[index])], other, isFilter).expr),
    );
  }
}
