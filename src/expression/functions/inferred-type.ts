/**
 * The type that a scan reports for a virtual column. Druid infers it from the types of the inputs, without evaluating,
 * so a column of nulls still has a type there.
 */
import { type ColumnType, TIME_COLUMN } from '../../base/types.js';
import { storesOnlyNulls, type Table } from '../../segment/table.js';
import { isNullConstant, type MacroContext } from '../definition.js';
import { cast, column, type Expr } from '../expr.js';

/** Something of this type that is not a constant, so that nothing is folded. */
const standIn = (type: ColumnType) => cast(cast(column(TIME_COLUMN), 'STRING'), type);

/** Whether it is made of nothing but nulls and missing columns. */
function isMadeOfNulls(expr: Expr, table: Table): boolean {
  if (expr.kind === 'each') return isMadeOfNulls(expr.body, table);
  if (expr.kind === 'call') return expr.args.every((arg) => isMadeOfNulls(arg, table));
  return expr.kind === 'column' ? !table.columns.has(expr.name) : expr.kind === 'literal' && expr.value === null;
}

export function inferredType(value: Expr, { describe, table }: MacroContext): ColumnType {
  // Virtual columns share their subtrees, so each is visited once.
  const typedByExpr = new Map<Expr, Expr>();

  const withTypedNulls = (expr: Expr): Expr =>
    typedByExpr.getOrInsertComputed(expr, () => {
      if (expr.kind === 'each' || expr.kind === 'lambda') return { ...expr, body: withTypedNulls(expr.body) };
      if (expr.kind === 'column') {
        const found = table.columns.get(expr.name);
        return found && storesOnlyNulls(found) ? standIn('STRING') : expr;
      }
      if (expr.kind !== 'call') return expr;
      const typed = { ...expr, args: expr.args.map(withTypedNulls) };
      if (expr.name !== 'declared_as' || !isNullConstant(describe(typed))) return typed;
      // Null counts as a long in arithmetic, but what reads only missing columns stays a double if it is declared one.
      const isUntyped = expr.options === 'DOUBLE' && isMadeOfNulls(expr, table);
      return standIn(isUntyped ? 'DOUBLE' : describe(typed).type);
    });

  return describe(withTypedNulls(value)).type;
}
