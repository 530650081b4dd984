/**
 * What a virtual column's `outputType` does. Whatever the docs say, Druid does not cast to it: the type only tells
 * filters, dimensions and other expressions how to read the column. Scans and most aggregators get what was computed.
 */
import { castValue } from '../../base/cast.js';
import { type ColumnType, isArray, isNumeric, JSON_TYPE, TIME_COLUMN, type Value } from '../../base/types.js';
import { storesOnlyNulls, type Table } from '../../segment/table.js';
import { type FunctionDefinition, isNullConstant, type MacroContext } from '../definition.js';
import {
  call,
  cast,
  choose,
  column,
  columnsOf,
  type Expr,
  eachValue,
  literal,
  NULL,
  substitute,
  TRUE,
} from '../expr.js';
import { declaredAs } from '../filter/subject.js';
import { coerce } from './conversion.js';
import { hasValues } from './multi-value.js';

/** The value of a column before any `outputType` applies. */
export const asComputed = (value: Expr): Expr => call('as_computed', [value]);

/** False where a virtual column maps the values of a multi-value string, and that is an empty list. */
export const hasMappedValues = (value: Expr): Expr => call('has_mapped_values', [value]);

/** Null, in the type of the value, which is not computed. */
export const nullLike = (value: Expr): Expr => call('null_like', [value]);

/** Each value in the type that `ownTypes` names for its row. `onlyIfType` limits this to a column of that type. */
export const asLoaded = (value: Expr, ownTypes: Expr, onlyIfType?: ColumnType | null): Expr =>
  call('as_loaded', [value, ownTypes], onlyIfType);

function computed(value: Expr, declared: ColumnType, { describe }: MacroContext): Expr {
  const actual = describe(value);
  if (isNullConstant(actual))
    return literal(isNumeric(actual.type) && declared !== 'FLOAT' ? actual.type : declared, null);
  // Only a column that is passed on in its own type escapes the expression language, which has no floats.
  if (actual.type === 'FLOAT' && declared !== 'FLOAT') return cast(value, 'DOUBLE');
  return declared === 'STRING' && isArray(actual.type) ? call('as_multi_value', [value]) : value;
}

/**
 * The multi-value column, if a value is computed from that alone and for each of its values. Druid's dimensions and
 * filters then map the values of a row, so an empty list stays without any.
 */
function mappedColumn(value: Expr, { describe }: MacroContext): Expr | undefined {
  if (value.kind !== 'each' || !describe(value).isMultiValue) return undefined;
  const names = [...columnsOf(value)];
  return names.length === 1 && describe(column(names[0])).isMultiValue ? column(names[0]) : undefined;
}

/** Without this, an empty list would be computed as one null, which `nvl` turns into a value. */
function keepingEmptyLists(value: Expr, context: MacroContext): Expr {
  const list = mappedColumn(value, context);
  if (!list || value.kind !== 'each' || isNullConstant(context.describe(substitute(value, () => NULL)))) return value;
  return eachValue(choose(hasValues(list), value.body, NULL));
}

/** Whether it is made of nothing but nulls and missing columns. */
function isUntyped(expr: Expr, table: Table): boolean {
  if (expr.kind === 'each') return isUntyped(expr.body, table);
  if (expr.kind === 'call') return expr.args.every((arg) => isUntyped(arg, table));
  return expr.kind === 'column' ? !table.columns.has(expr.name) : expr.kind === 'literal' && expr.value === null;
}

/**
 * The type that Druid reports, which it infers without evaluating. Null counts as a long here, but a column that is
 * declared a double stays one if it reads only missing columns, or computes with strings that are all null.
 */
function inferredType(value: Expr, { describe, table }: MacroContext): ColumnType {
  if (!declaredAs(value, 'DOUBLE')) return describe(value).type;
  if (isUntyped(value, table)) return 'DOUBLE';
  const anyString = cast(column(TIME_COLUMN), 'STRING');
  const standIn = (name: string) => {
    const found = table.columns.get(name);
    return found && storesOnlyNulls(found) ? anyString : undefined;
  };
  return describe(substitute(value, standIn)).type;
}

export const DECLARED_TYPES: readonly FunctionDefinition[] = [
  {
    // A number keeps its own type unless it is declared a float, and anything else is read as the declared number.
    name: 'declared_as',
    arity: [1, 1],
    expand: ([given], context, declared: ColumnType) => {
      const value = computed(declared === 'STRING' ? keepingEmptyLists(given, context) : given, declared, context);
      const { type, isMultiValue } = context.describe(value);
      if (!isNumeric(declared) || isMultiValue) return value;
      const isConverted = isNumeric(type) ? declared === 'FLOAT' : type === 'STRING' || type === JSON_TYPE;
      return isConverted ? coerce(value, declared) : value;
    },
  },
  {
    name: 'as_computed',
    arity: [1, 1],
    expand: ([value], context) =>
      value.kind === 'call' && value.name === 'declared_as'
        ? computed(value.args[0], value.options as ColumnType, context)
        : value,
  },
  {
    name: 'has_mapped_values',
    arity: [1, 1],
    expand: ([value], context) => {
      const list = mappedColumn(declaredAs(value, 'STRING') ?? value, context);
      return list ? hasValues(list) : TRUE;
    },
  },
  { name: 'null_like', arity: [1, 1], expand: ([value], context) => literal(inferredType(value, context), null) },
  {
    name: 'as_loaded',
    arity: [2, 2],
    expand: ([value, ownTypes], { describe }, onlyIfType: ColumnType | null | undefined) => {
      const isPassedOn = !onlyIfType || describe(value).type === onlyIfType;
      return isPassedOn && !isNullConstant(describe(ownTypes)) ? call('in_own_type', [value, ownTypes]) : value;
    },
  },
  {
    name: 'in_own_type',
    arity: [2, 2],
    implement: ([{ type }]) => ({
      type: JSON_TYPE,
      acceptsNull: true,
      run: (value: Value, ownType: ColumnType | null) =>
        castValue(castValue(value, type, ownType ?? type), ownType ?? type, JSON_TYPE),
    }),
  },
];
