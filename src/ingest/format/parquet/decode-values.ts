/** Decodes the values of a flat column. The ordinary types stay in typed arrays, with no object for any value. */
import type { DecodedArray, Encoding, ParquetType, SchemaElement, SchemaTree } from 'hyparquet';
import type { Json } from '../../../base/json.js';
import { DAY } from '../../../time/calendar.js';
import type { Field } from '../../read/row-collector.js';
import { UnreadableInput } from '../../read/text.js';
import type { EncodedValues } from './chunk.js';
import { check, type Library } from './file.js';
import { NOT_TEXT, PARSERS, scaleOf, toJson } from './json.js';
import { readerOf } from './runs.js';
import { areUtf8 } from './spans.js';
import { JsonValues, Numbers, TextDictionary, Texts, type Values } from './values.js';

/** A top-level column that the spec reads. */
export interface Column {
  readonly field: Field;
  readonly tree: SchemaTree;
  /** Its element, as the library is told of it. */
  readonly element: SchemaElement;
  /** Present when its decimals and floats are stored as text. */
  readonly spell?: (value: Json) => Json;
}

const TWO_TO_32 = 2 ** 32;
const PER_MILLISECOND = { MILLIS: 1, MICROS: 1000, NANOS: 1_000_000 };

export function canDecode({ element }: Column, encoding: Encoding): boolean {
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY') return isText(element);
  if (encoding === 'DELTA_BINARY_PACKED') return element.type === 'INT32' || element.type === 'INT64';
  if (encoding === 'PLAIN_DICTIONARY' || encoding === 'RLE_DICTIONARY') return element.type !== 'BOOLEAN';
  return encoding === 'PLAIN' || encoding === 'RLE' || encoding === 'BYTE_STREAM_SPLIT';
}

export function decodeValues(encoded: EncodedValues, column: Column, library: Library, isDictionary = false): Values {
  const { element, tree, spell } = column;
  const { spans } = encoded;
  if (spans && isText(element)) {
    if (!areUtf8(spans)) throw new UnreadableInput(NOT_TEXT);
    return isDictionary ? new TextDictionary(spans) : new Texts(spans);
  }
  const stored = storedValues(encoded, element, library);
  const numbers = numbersOf(stored, column);
  if (numbers) return numbers;
  const type = element.type as ParquetType;
  const parsers = { ...library.DEFAULT_PARSERS, ...PARSERS };
  const decoder = {
    element,
    type,
    parsers,
    utf8: false,
    pathInSchema: [],
    schemaPath: [],
    codec: 'UNCOMPRESSED' as const,
  };
  const values = Array.from<unknown, Json>(library.convert(stored, decoder), (value) => toJson(value, tree));
  return new JsonValues(spell ? values.map(spell) : values);
}

/** Plain booleans, as 0 and 1. */
export function unpackBits({ bytes, count }: EncodedValues): Int32Array {
  const bits = new Int32Array(count);
  for (let i = 0; i < count; i++) bits[i] = (bytes[i >> 3] >> (i & 7)) & 1;
  return bits;
}

function isText({ type, converted_type: converted, logical_type: logical }: SchemaElement): boolean {
  return type === 'BYTE_ARRAY' && ['STRING', 'UTF8', 'JSON', 'ENUM'].includes(logical?.type ?? converted ?? '');
}

function storedValues({ bytes, count, encoding }: EncodedValues, element: SchemaElement, library: Library) {
  const reader = readerOf(bytes);
  const type = element.type as ParquetType;
  let values: DecodedArray;
  if (encoding === 'PLAIN') values = library.readPlain(reader, type, count, element.type_length);
  else if (encoding === 'BYTE_STREAM_SPLIT') values = library.byteStreamSplit(reader, count, type, element.type_length);
  else {
    values = type === 'INT32' ? new Int32Array(count) : new BigInt64Array(count);
    library.deltaBinaryUnpack(reader, count, values);
    return values;
  }
  check(reader.offset <= bytes.length, 'a value runs past its page');
  return values;
}

/** Gives nothing unless a double holds each value exactly as `toJson` would make it. */
function numbersOf(stored: DecodedArray, { element, tree, field, spell }: Column): Numbers | undefined {
  if (scaleOf(tree.element) !== undefined) return undefined;
  if (stored instanceof Float64Array) return new Numbers(stored, true);
  if (stored instanceof Float32Array) {
    return spell || field.isTime ? undefined : new Numbers(new Float64Array(stored), true);
  }
  const { converted_type: converted, logical_type: logical } = element;
  const isUnsigned = /^UINT_(32|64)$/.test(converted ?? '') || (logical?.type === 'INTEGER' && !logical.isSigned);
  let longs: Float64Array;
  if (stored instanceof Int32Array) {
    longs = new Float64Array(stored);
    if (converted === 'DATE' || logical?.type === 'DATE') longs = longs.map((days) => days * DAY);
  } else if (stored instanceof BigInt64Array) longs = divideDown(stored, unitsPerMillisecond(element));
  else return undefined;
  // An unsigned value that reads as negative has its highest bit set.
  return areWithin(longs, isUnsigned ? 0 : Number.MIN_SAFE_INTEGER) ? new Numbers(longs, false) : undefined;
}

/** 1 for what is no timestamp. */
function unitsPerMillisecond({ converted_type: converted, logical_type: logical }: SchemaElement): number {
  if (converted === 'TIMESTAMP_MILLIS') return PER_MILLISECOND.MILLIS;
  if (converted === 'TIMESTAMP_MICROS') return PER_MILLISECOND.MICROS;
  return logical?.type === 'TIMESTAMP' ? PER_MILLISECOND[logical.unit] : 1;
}

/** Long division on the two halves of each, which is exact for nanoseconds too. */
function divideDown(longs: BigInt64Array, divisor: number): Float64Array {
  const halves = new Int32Array(longs.buffer, longs.byteOffset, 2 * longs.length);
  const quotients = new Float64Array(longs.length);
  for (let i = 0; i < quotients.length; i++) {
    const high = halves[2 * i + 1];
    const highQuotient = Math.floor(high / divisor);
    const rest = (high - highQuotient * divisor) * TWO_TO_32 + (halves[2 * i] >>> 0);
    quotients[i] = highQuotient * TWO_TO_32 + Math.floor(rest / divisor);
  }
  return quotients;
}

function areWithin(longs: Float64Array, least: number): boolean {
  for (let i = 0; i < longs.length; i++) if (!(longs[i] >= least && longs[i] <= Number.MAX_SAFE_INTEGER)) return false;
  return true;
}
