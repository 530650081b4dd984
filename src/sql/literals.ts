/** The values that a statement spells out, or that come with it as parameters. */
import { coercer } from '../base/cast.js';
import { parseDouble } from '../base/double.js';
import { invalidInput, suggest } from '../base/errors.js';
import { getField, isJsonLong, type Json, WholeDouble } from '../base/json.js';
import { parseLong } from '../base/long.js';
import { show } from '../base/schema.js';
import { JSON_TYPE } from '../base/types.js';
import { INT_RANGE } from '../expression/functions/define.js';
import { DAY, floorTo } from '../time/calendar.js';
import { parseIso } from '../time/iso.js';
import { localToUtc } from '../time/zone.js';
import { arrayFrom } from './functions/arrays.js';
import { constant } from './functions/constants.js';
import type { Session } from './functions/definition.js';
import { readDateTime } from './syntax/date-time.js';
import type { Literal } from './syntax/tree.js';
import { type SqlType, sqlCharOf, type Typed } from './types.js';

export interface SqlParameter {
  /** A JDBC type such as VARCHAR. Without it, the value's own type counts. */
  readonly type?: string;
  readonly value: Json;
  /** Marks one that has no value yet, and hears of the type that its place calls for. */
  readonly onType?: (type: SqlType) => void;
}

export function bindLiteral(literal: Literal, session: Session): Typed {
  switch (literal.kind) {
    case 'null':
      return constant('NULL', null);
    case 'boolean':
      return constant('BOOLEAN', Number(literal.value));
    case 'number':
      return numberSpelled(literal.text);
    case 'string':
      return textConstant(literal.value);
    case 'datetime':
      // The parser has refused any text that names no time.
      return constant(literal.type, localToUtc(session.zone, readDateTime(literal.type, literal.text) as number));
    case 'interval':
      warnOfMisreadUnit(literal.leadingField, session);
      return constant(literal.unit === 'months' ? 'INTERVAL_MONTHS' : 'INTERVAL_MILLIS', literal.amount);
  }
}

const textConstant = (text: string) => constant(sqlCharOf(text.length), text);

function warnOfMisreadUnit(unit: string | undefined, { warn }: Session): void {
  if (unit !== 'WEEK' && unit !== 'QUARTER') return;
  warn('interval-unit', `Druid misreads an INTERVAL in ${unit}s; write it in ${unit === 'WEEK' ? 'DAY' : 'MONTH'}s.`);
}

function numberSpelled(text: string): Typed {
  if (/^[+-]?\d+$/.test(text)) {
    const whole = parseLong(text);
    if (whole === null) throw invalidInput('', `Numeric literal '${text}' out of range; write ${text}e0 for a DOUBLE`);
    return constant(whole >= INT_RANGE.min && whole <= INT_RANGE.max ? 'INTEGER' : 'BIGINT', whole);
  }
  // A literal is a decimal first, and decimals have no negative zero.
  const value = Number(text) + 0;
  if (!Number.isFinite(value)) throw invalidInput('', `Numeric literal '${text}' out of range; keep it below 1.8e308`);
  return constant(/e/i.test(text) ? 'DOUBLE' : 'DECIMAL', value);
}

/** Gives nothing for a value that does not fit. */
type ParameterReader = (value: Json, session: Session) => Typed | undefined;

const textOf = (value: Json) => coercer(JSON_TYPE, 'STRING')(value) as string | null;
const isNumber = (value: Json) => isJsonLong(value) || typeof value === 'number' || value instanceof WholeDouble;

const readText: ParameterReader = (value) => {
  const text = textOf(value);
  return text === null ? undefined : textConstant(text);
};

const readExact: ParameterReader = (value) => {
  const text = textOf(value)?.trim() ?? '';
  return parseDouble(text) === null ? undefined : numberSpelled(text);
};

const readDouble: ParameterReader = (value) => {
  const number = parseDouble(textOf(value) ?? '');
  return number === null ? undefined : constant('DOUBLE', number);
};

const readBoolean: ParameterReader = (value) =>
  typeof value === 'boolean' ? constant('BOOLEAN', Number(value)) : undefined;

const readArray: ParameterReader = (value, session) =>
  Array.isArray(value)
    ? arrayFrom(
        value.map((element) => bindParameter({ value: element }, session)),
        session,
      )
    : undefined;

/** Like a literal, it names a time on the session's clock. A number counts in `unit`s from 1970. */
function timeReader(type: 'TIMESTAMP' | 'DATE', unit: number): ParameterReader {
  return (value, { zone }) => {
    const fromText = typeof value === 'string' ? parseIso(value) : undefined;
    const local = typeof value === 'number' ? value * unit : fromText;
    return local === undefined ? undefined : constant(type, localToUtc(zone, floorTo(local, unit)));
  };
}

const PARAMETER_READERS: Readonly<Record<string, ParameterReader>> = {
  CHAR: readText,
  VARCHAR: readText,
  LONGVARCHAR: readText,
  NCHAR: readText,
  NVARCHAR: readText,
  TINYINT: readExact,
  SMALLINT: readExact,
  INTEGER: readExact,
  BIGINT: readExact,
  DECIMAL: readExact,
  NUMERIC: readExact,
  REAL: readDouble,
  FLOAT: readDouble,
  DOUBLE: readDouble,
  BOOLEAN: readBoolean,
  BIT: readBoolean,
  TIMESTAMP: timeReader('TIMESTAMP', 1),
  DATE: timeReader('DATE', DAY),
  ARRAY: readArray,
};

export function typeOfParameter(value: Json): string {
  if (Array.isArray(value)) return 'ARRAY';
  if (isNumber(value)) return isJsonLong(value) ? 'BIGINT' : 'DOUBLE';
  return typeof value === 'boolean' ? 'BOOLEAN' : 'VARCHAR';
}

function placeholder(onType: (type: SqlType) => void): Typed {
  const typedAs = (type: SqlType) => {
    onType(type);
    return constant(type, null);
  };
  return { ...constant('NULL', null), typedAs };
}

export function bindParameter({ value, type = typeOfParameter(value), onType }: SqlParameter, session: Session): Typed {
  if (onType) return placeholder(onType);
  if (value === null) return constant('NULL', null);
  const read = getField(PARAMETER_READERS, type);
  if (!read) throw invalidInput('', `Unknown parameter type ${type}; ${suggest(type, Object.keys(PARAMETER_READERS))}`);
  const bound = read(value, session);
  if (!bound) throw invalidInput('', `The parameter ${show(value)} is no ${type}; change its value or its type`);
  return bound;
}
