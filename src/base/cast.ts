/** Druid's conversions between types, for one value at a time. */
import { formatDouble, formatFloat, parseDouble, shortestFloat } from './double.js';
import { invalidInput } from './errors.js';
import { isJsonLong, isJsonObject, type Json, jsonDouble, WholeDouble } from './json.js';
import { doubleToLong, parseLong } from './long.js';
import {
  arrayOf,
  type ColumnType,
  elementOf,
  isArray,
  isComplex,
  isNumeric,
  JSON_TYPE,
  type Long,
  type NumericType,
  type Value,
} from './types.js';

export type Converter = (value: Value) => Value;

const BOOLEAN_WORDS = new Map([
  ['false', 0],
  ['true', 1],
]);

/** The narrowest type that holds both: any string makes a string, and any array an array. */
export function commonType(a: ColumnType, b: ColumnType): ColumnType {
  if (a === b) return a;
  if (a === JSON_TYPE || b === JSON_TYPE) return JSON_TYPE;
  if (isComplex(a) || isComplex(b)) throw invalidInput('', `the types ${a} and ${b} cannot be mixed`);
  if (isArray(a) || isArray(b)) return arrayOf(commonType(elementOf(a), elementOf(b)));
  return a === 'STRING' || b === 'STRING' ? 'STRING' : 'DOUBLE';
}

/** The type that a JSON value would have as a column. Null has none, and a boolean is a LONG. */
export function typeOfJson(json: Json): ColumnType | undefined {
  if (json === null) return undefined;
  if (typeof json === 'string') return 'STRING';
  if (isJsonLong(json) || typeof json === 'boolean') return 'LONG';
  if (typeof json === 'number' || json instanceof WholeDouble) return 'DOUBLE';
  if (!Array.isArray(json)) return JSON_TYPE;
  const elementTypes = json.map(typeOfJson).filter((type) => type !== undefined);
  return arrayOf(elementTypes.length === 0 ? 'LONG' : elementTypes.reduce(commonType));
}

/** A function that converts values of one type to another. Null, and text that is no number, become null. */
export function converter(from: ColumnType, to: ColumnType): Converter {
  if (from === to) return (value) => value;
  const convert = nonNullConverter(from, to);
  return (value) => (value === null ? null : convert(value));
}

/** The casts of expressions. They differ in that "true" and "false" are 1 and 0, and that a float counts as a double. */
export function coercer(from: ColumnType, to: ColumnType): Converter {
  const convert = converter(from === 'FLOAT' && to !== 'FLOAT' ? 'DOUBLE' : from, to);
  if (from !== 'STRING' || !isNumeric(to)) return convert;
  return (text) =>
    text === null ? null : (convert(text) ?? BOOLEAN_WORDS.get((text as string).toLowerCase()) ?? null);
}

export function castValue(value: Value, from: ColumnType, to: ColumnType): Value {
  return converter(from, to)(value);
}

function nonNullConverter(from: ColumnType, to: ColumnType): Converter {
  if (from === JSON_TYPE) return (json) => fromJson(json as Json, to);
  if (isArray(from) && (isArray(to) || to === JSON_TYPE)) {
    const convertElement = coercer(elementOf(from), elementOf(to));
    return (array) => (array as Value[]).map(convertElement);
  }
  if (to === JSON_TYPE) return toJsonConverter(from);
  if (isComplex(from) || isComplex(to)) return () => refuseCast(from, to);
  if (isArray(to)) {
    const convertElement = coercer(from, elementOf(to));
    return (value) => [convertElement(value)];
  }
  if (isArray(from)) {
    const convertElement = coercer(elementOf(from), to);
    return (array) => ((array as Value[]).length === 1 ? convertElement((array as Value[])[0]) : null);
  }
  if (isNumeric(to)) return toNumberConverter(from, to);
  if (from === 'LONG') return String;
  return (from === 'FLOAT' ? formatFloat : formatDouble) as Converter;
}

function toJsonConverter(from: ColumnType): Converter {
  if (from === 'DOUBLE') return (value) => jsonDouble(value as number);
  if (from === 'FLOAT') return (value) => jsonDouble(shortestFloat(value as number));
  return (value) => value;
}

function toNumberConverter(from: ColumnType, to: NumericType): Converter {
  if (from === 'STRING') {
    const convert = toNumberConverter('DOUBLE', to);
    return (text) => {
      const number = textToNumber(text as string);
      return number === null ? null : convert(number);
    };
  }
  if (to === 'LONG') return (value) => (typeof value === 'bigint' ? value : doubleToLong(value as number));
  return to === 'FLOAT' ? (value) => Math.fround(Number(value)) : Number;
}

/** A long when the text spells one, and otherwise a double. */
function textToNumber(text: string): Long | null {
  return parseLong(text) ?? parseDouble(text);
}

function fromJson(json: Json, to: ColumnType): Value {
  if (json === null || to === JSON_TYPE) return json;
  if (isJsonObject(json)) return null;
  if (isArray(to)) return (Array.isArray(json) ? json : [json]).map((element) => fromJson(element, elementOf(to)));
  if (Array.isArray(json)) return json.length === 1 ? fromJson(json[0], to) : null;
  if (typeof json === 'boolean') return to === 'STRING' ? String(json) : Number(json);
  const type = typeOfJson(json) as ColumnType;
  const value = json instanceof WholeDouble ? json.value : json;
  return type === to ? value : coercer(type, to)(value);
}

function refuseCast(from: ColumnType, to: ColumnType): never {
  throw invalidInput('', `Invalid type, cannot cast [${from}] to [${to}]`);
}
