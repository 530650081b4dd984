/** Compressed bytes that a decoder asks for a piece at a time. Some decoders cannot wait, so this is synchronous. */
export interface Packed {
  readonly size: number;
  /** A new buffer, which is short only at the end. */
  read(position: number, length: number): Buffer;
}

export type Decoder = (packed: Packed) => AsyncIterable<Uint8Array>;

export const PIECE_BYTES = 2 ** 18;

export function packedBuffer(buffer: Buffer): Packed {
  return { size: buffer.length, read: (position, length) => buffer.subarray(position, position + length) };
}

export function* piecesOf(packed: Packed): Generator<Buffer, void> {
  for (let position = 0; position < packed.size; position += PIECE_BYTES) yield packed.read(position, PIECE_BYTES);
}

export function cutShort(): Error {
  return new Error('unexpected end of file');
}
