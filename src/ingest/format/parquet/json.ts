/** Parquet's values as JSON. Dates and timestamps become milliseconds, and lists, maps and structs are nested. */
import { isUtf8 } from 'node:buffer';
import type { ParquetParsers, SchemaElement, SchemaTree } from 'hyparquet';
import { formatFloat } from '../../../base/double.js';
import { type Json, jsonDouble } from '../../../base/json.js';
import { MAX_LONG, toLong } from '../../../base/long.js';
import { bytesOf } from '../../../base/memory.js';
import { DAY } from '../../../time/calendar.js';
import { UnreadableInput } from '../../read/text.js';
import { decimalOf } from '../decimal.js';
import { SpelledDouble } from '../records.js';

export const NOT_TEXT = 'a string is not UTF-8; read raw bytes without binaryAsString';

/** A string that stays bytes. A dictionary page makes one for each distinct value, so each is checked only once. */
export class Utf8 {
  readonly bytes: Buffer;

  constructor(bytes: Uint8Array) {
    if (!isUtf8(bytes)) throw new UnreadableInput(NOT_TEXT);
    this.bytes = bytesOf(bytes);
  }
}

export function floorDivide(count: bigint, divisor: bigint): bigint {
  return count / divisor - (count % divisor < 0n ? 1n : 0n);
}

export const PARSERS: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (millis) => millis,
  timestampFromMicroseconds: (micros) => floorDivide(micros, 1000n),
  timestampFromNanoseconds: (nanos) => floorDivide(nanos, 1_000_000n),
  dateFromDays: (days) => days * DAY,
  stringFromBytes: (bytes) => bytes && new Utf8(bytes),
  jsonFromBytes: (bytes) => bytes && new Utf8(bytes),
};

/** The library would round a decimal to a double, so it is not told of them. It is told what is text. */
export function asDecoded(element: SchemaElement, binaryAsString: boolean): SchemaElement {
  if (scaleOf(element) !== undefined) return { ...element, converted_type: undefined, logical_type: undefined };
  const isRaw = element.type === 'BYTE_ARRAY' && !element.converted_type && !element.logical_type;
  const isEnum = element.converted_type === 'ENUM' || element.logical_type?.type === 'ENUM';
  return isEnum || (isRaw && binaryAsString) ? { ...element, converted_type: 'UTF8' } : element;
}

/** Absent unless the element is a decimal. */
export function scaleOf({
  converted_type: annotation,
  logical_type: logical,
  scale,
}: SchemaElement): number | undefined {
  if (logical?.type === 'DECIMAL') return logical.scale;
  return annotation === 'DECIMAL' ? (scale ?? 0) : undefined;
}

/** `tree` describes the value, or a list that holds it. It tells the double 1.0 from the long 1. */
export function toJson(value: unknown, tree: SchemaTree): Json {
  if (value === null || value === undefined) return null;
  if (typeof value === 'bigint' || typeof value === 'number' || value instanceof Uint8Array) {
    return scalarToJson(value, leafOf(tree));
  }
  if (typeof value !== 'object') return value as string | boolean;
  if (value instanceof Utf8) return value.bytes.toString();
  if (Array.isArray(value)) return value.map((element) => toJson(element, tree));
  const fields = Object.entries(value).map(([key, field]) => [key, toJson(field, childOf(tree, key))] as const);
  return fields.length === 1 && isOldListOfStructs(tree) ? fields[0][1] : Object.fromEntries(fields);
}

/** Old writers repeat the struct itself, and the library gives such a list as the one field of an object. */
function isOldListOfStructs({ element, children }: SchemaTree): boolean {
  return element.converted_type === 'LIST' && children[0].children.length > 1;
}

/** The last child of a list or a map leads to its values. */
function childOf(tree: SchemaTree, key: string): SchemaTree {
  const last = tree.children.at(-1);
  if (!last) return tree;
  const { converted_type: annotation, logical_type: logical } = tree.element;
  if (annotation?.startsWith('MAP') || logical?.type === 'MAP') return last.children.at(-1) ?? last;
  return tree.children.find(({ element }) => element.name === key) ?? childOf(last, key);
}

function leafOf({ children, element }: SchemaTree): SchemaElement {
  return children.length > 0 ? leafOf(children[children.length - 1]) : element;
}

function scalarToJson(value: number | bigint | Uint8Array, element: SchemaElement): Json {
  const scale = scaleOf(element);
  if (scale !== undefined) return decimalOf(value, scale);
  if (typeof value === 'bigint') return value > MAX_LONG ? Number(value) : toLong(value);
  if (typeof value !== 'number') return bytesOf(value).toString('base64');
  if (element.type === 'FLOAT') return new SpelledDouble(value, () => formatFloat(value));
  return element.type === 'DOUBLE' ? jsonDouble(value) : value;
}
