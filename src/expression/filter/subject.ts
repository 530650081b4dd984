/** How a filter sees the column that it tests, which is known only when it is bound to a table. */
import { commonType, typeOfJson } from '../../base/cast.js';
import { invalidInput } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { type ColumnType, elementOf, isArray, isComplex, isSketch, JSON_TYPE } from '../../base/types.js';
import { type Dictionary, NULL_CODE } from '../../segment/dictionary.js';
import type { Argument, FunctionDefinition, MacroContext } from '../definition.js';
import { call, cast, type Expr, NULL } from '../expr.js';

export interface Subject extends Argument {
  readonly value: Expr;
}

/** A filter's test, chosen for the type of its subject. */
export interface TypedTest<Options> {
  readonly definition: FunctionDefinition;
  of(value: Expr, options: Options): Expr;
}

export function typedTest<Options>(
  name: string,
  lower: (subject: Subject, options: Options, context: MacroContext) => Expr,
): TypedTest<Options> {
  return {
    definition: {
      name,
      arity: [1, 1],
      expand: ([value], context, options: Options) => lower(subjectOf(value, context), options, context),
    },
    of: (value, options) => call(name, [value], options),
  };
}

/** An `auto` column of mixed types is stored as JSON, and filtered as the type that holds all its values. */
export function subjectOf(value: Expr, { describe, table }: MacroContext): Subject {
  const argument = describe(value);
  if (argument.type !== JSON_TYPE || value.kind !== 'column') return { ...argument, value };
  const vector = table.columns.get(value.name)?.vector();
  const type = vector?.kind === 'coded' ? typeOfMixture(vector.dictionary) : JSON_TYPE;
  return { type, value: cast(value, type) };
}

/** The expression of a virtual column, if `value` is one with this `outputType`. */
export function declaredAs(value: Expr, type: ColumnType): Expr | undefined {
  return value.kind === 'call' && value.name === 'declared_as' && value.options === type ? value.args[0] : undefined;
}

function typeOfMixture(dictionary: Dictionary): ColumnType {
  let common: ColumnType | undefined;
  // Objects are stored last, and the first one settles it.
  for (let code = dictionary.size - 1; code > NULL_CODE; code--) {
    const type = typeOfJson(dictionary.get(code) as Json);
    if (type === undefined) continue;
    if (isComplex(elementOf(type)) || isArray(elementOf(type))) return JSON_TYPE;
    common = commonType(common ?? type, type);
  }
  return common ?? JSON_TYPE;
}

/** For the filters that know only strings and numbers. To them an object or a sketch is null. */
export function scalarOf(subject: Subject): Subject {
  const { type, value } = subject;
  if (isArray(type)) {
    const name = value.kind === 'column' ? `"${value.name}"` : 'the column';
    const cure = 'use an expression, or an equals, range or arrayContainsElement filter';
    throw invalidInput(
      '',
      `${name} is ${type}, and this kind of filter or extraction does not support ARRAY types; ${cure}`,
    );
  }
  if (!isComplex(type)) return subject;
  return { type: 'STRING', value: isSketch(type) ? NULL : cast(value, 'STRING') };
}
