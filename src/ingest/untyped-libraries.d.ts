/** What we use of the libraries that come without types. */

declare module 'unbzip2-stream/lib/bit_iterator.js' {
  export interface Bits {
    readonly bytesRead: number;
  }
  export default function bitIterator(nextChunk: () => Uint8Array): Bits;
}

declare module 'unbzip2-stream/lib/bzip2.js' {
  import type { Bits } from 'unbzip2-stream/lib/bit_iterator.js';

  const bzip2: {
    /** Gives the size of the stream's blocks, in units of 100,000 bytes. */
    header(bits: Bits): number;
    /** Decodes one block. Gives the stream's checksum so far, or null at its end. */
    decompress(bits: Bits, onByte: (byte: number) => void, work: Int32Array, size: number, crc: number): number | null;
  };
  export default bzip2;
}

declare module 'node:zlib' {
  /** Node has this, and `@types/node` does not yet. */
  function crc32c(data: Uint8Array): number;
}
