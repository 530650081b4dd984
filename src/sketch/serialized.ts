/** What the readers and writers of serialized sketches share. */
import { invalidInput } from '../base/errors.js';

/** Bits of the flags byte, which mean the same in every DataSketches family. */
export const READ_ONLY_FLAG = 2;
export const EMPTY_FLAG = 4;
export const COMPACT_FLAG = 8;
/** Every DataSketches form opens with at least this much: the preamble's size, the version, the family and more. */
export const SHORTEST_PREAMBLE_BYTES = 8;

export function corruptSketch(kind: string, reason: string): Error {
  return invalidInput('', `not a serialized ${kind} sketch: ${reason}`);
}

export function requireBytes(kind: string, bytes: ArrayBufferView, needed: number): void {
  if (bytes.byteLength < needed) throw corruptSketch(kind, `it has only ${bytes.byteLength} bytes of ${needed}`);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
