/**
 * What a virtual column's `outputType` does. Whatever the docs say, Druid does not cast to it: the type only tells
 * filters, dimensions and other expressions how to read the column. Scans and most aggregators get what was computed.
 */
import { castValue } from '../../base/cast.js';
import { type ColumnType, elementOf, isArray, isNumeric, JSON_TYPE, type Value } from '../../base/types.js';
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
  longLiteral,
  NULL,
  substitute,
  TRUE,
} from '../expr.js';
import { isTrue } from '../filter/outcomes.js';
import { declaredAs } from '../filter/subject.js';
import { coerce } from './conversion.js';
import { inferredType } from './inferred-type.js';
import type { NestedField } from './json-access.js';
import { hasValues } from './multi-value.js';

/** The value of a column before any `outputType` applies. `readAs` is the type that an aggregator wants of it. */
export const asComputed = (value: Expr, readAs?: ColumnType): Expr => call('as_computed', [value], readAs);

/** As `asComputed`, but an array that is declared a string keeps the type of its elements, and can be empty. */
export const asShown = (value: Expr): Expr => call('as_shown', [value]);

/** False where a virtual column gives an empty or null array, or maps the values of a multi-value string that has none. */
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

/** The `expectedType` of a nested-field column is no cast either, so LONG does not cut off a stored fraction. */
function withFractions(value: Expr): Expr {
  if (value.kind !== 'each' || value.body.kind !== 'call' || value.body.name !== 'nested_field') return value;
  const field = value.body.options as NestedField;
  return field.type === 'LONG' ? eachValue({ ...value.body, options: { ...field, type: 'DOUBLE' } }) : value;
}

/** Without a JSON column or function, a value has the JSON type only because its own type varies by row. */
function readsJson(expr: Expr, context: MacroContext, seen = new Set<Expr>()): boolean {
  if (seen.has(expr)) return false;
  seen.add(expr);
  if (expr.kind === 'each' || expr.kind === 'lambda') return readsJson(expr.body, context, seen);
  if (expr.kind === 'column') return context.describe(expr).type === JSON_TYPE;
  if (expr.kind !== 'call') return false;
  return /json|nested_field/.test(expr.name) || expr.args.some((arg) => readsJson(arg, context, seen));
}

/** The array of a virtual column that is declared a string. */
function declaredArray(value: Expr, { describe }: MacroContext): Expr | undefined {
  const given = declaredAs(value, 'STRING');
  return given && isArray(describe(given).type) && !isArray(elementOf(describe(given).type)) ? given : undefined;
}

export const DECLARED_TYPES: readonly FunctionDefinition[] = [
  {
    // A number keeps its own type unless it is declared a float, and anything else is read as the declared number.
    name: 'declared_as',
    arity: [1, 1],
    expand: ([given], context, declared: ColumnType) => {
      const value = computed(declared === 'STRING' ? keepingEmptyLists(given, context) : given, declared, context);
      const { type, isMultiValue } = context.describe(value);
      if (declared === 'STRING' && type === JSON_TYPE && !readsJson(value, context)) return cast(value, 'STRING');
      if (!isNumeric(declared) || isMultiValue) return value;
      const isConverted = isNumeric(type) ? declared === 'FLOAT' : type === 'STRING' || type === JSON_TYPE;
      return isConverted ? coerce(value, declared) : value;
    },
  },
  {
    name: 'as_computed',
    arity: [1, 1],
    expand: ([value], context, readAs: ColumnType | undefined) => {
      if (value.kind === 'call' && value.name === 'declared_as')
        return computed(value.args[0], value.options as ColumnType, context);
      return readAs === 'FLOAT' || readAs === 'DOUBLE' ? withFractions(value) : value;
    },
  },
  {
    name: 'as_shown',
    arity: [1, 1],
    expand: ([value], context) => {
      const array = declaredArray(value, context);
      return array ? call('list_or_element', [array]) : asComputed(value);
    },
  },
  {
    name: 'list_or_element',
    arity: [1, 1],
    implement: ([{ type }]) => ({
      type: JSON_TYPE,
      run: (values: Value[]) =>
        values.length === 1 ? castValue(values[0], elementOf(type), JSON_TYPE) : castValue(values, type, JSON_TYPE),
    }),
  },
  {
    name: 'has_mapped_values',
    arity: [1, 1],
    expand: ([value], context) => {
      const array = declaredArray(value, context);
      if (array) return isTrue(call('>', [call('array_length', [array]), longLiteral(0)]));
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
