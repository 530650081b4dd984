/**
 * Lays values out as the bytes that Java would hash, in one reused buffer. Put one or more values, then call
 * `hashInput`, which also empties the buffer.
 */
import type { Long } from '../base/types.js';
import { type Hash128, murmur3x64_128 } from './murmur3.js';

const LONE_SURROGATE = /\p{Surrogate}/gu;
const MOST_UTF8_BYTES_PER_CODE_UNIT = 3;
const CANONICAL_FLOAT_NAN = 0x7fc00000;
const CANONICAL_DOUBLE_NAN = 0x7ff8000000000000n;

const encoder = new TextEncoder();
let bytes = new Uint8Array(256);
let view = new DataView(bytes.buffer);
let length = 0;

/** Takes the next `count` bytes, and says where they start. Call it before reading `bytes` or `view`. */
function claim(count: number): number {
  const at = length;
  if (at + count > bytes.length) {
    const larger = new Uint8Array(2 * (at + count));
    larger.set(bytes);
    bytes = larger;
    view = new DataView(larger.buffer);
  }
  length = at + count;
  return at;
}

export function putByte(value: number): void {
  const at = claim(1);
  bytes[at] = value;
}

export function putUtf8(text: string): void {
  const at = claim(text.length * MOST_UTF8_BYTES_PER_CODE_UNIT);
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f) {
      // Java writes half a surrogate pair as a question mark.
      length = at + encoder.encodeInto(text.replace(LONE_SURROGATE, '?'), bytes.subarray(at)).written;
      return;
    }
    bytes[at + i] = code;
  }
  length = at + text.length;
}

export function putUtf16(text: string): void {
  const at = claim(2 * text.length);
  for (let i = 0; i < text.length; i++) view.setUint16(at + 2 * i, text.charCodeAt(i), true);
}

export function putLong(value: Long): void {
  const at = claim(8);
  if (typeof value === 'bigint') {
    view.setBigInt64(at, value, true);
    return;
  }
  view.setInt32(at, value, true);
  view.setInt32(at + 4, Math.floor(value / 0x100000000), true);
}

export function putFloat(value: number): void {
  const at = claim(4);
  if (Number.isNaN(value)) view.setInt32(at, CANONICAL_FLOAT_NAN, true);
  else view.setFloat32(at, value, true);
}

export function putDouble(value: number): void {
  const at = claim(8);
  if (Number.isNaN(value)) view.setBigInt64(at, CANONICAL_DOUBLE_NAN, true);
  else view.setFloat64(at, value, true);
}

export function hashInput(seed: number): Hash128 {
  const end = length;
  length = 0;
  return murmur3x64_128(bytes, 0, end, seed);
}
