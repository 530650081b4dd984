/** `cast`, and the conversions that the binder puts between a value and a function that needs another type. */
import { type Converter, castValue, coercer, converter } from '../../base/cast.js';
import { invalidInput } from '../../base/errors.js';
import { isJsonObject } from '../../base/json.js';
import { show } from '../../base/schema.js';
import {
  type ColumnType,
  elementOf,
  isArray,
  isNumeric,
  JSON_TYPE,
  parseColumnType,
  type Value,
} from '../../base/types.js';
import { CONDITION, type FunctionDefinition, isNullConstant, MANY } from '../definition.js';
import { call, type Expr } from '../expr.js';
import { constantText, documented } from './define.js';

/** A value as Java prints it: `[a, null]` for an array and `{x=1.0}` for an object. */
export function javaText(value: Value, type: ColumnType): string {
  if (Array.isArray(value)) return `[${value.map((element) => javaText(element, elementOf(type))).join(', ')}]`;
  if (type !== JSON_TYPE || !isJsonObject(value)) return String(coercer(type, 'STRING')(value));
  const fields = Object.entries(value).map(([key, field]) => `${key}=${javaText(field, type)}`);
  return `{${fields.join(', ')}}`;
}

/** A function that wants a string takes the printed form of an array or an object, where a cast would give null. */
export function implicitConverter(from: ColumnType, to: ColumnType): Converter {
  const coerce = coercer(from, to);
  if (to !== 'STRING' || !(isArray(from) || from === JSON_TYPE)) return coerce;
  return (value) => {
    const isScalar = Array.isArray(value) ? value.length === 1 : !isJsonObject(value);
    return isScalar ? coerce(value) : javaText(value, from);
  };
}

function conversion(name: string, converterOf: typeof converter): FunctionDefinition {
  return {
    name,
    arity: [1, 1],
    implement: ([{ type: from, range }], to: ColumnType) => {
      if (from === to) return { type: to, isIdentity: true, emit: ([value]) => value };
      if (!isNumeric(from) || !isNumeric(to) || to === 'LONG') return { type: to, run: converterOf(from, to) };
      const asNumber = (value: string) => (from === 'LONG' && !range ? `Number(${value})` : value);
      return { type: to, inline: (value) => (to === 'FLOAT' ? `Math.fround(${asNumber(value)})` : asNumber(value)) };
    },
  };
}

/** A string is true when it spells "true", and an array when its only element is true. */
export function isTruthy(value: Value, type: ColumnType): boolean {
  if (value === null) return false;
  if (typeof value === 'string') return value.toLowerCase() === 'true';
  if (Array.isArray(value)) return value.length === 1 && isTruthy(value[0], elementOf(type));
  if (type === JSON_TYPE) return isTruthy(castValue(value, type, 'DOUBLE'), 'DOUBLE');
  return isNumeric(type) && (value as number) > 0;
}

/** A type as an expression names it. Expressions have no floats. */
export function parseExpressionType(signature: string | null): ColumnType {
  const type = parseColumnType(signature ?? '');
  if (type?.toUpperCase() === JSON_TYPE.toUpperCase()) return JSON_TYPE;
  if (type && !type.includes('FLOAT')) return type;
  throw invalidInput('', `Invalid type ${show(signature)}; use STRING, LONG, DOUBLE or an array such as ARRAY<LONG>`);
}

/** What `cast` does. A multi-value string becomes one array when `type` is an array. */
export function coerce(value: Expr, type: ColumnType): Expr {
  return call('coerce', [isArray(type) ? call('as_array', [value]) : value], type);
}

export const CONVERSIONS: readonly FunctionDefinition[] = [
  conversion('convert', converter),
  conversion('coerce', coercer),
  conversion('implicit', implicitConverter),
  {
    name: 'truthy',
    arity: [1, 1],
    implement: ([{ type }]) => ({ ...CONDITION, run: (value: Value) => Number(isTruthy(value, type)) }),
  },
  {
    name: 'as_array',
    arity: [1, 1],
    takesArray: () => true,
    implement: ([{ type, range }]) => ({ type, range, emit: ([value]) => value }),
  },
  {
    ...documented(
      'cast(a, type)',
      "Converts to a type such as `'LONG'` or `'ARRAY<STRING>'`. Text that is no number gives null.",
    ),
    expand: ([value, type], { describe }) => coerce(value, parseExpressionType(constantText(describe(type), 'type'))),
  },
  {
    // The arguments are pairs: a column, and the value to give if the table has it.
    name: 'first_present',
    arity: [2, MANY],
    expand: (pairs, { describe }) => {
      const found = pairs.findIndex((column, index) => index % 2 === 0 && !isNullConstant(describe(column)));
      return pairs[Math.max(found, 0) + 1];
    },
  },
];
