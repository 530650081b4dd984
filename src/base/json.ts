/** JSON values that keep what `JSON.parse` loses: the digits of a big long, and the difference between 1 and 1.0. */
import { formatDouble } from './double.js';

/** A double with no fraction, such as `1.0` or `1e3`. As a bare number it would pass for a long. */
export class WholeDouble {
  constructor(readonly value: number) {}
}

/** Part of a value that is JSON text already, which `stringifyJson` writes as it is. */
export class JsonText {
  constructor(readonly text: string) {}
}

/** A `number` is a long when it is a safe integer, and a double otherwise. */
export type Json = null | boolean | number | bigint | WholeDouble | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function jsonDouble(value: number): number | WholeDouble {
  return Number.isSafeInteger(value) ? new WholeDouble(value) : value;
}

export function isJsonLong(value: unknown): value is number | bigint {
  return typeof value === 'bigint' || Number.isSafeInteger(value);
}

export function isJsonNumber(value: unknown): value is number | bigint | WholeDouble {
  return typeof value === 'number' || typeof value === 'bigint' || value instanceof WholeDouble;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof WholeDouble);
}

/** Reads an own property, so that `constructor` and `__proto__` are names like any other. */
export function getField<T>(object: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Writes an own property, which plain assignment does not do for `__proto__`. */
export function setField<T>(object: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** JSON has no NaN or infinity, so Druid writes them as strings. */
export function doubleToJsonText(value: number): string {
  return Number.isFinite(value) ? formatDouble(value) : `"${value}"`;
}

/** Druid writes a character above U+FFFF as the escapes of its two halves, in capitals. */
export function escapeSurrogates(jsonText: string): string {
  return jsonText.replace(/[\ud800-\udfff]/g, (half) => `\\u${half.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Compact JSON with numbers spelled as Druid spells them. Fields that are `undefined` are left out. */
export function stringifyJson(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (isJsonLong(value) || typeof value === 'boolean') return String(value);
  if (typeof value === 'number') return doubleToJsonText(value);
  if (value === null || value === undefined) return 'null';
  if (value instanceof WholeDouble) return formatDouble(value.value);
  if (value instanceof JsonText) return value.text;
  if (Array.isArray(value)) return `[${value.map(stringifyJson).join(',')}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const fields = entries.filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${stringifyJson(field)}`).join(',')}}`;
}

/** Text as it is, and anything else as JSON. */
export function textOfJson(value: Json): string {
  return typeof value === 'string' ? value : stringifyJson(value);
}

/** The value as a JavaScript program expects it: every double is a bare number. */
export function toPlainJson(value: Json): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof WholeDouble) return value.value;
  if (Array.isArray(value)) return value.map(toPlainJson);
  const entries: [string, Json][] = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(entries.map(([key, field]) => [key, toPlainJson(field)]));
}
