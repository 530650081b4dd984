/** How the scalar functions are written down: a usage, what each argument must be, the result's type, and a lowering. */
import { call, type Expr } from '../../expression/expr.js';
import { documented } from '../../expression/functions/define.js';
import { functionNamed } from '../../expression/functions/index.js';
import type { SqlType, Typed } from '../types.js';
import { checkFinite, folded, isLiteral } from './constants.js';
import type { SqlCall, SqlFunction } from './definition.js';
import { unmarked } from './marked-arrays.js';
import { conform, type Operand, orNull } from './operands.js';

/** The last operand covers any further arguments. */
type Operands = readonly Operand[];
export type ResultType = SqlType | ((types: readonly SqlType[]) => SqlType);
export type Lowering = (args: readonly Expr[], call: SqlCall) => Expr;
type Bind = SqlFunction['bind'];

export const FIRST_TYPE: ResultType = ([type]) => type;

/** Checks and converts the arguments before `bind` sees them, and folds its result if they are all literals. */
export function operator(name: string, arity: SqlFunction['arity'], operands: Operands, bind: Bind): SqlFunction {
  return {
    name,
    arity,
    bind: (given) => {
      const args = given.args.map((arg, index) => {
        const operand = operands[Math.min(index, operands.length - 1)];
        const isOptional = index >= arity[0] && arg.type === 'NULL';
        const value = given.isFilter || operand.isPassedOn ? arg : unmarked(arg);
        return conform(value, isOptional ? orNull(operand) : operand, index + 1, given.session);
      });
      if (args.every(isLiteral)) return folded(bind({ ...given, args }), given.session);
      return bind({ ...given, args: args.map(checkFinite) });
    },
  };
}

/** A function whose name and arity are read from its usage. */
export function routine(usage: string, summary: string, operands: Operands, bind: Bind): SqlFunction {
  const { name, arity, doc } = documented(usage, summary);
  return { ...operator(name, arity, operands, bind), doc };
}

export function giving(type: ResultType, lower: Lowering): Bind {
  return (sqlCall): Typed => ({
    type: typeof type === 'string' ? type : type(sqlCall.args.map((arg) => arg.type)),
    expr: lower(exprsOf(sqlCall.args), sqlCall),
  });
}

export const exprsOf = (args: readonly Typed[]): Expr[] => args.map(({ expr }) => expr);

/** What the reference says of a native function, for a SQL function that does the same. */
export const summaryOf = (native: string): string => functionNamed(native).doc?.summary ?? '';

/** A function that is a native one under another name: by default, its own in lower case. */
export function direct(usage: string, operands: Operands, type: ResultType, nativeName?: string): SqlFunction {
  const native = nativeName ?? usage.slice(0, usage.indexOf('(')).toLowerCase();
  const lower: Lowering = (args) => call(native, args);
  return routine(usage, summaryOf(native), operands, giving(type, lower));
}

export function withAliases(original: SqlFunction, ...names: readonly string[]): SqlFunction[] {
  const usageAs = (name: string) => original.doc?.usage.replace(original.name, name) ?? name;
  const summary = `Another name for \`${original.name}\`.`;
  return [original, ...names.map((name) => ({ ...original, name, doc: { usage: usageAs(name), summary } }))];
}
