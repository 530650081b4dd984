/** Decompresses a page, without taking its header's word for how much memory that needs. */
import { brotliDecompressSync, constants, gunzipSync, zstdDecompressSync } from 'node:zlib';
import type { CompressionCodec, Compressors } from 'hyparquet';
import { check, type Library } from './file.js';

/** Snappy and LZ4 cannot shrink anything further than this. The other codecs can, and then get room as they go. */
const MOST_RATIO = 256;

type Inflate = (input: Uint8Array, options: { chunkSize: number; maxOutputLength: number }) => Uint8Array;

function native(inflate: Inflate) {
  return (input: Uint8Array, size: number) => {
    // With a byte to spare, zlib sees the end without asking for a second buffer.
    const chunkSize = Math.max(constants.Z_MIN_CHUNK, Math.min(size + 1, input.length * MOST_RATIO));
    // The library checks lengths against the whole buffer, so the page is copied to one of its own.
    return new Uint8Array(inflate(input, { chunkSize, maxOutputLength: Math.max(1, size) }));
  };
}

/** Node's own are several times as fast as the library's. */
const NATIVE: Compressors = {
  GZIP: native(gunzipSync),
  BROTLI: native(brotliDecompressSync),
  ZSTD: native(zstdDecompressSync),
};

export function compressorsOf(library: Library): Compressors {
  return { ...library.compressors, ...NATIVE };
}

export function decompress(input: Uint8Array, size: number, codec: CompressionCodec, library: Library): Uint8Array {
  check(size >= 0 && (codec in NATIVE || size <= input.length * MOST_RATIO), 'a page has a wrong size');
  return library.decompressPage(input, size, codec, compressorsOf(library));
}
