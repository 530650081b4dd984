/**
 * The one expression tree, as plain data. Filters, extraction functions, virtual columns, post-aggregators, `having`
 * and ingestion transforms all lower to it. It has no types until it is bound to the columns of a table.
 */
import type { ColumnType, Long, Value } from '../base/types.js';

export type Expr =
  | { readonly kind: 'column'; readonly name: string }
  | { readonly kind: 'literal'; readonly type: ColumnType; readonly value: Value }
  /** `options` is plain data that configures the function, such as a granularity. */
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expr[]; readonly options?: unknown }
  /** Only ever an argument of a call. */
  | { readonly kind: 'lambda'; readonly parameters: readonly string[]; readonly body: Expr }
  | { readonly kind: 'variable'; readonly name: string }
  /**
   * Where `body` uses multi-value strings as if they were single, it is computed for each of their values (for each
   * combination, when there are several). `list` gives the results as a multi-value string, or as an array if they
   * are arrays, and `any` gives whether one is true. Without multi-value strings this is just `body`.
   */
  | { readonly kind: 'each'; readonly result: 'list' | 'any'; readonly body: Expr };

export function column(name: string): Expr {
  return { kind: 'column', name };
}

export function literal(type: ColumnType, value: Value): Expr {
  return { kind: 'literal', type, value };
}

export const stringLiteral = (value: string | null): Expr => literal('STRING', value);
export const longLiteral = (value: Long | null): Expr => literal('LONG', value);
export const doubleLiteral = (value: number | null): Expr => literal('DOUBLE', value);

export const NULL = stringLiteral(null);
/** A condition is a LONG: 1, 0, or null for unknown. */
export const TRUE = longLiteral(1);
export const FALSE = longLiteral(0);

export function call(name: string, args: readonly Expr[], options?: unknown): Expr {
  return { kind: 'call', name, args, options };
}

export function eachValue(body: Expr): Expr {
  return { kind: 'each', result: 'list', body };
}

export function anyValue(condition: Expr): Expr {
  return { kind: 'each', result: 'any', body: condition };
}

export function and(conditions: readonly Expr[]): Expr {
  if (conditions.length <= 1) return conditions[0] ?? TRUE;
  return call('&&', conditions);
}

/** The reverse of `and`. A subtree that occurs twice is listed once. */
export function conjunctsOf(root: Expr): Expr[] {
  const seen = new Set<Expr>();
  const visit = (condition: Expr): Expr[] => {
    if (seen.has(condition)) return [];
    seen.add(condition);
    return condition.kind === 'call' && condition.name === '&&' ? condition.args.flatMap(visit) : [condition];
  };
  return visit(root);
}

export function or(conditions: readonly Expr[]): Expr {
  if (conditions.length <= 1) return conditions[0] ?? FALSE;
  return call('||', conditions);
}

export const not = (condition: Expr): Expr => call('!', [condition]);
export const isNull = (value: Expr): Expr => call('isnull', [value]);
export const cast = (value: Expr, type: ColumnType): Expr => call('convert', [value], type);
export const choose = (condition: Expr, ifTrue: Expr, otherwise: Expr): Expr =>
  call('if', [condition, ifTrue, otherwise]);

/** Replaces each column for which `replacementOf` has an expression. */
export function substitute(root: Expr, replacementOf: (name: string) => Expr | undefined): Expr {
  // A subtree that occurs twice stays one object, so that a chain of references does not grow exponentially.
  const done = new Map<Expr, Expr>();
  const visit = (expr: Expr): Expr => {
    const result = done.get(expr) ?? rebuild(expr);
    done.set(expr, result);
    return result;
  };
  const rebuild = (expr: Expr): Expr => {
    if (expr.kind === 'column') return replacementOf(expr.name) ?? expr;
    if (expr.kind === 'call') return { ...expr, args: expr.args.map(visit) };
    return expr.kind === 'lambda' || expr.kind === 'each' ? { ...expr, body: visit(expr.body) } : expr;
  };
  return visit(root);
}

export function columnsOf(expr: Expr): Set<string> {
  const names = new Set<string>();
  substitute(expr, (name) => void names.add(name));
  return names;
}
