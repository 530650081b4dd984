/** The internal functions that filters and dimension specs lower to. */
import { type ColumnType, elementOf, isArray, isComplex, isNumeric, type Value } from '../../base/types.js';
import { CONDITION, type FunctionDefinition } from '../definition.js';
import {
  and,
  anyValue,
  call,
  cast,
  choose,
  column,
  type Expr,
  eachValue,
  isNull,
  longLiteral,
  NULL,
  not,
  or,
} from '../expr.js';
import { isTruthy, javaText } from '../functions/conversion.js';
import { GROUPING_FUNCTIONS } from '../functions/grouping.js';
import { asDimensionValue, EQUALITY_FUNCTIONS } from './equality.js';
import { NEGATION } from './index-use.js';
import { isTrue, UNKNOWN } from './outcomes.js';
import { RANGE_FUNCTIONS } from './range.js';
import { declaredAs, scalarOf, subjectOf } from './subject.js';

/** Whether `test`, which is about the column `name`, holds for any value of that column. */
export const anyValueOf = (name: string, test: Expr): Expr => call('filter_any_value', [column(name), anyValue(test)]);

/** A stored row without values counts as null, but an empty array from an expression fails every test. */
const ANY_VALUE: FunctionDefinition = {
  name: 'filter_any_value',
  arity: [2, 2],
  expand: ([value, test], { describe }) => {
    const array = declaredAs(value, 'STRING');
    if (!array || !isArray(describe(array).type)) return test;
    const isEmpty = isTrue(call('==', [call('array_length', [array]), longLiteral(0)]));
    return and([not(isEmpty), test]);
  },
};

/** The value, refused if it is an array. */
export const scalarValue = (value: Expr): Expr => call('filter_scalar', [value]);

/** An expression that gives an array passes when any element is true. */
export const passes = (value: Expr): Expr => call('filter_expression', [value]);

/** Some filters give up on a null number before they apply their extraction function to it. */
export const unknownIfNullNumber = (value: Expr, condition: Expr): Expr =>
  call('filter_null_number', [value, condition]);

/** Whether two values, as strings, are the same or have an element in common. Null is a value like any other. */
export const overlap = (a: Expr, b: Expr): Expr => call('filter_overlap', [eachValue(a), eachValue(b)]);

const OVERLAP: FunctionDefinition = {
  name: 'filter_overlap',
  arity: [2, 2],
  expand: (args, context) => {
    const subjects = args.map((arg) => subjectOf(arg, context));
    const values = subjects.map(({ type, value }) => (isComplex(type) ? NULL : value));
    if (subjects.some(({ type, isMultiValue }) => isMultiValue || isArray(type))) return call('share_element', values);
    const compared = subjects.every(({ type }) => type === 'LONG') ? values : values.map((one) => cast(one, 'STRING'));
    return or([isTrue(call('==', compared)), and(values.map(isNull))]);
  },
};

function shareElement(a: Value[] | null, b: Value[] | null): number {
  const left = a ?? [null];
  const right = b ?? [null];
  return Number(left.length + right.length === 0 || left.some((element) => right.includes(element)));
}

function anyElementTrue(elements: Value[], type: ColumnType): number | null {
  if (elements.some((element) => isTruthy(element, elementOf(type)))) return 1;
  return elements.includes(null) ? null : 0;
}

/** A dimension's value in its `outputType`. */
export const asOutputType = (value: Expr, type: ColumnType): Expr => call('dimension_output', [value], type);

const OUTPUT: FunctionDefinition = {
  name: 'dimension_output',
  arity: [1, 1],
  expand: ([given], context, to: ColumnType) => {
    if (context.describe(given).type === to) return given;
    const { type, value } = subjectOf(given, context);
    const differsFromCast = to === 'STRING' ? isArray(type) : type === 'STRING' && isNumeric(to);
    return differsFromCast ? call('dimension_value', [value], to) : cast(value, to);
  },
};

/** An empty list has no value to extract from, so its key is null even where null's, `keyOfNull`, is not. */
const KEY: FunctionDefinition = {
  name: 'dimension_key',
  arity: [2, 2],
  expand: ([key, isEmpty], { describe }, keyOfNull: Expr) =>
    describe(isEmpty).constant === 0 || describe(keyOfNull).constant === null ? key : choose(isEmpty, NULL, key),
};

export const FILTER_FUNCTIONS: readonly FunctionDefinition[] = [
  ...EQUALITY_FUNCTIONS,
  ...RANGE_FUNCTIONS,
  NEGATION,
  ...GROUPING_FUNCTIONS,
  { name: 'filter_scalar', arity: [1, 1], expand: ([value], context) => scalarOf(subjectOf(value, context)).value },
  {
    name: 'filter_expression',
    arity: [1, 1],
    expand: ([value], { describe }) => (isArray(describe(value).type) ? call('any_element_true', [value]) : value),
  },
  ANY_VALUE,
  OVERLAP,
  OUTPUT,
  KEY,
  {
    name: 'dimension_value',
    arity: [1, 1],
    implement: ([{ type }], to: ColumnType) => ({
      type: to,
      run: (value: Value) => (isArray(type) ? javaText(value, type) : asDimensionValue(value, type, to)),
    }),
  },
  {
    name: 'filter_null_number',
    arity: [2, 2],
    expand: ([value, condition], { describe }) =>
      isNumeric(describe(value).type) ? choose(isNull(value), UNKNOWN, condition) : condition,
  },
  {
    name: 'share_element',
    arity: [2, 2],
    takesArray: () => true,
    implement: () => ({ ...CONDITION, argTypes: ['ARRAY<STRING>'], acceptsNull: true, run: shareElement }),
  },
  {
    name: 'any_element_true',
    arity: [1, 1],
    implement: ([{ type }]) => ({ ...CONDITION, run: (elements: Value[]) => anyElementTrue(elements, type) }),
  },
];
