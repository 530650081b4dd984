/**
 * DataSketches' serialized DoublesSketch, little-endian. The first 8 bytes hold the number of preamble words, the
 * version, the family, the flags and k. Unless the sketch is empty, the count, minimum and maximum follow, then the
 * buffer and the full levels. The updatable form leaves room for a whole buffer, and for the empty levels too.
 */
import {
  COMPACT_FLAG,
  corruptSketch,
  EMPTY_FLAG,
  READ_ONLY_FLAG,
  requireBytes,
  SHORTEST_PREAMBLE_BYTES,
  viewOf,
} from '../serialized.js';
import { runsOf } from './queries.js';
import { createQuantiles, isLevelFull, isValidK, type Quantiles, weightOf } from './sketch.js';

export const HEADER_BYTES = 32;
const KIND = 'quantiles';
const VERSION = 3;
const FAMILY = 8;
const ORDERED_FLAG = 16;
const AT = { flags: 3, k: 4, count: 8, min: 16, max: 24 };
const VALUE_BYTES = 8;

/** The compact form. */
export function quantilesToBytes(sketch: Quantiles): Uint8Array {
  const isEmpty = sketch.count === 0;
  const values = runsOf(sketch).flatMap((run) => Array.from(run.values));
  const bytes = new Uint8Array(isEmpty ? SHORTEST_PREAMBLE_BYTES : HEADER_BYTES + VALUE_BYTES * values.length);
  const view = viewOf(bytes);
  const flags = READ_ONLY_FLAG | COMPACT_FLAG | ORDERED_FLAG;
  bytes.set(isEmpty ? [1, VERSION, FAMILY, flags | EMPTY_FLAG] : [2, VERSION, FAMILY, flags]);
  view.setUint16(AT.k, sketch.k, true);
  if (isEmpty) return bytes;
  view.setBigInt64(AT.count, BigInt(sketch.count), true);
  view.setFloat64(AT.min, sketch.min, true);
  view.setFloat64(AT.max, sketch.max, true);
  for (let i = 0; i < values.length; i++) view.setFloat64(HEADER_BYTES + VALUE_BYTES * i, values[i], true);
  return bytes;
}

/** Reads the compact and the updatable forms. */
export function quantilesFromBytes(bytes: Uint8Array): Quantiles {
  requireBytes(KIND, bytes, SHORTEST_PREAMBLE_BYTES);
  const view = viewOf(bytes);
  const k = view.getUint16(AT.k, true);
  if (bytes[2] !== FAMILY) throw corruptSketch(KIND, `its family is ${bytes[2]}`);
  if (bytes[1] !== VERSION) throw corruptSketch(KIND, `its version is ${bytes[1]}`);
  if (!isValidK(k)) throw corruptSketch(KIND, `its k is ${k}`);
  const sketch = createQuantiles(k);
  if (bytes[AT.flags] & EMPTY_FLAG) return sketch;

  requireBytes(KIND, bytes, HEADER_BYTES);
  const count = view.getUint32(AT.count, true) + 2 ** 32 * view.getInt32(AT.count + 4, true);
  if (count < 0 || !Number.isSafeInteger(count)) throw corruptSketch(KIND, `its count is ${count}`);
  if (count === 0) return sketch;
  sketch.count = count;
  sketch.min = view.getFloat64(AT.min, true);
  sketch.max = view.getFloat64(AT.max, true);
  sketch.buffered = count % (2 * k);
  sketch.buffer = readValues(view, 0, sketch.buffered, sketch);

  const isCompact = (bytes[AT.flags] & (COMPACT_FLAG | READ_ONLY_FLAG)) !== 0;
  let position = isCompact ? sketch.buffered : 2 * k;
  for (let level = 0; k * weightOf(level) <= count; level++) {
    const isFull = isLevelFull(sketch, level);
    sketch.levels.push(isFull ? new Float64Array(readValues(view, position, k, sketch)).sort() : new Float64Array(k));
    if (isFull || !isCompact) position += k;
  }
  return sketch;
}

function readValues(view: DataView, position: number, length: number, { min, max }: Quantiles): number[] {
  requireBytes(KIND, view, HEADER_BYTES + VALUE_BYTES * (position + length));
  const values = new Array<number>(length);
  for (let i = 0; i < length; i++) {
    const value = view.getFloat64(HEADER_BYTES + VALUE_BYTES * (position + i), true);
    if (!(value >= min && value <= max)) throw corruptSketch(KIND, `it holds ${value}, outside ${min} to ${max}`);
    values[i] = value;
  }
  return values;
}
