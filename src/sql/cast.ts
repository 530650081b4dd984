/** CAST, whether it is written or implied. */
import { coercer } from '../base/cast.js';
import { invalidInput, suggest } from '../base/errors.js';
import { show } from '../base/schema.js';
import { type ColumnType, parseColumnType, type Value } from '../base/types.js';
import { call, type Expr, longLiteral, NULL, not, stringLiteral } from '../expression/expr.js';
import { coerce } from '../expression/functions/conversion.js';
import type { NestedField } from '../expression/functions/json-access.js';
import { constant, folded, literalValue, startOfDay } from './functions/constants.js';
import type { Session } from './functions/definition.js';
import { DATE_TIME_FORMATS } from './syntax/date-time.js';
import type { TypeName } from './syntax/tree.js';
import {
  expressionTypeOf,
  INTEGER_TYPES,
  isSqlArray,
  isSqlComplex,
  isSqlInterval,
  isSqlNumber,
  isSqlText,
  isSqlTime,
  nativeTypeOf,
  type SqlType,
  sqlArrayOf,
  sqlCharOf,
  sqlElementOf,
  sqlTypeOf,
  type Typed,
} from './types.js';

export { commonSqlType } from './common-type.js';

const NAMED_TYPES: readonly SqlType[] = [
  ...INTEGER_TYPES,
  ...(['BOOLEAN', 'DECIMAL', 'REAL', 'FLOAT', 'DOUBLE', 'VARCHAR', 'TIMESTAMP', 'DATE'] as const),
];

export function sqlTypeNamed({ name, length = 1, arrayDepth, nativeType }: TypeName): SqlType {
  if (nativeType !== undefined) {
    const type = parseColumnType(nativeType);
    if (type) return sqlTypeOf(type);
    throw invalidInput('', `${show(nativeType)} is no native type; write one such as 'COMPLEX<json>'`);
  }
  let type = name === 'CHAR' ? sqlCharOf(length) : NAMED_TYPES.find((known) => known === name);
  if (!type) throw invalidInput('', `Unknown type ${name}; ${suggest(name, NAMED_TYPES)}`);
  for (let depth = 0; depth < arrayDepth; depth++) type = sqlArrayOf(type);
  return type;
}

/** Whether a string is 'true', in any case. */
export const truthOf = (text: Expr): Expr => call('!', [call('!', [text])]);

export function asCondition({ expr, type }: Typed): Expr {
  // Druid tests a string that is cast to BOOLEAN as it stands, without first making a number of it.
  if (type === 'BOOLEAN') return expr.kind === 'call' && expr.name === 'coerce' ? truthOf(expr.args[0]) : expr;
  if (type === 'NULL') return longLiteral(null);
  throw invalidInput('', `Expected a condition, not a value of type ${type}; compare it with something`);
}

export function castTo(value: Typed, type: SqlType, session: Session): Typed {
  if (value.type === type) return value;
  if (canCast(value.type, type)) return convertTo(value, type, session);
  const problem = `Cast function cannot convert value of type ${value.type} to type ${type}`;
  throw invalidInput('', `${problem}; ${cureFor(value.type, type)}`);
}

/** The conversion itself, which an operator may make even where a CAST is refused. */
export function convertTo(value: Typed, type: SqlType, session: Session): Typed {
  if (value.type === type) return value;
  const known = literalValue(value);
  if (known === null || value.type === 'NULL') return constant(type, null);
  if (isSqlTime(value.type) || isSqlTime(type)) return convertTime(value, type, session);
  if (type === 'BOOLEAN' && isSqlNumber(value.type)) {
    return folded({ type, expr: not(call('==', [value.expr, longLiteral(0)])) }, session);
  }
  if (known !== undefined) return constant(type, convertLiteral(known, value.type, type));
  return { type, expr: convertExpr(value, type) };
}

function canCast(from: SqlType, to: SqlType): boolean {
  if (from === 'NULL') return true;
  if (isSqlArray(from) && isSqlArray(to)) return canCast(sqlElementOf(from), sqlElementOf(to));
  if ([from, to].some((type) => isSqlArray(type) || isSqlComplex(type))) return from === to;
  if (from === to || isSqlText(from) || isSqlText(to)) return true;
  if (isSqlNumber(from)) return to !== 'DATE';
  if (isSqlNumber(to)) return from === 'TIMESTAMP' || isSqlInterval(from);
  return isSqlTime(from) && isSqlTime(to);
}

function cureFor(from: SqlType, to: SqlType): string {
  if (isSqlComplex(from)) return 'for JSON, use JSON_VALUE or TO_JSON_STRING';
  if (isSqlComplex(to)) return 'use PARSE_JSON or DECODE_BASE64_COMPLEX';
  if (isSqlArray(from)) return 'use ARRAY_TO_STRING or ARRAY_OFFSET';
  if (isSqlArray(to)) return 'use ARRAY[...] or MV_TO_ARRAY';
  return from === 'BOOLEAN' ? 'use CASE WHEN ... THEN 1 ELSE 0 END' : 'cast it to TIMESTAMP first';
}

function convertLiteral(value: Value, from: SqlType, to: SqlType): Value {
  const word = to === 'BOOLEAN' && typeof value === 'string' ? value.trim().toLowerCase() : undefined;
  if (word === 'true' || word === 'false') return Number(word === 'true');
  return coercer(expressionTypeOf(from), expressionTypeOf(to))(value);
}

function convertExpr({ expr, type: from }: Typed, to: SqlType): Expr {
  const target = expressionTypeOf(to);
  if (nativeTypeOf(from) === target) return expr;
  return fieldReadAs(expr, target) ?? coerce(expr, target);
}

/** A JSON_VALUE is read in the type that it is cast to, and so never passes through text. */
function fieldReadAs(expr: Expr, type: ColumnType): Expr | undefined {
  if (expr.kind !== 'call' || expr.name !== 'nested_field') return undefined;
  const field: NestedField = { ...(expr.options as NestedField), type };
  return { ...expr, options: field };
}

function convertTime(value: Typed, type: SqlType, session: Session): Typed {
  const converted = { type, expr: timeConversion(value, type, session.zone) };
  const known = literalValue(value);
  if (known === undefined) return converted;
  const result = folded(converted, session);
  if (literalValue(result) !== null) return result;
  throw invalidInput('', `Illegal ${type} constant ${show(known)}; write one such as '2015-09-12 08:30:00'`);
}

function timeConversion(value: Typed, to: SqlType, zone: string): Expr {
  if (isSqlText(to)) {
    const pattern = DATE_TIME_FORMATS[value.type === 'DATE' ? 'DATE' : 'TIMESTAMP'];
    return call('timestamp_format', [value.expr, stringLiteral(pattern), stringLiteral(zone)]);
  }
  const millis = isSqlText(value.type)
    ? call('timestamp_parse', [value.expr, NULL, stringLiteral(zone)])
    : convertExpr(value, to);
  return to === 'DATE' ? startOfDay(millis, zone) : millis;
}
