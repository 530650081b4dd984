/** How each type's values are written as the bytes of a dictionary entry. */
import { converter } from '../base/cast.js';
import { stringifyJson } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { type ColumnType, isSketch, JSON_TYPE, type Value } from '../base/types.js';
import { sketchFormat } from '../sketch/formats.js';

export interface Codec {
  encode(value: Value): Uint8Array;
  decode(bytes: Buffer, start: number, end: number): Value;
}

const TEXT_CODEC: Codec = {
  encode: (value) => Buffer.from(value as string),
  decode: (bytes, start, end) => bytes.toString('utf8', start, end),
};

/** Strings are UTF-8, sketches are in Druid's serialized form, and arrays and nested values are JSON text. */
export function codecOf(type: ColumnType): Codec {
  if (type === 'STRING') return TEXT_CODEC;
  if (isSketch(type)) {
    const { toBytes, fromBytes } = sketchFormat(type);
    return { encode: toBytes, decode: (bytes, start, end) => fromBytes(bytes.subarray(start, end)) };
  }
  const toText = jsonTextOf(type);
  const fromJson = converter(JSON_TYPE, type);
  return {
    encode: (value) => Buffer.from(toText(value)),
    decode: (bytes, start, end) => {
      const text = bytes.toString('utf8', start, end);
      return isPlainArray(type, text) ? JSON.parse(text) : fromJson(parseJson(text));
    },
  };
}

/** Whether `JSON.parse`, which is several times faster than the exact reader, loses nothing. */
function isPlainArray(type: ColumnType, text: string): boolean {
  if (type === 'ARRAY<LONG>') return !/\d{16}/.test(text);
  return type === 'ARRAY<STRING>' || (type === 'ARRAY<DOUBLE>' && !text.includes('"'));
}

/** The JSON text of a value that is not a sketch. Two values are equal when their texts are. */
export function jsonTextOf(type: ColumnType): (value: Value) => string {
  const toJson = converter(type, JSON_TYPE);
  return (value) => stringifyJson(toJson(value));
}
