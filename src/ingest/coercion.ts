/** How Druid's ingestion reads one value as a type. The rules for dimensions and for metrics differ in small ways. */
import { castValue, typeOfJson } from '../base/cast.js';
import { compareScalars, nullsFirst } from '../base/compare.js';
import { parseDouble } from '../base/double.js';
import { DruidError } from '../base/errors.js';
import { isJsonObject, type Json, stringifyJson, WholeDouble } from '../base/json.js';
import { parseLong } from '../base/long.js';
import { type ColumnType, isArray, JSON_TYPE, type Long, type NumericType, type Value } from '../base/types.js';
import type { MultiValueHandling } from './spec/spec.js';

export interface Coercion {
  readonly type: ColumnType;
  /** Gives undefined for a value that cannot be read as the type. */
  read(value: NonNullable<Json>): Value | undefined;
}

/** What Java's `toString` gives, which is what a string column stores. */
export function javaText(value: Json): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  if (Array.isArray(value)) return `[${value.map(javaText).join(', ')}]`;
  if (!isJsonObject(value)) return stringifyJson(value);
  const fields = Object.entries(value).map(([key, field]) => `${key}=${javaText(field)}`);
  return `{${fields.join(', ')}}`;
}

const compareTexts = nullsFirst<string>(compareScalars);

/** A list becomes a multi-value cell. */
export function asStrings(handling: MultiValueHandling): Coercion {
  const read = (value: Json): Value => {
    if (!Array.isArray(value)) return javaText(value);
    const texts = value.map((element) => (element === null ? null : javaText(element)));
    if (texts.length === 1) return texts[0];
    if (handling === 'ARRAY') return texts;
    return (handling === 'SORTED_SET' ? [...new Set(texts)] : texts).sort(compareTexts);
  };
  return { type: 'STRING', read };
}

/** Discovery of string dimensions passes over objects, and lists that hold more than scalars. */
export function asFlatStrings(): Coercion {
  const { type, read } = asStrings('SORTED_ARRAY');
  const isScalar = (value: Json) => !isJsonObject(value) && !Array.isArray(value);
  const isFlat = (value: Json) => (Array.isArray(value) ? value.every(isScalar) : isScalar(value));
  return { type, read: (value) => (isFlat(value) ? read(value) : null) };
}

function readNumber(value: Json, type: NumericType): Value | undefined {
  if (value instanceof WholeDouble) return castValue(value.value, 'DOUBLE', type);
  if (typeof value === 'bigint') return castValue(value, 'LONG', type);
  return typeof value === 'number' ? castValue(value, 'DOUBLE', type) : undefined;
}

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,3}))?$/;

/** Takes any decimal that is a whole number, such as `7.0` or `1e3`. */
function exactLong(text: string): Long | null {
  const [, sign, whole, fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  if (sign === undefined) return null;
  const point = Math.max(0, whole.length + Number(exponent));
  const digits = (whole + fraction).padEnd(point, '0');
  return /^0*$/.test(digits.slice(point)) ? parseLong(`${sign}0${digits.slice(0, point)}`) : null;
}

export function asNumberDimension(type: NumericType): Coercion {
  const read = (value: Json) => {
    if (typeof value === 'boolean') return type === 'LONG' ? Number(value) : undefined;
    if (typeof value !== 'string') return readNumber(value, type);
    return readNumber(type === 'LONG' ? exactLong(value) : parseDouble(value), type);
  };
  return { type, read };
}

/** Text may have white space around it and commas inside it, and a long drops its fraction. */
export function asNumberMetric(type: NumericType): Coercion {
  const read = (value: Json) => {
    if (typeof value !== 'string') return readNumber(value, type);
    const text = value.trim().replaceAll(',', '');
    return readNumber((type === 'LONG' ? parseLong(text) : null) ?? parseDouble(text), type);
  };
  return { type, read };
}

/** As an expression would cast it. A value first takes its own type, so a boolean is 1 or 0 even as a string. */
export function asCast(type: ColumnType): Coercion {
  const read = (value: NonNullable<Json>) => {
    if (type === JSON_TYPE) return value;
    const ownType = typeOfJson(value) as ColumnType;
    if (ownType === JSON_TYPE || (Array.isArray(value) && !isArray(type) && value.length !== 1)) return undefined;
    try {
      return castValue(castValue(value, JSON_TYPE, ownType), ownType, type);
    } catch (error) {
      if (error instanceof DruidError) return undefined;
      throw error;
    }
  };
  return { type, read };
}
