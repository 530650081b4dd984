/** bzip2, xz and zstd. Each streams, checks its checksums, and reads on through members that were joined into one file. */
import { Readable } from 'node:stream';
import { createZstdDecompress } from 'node:zlib';
import { cutShort, type Packed, PIECE_BYTES, piecesOf } from './packed.js';

const BZIP2_BLOCK_UNIT = 100_000;

/** The library's own stream inflates up to a megabyte of input at once, however large that gets. This takes a block. */
export async function* decodeBzip2(packed: Packed): AsyncIterable<Uint8Array> {
  const { default: bzip2 } = await import('unbzip2-stream/lib/bzip2.js');
  const { default: bitIterator } = await import('unbzip2-stream/lib/bit_iterator.js');
  const pieces = piecesOf(packed);
  const bits = bitIterator(() => {
    const piece = pieces.next();
    if (piece.done) throw cutShort();
    return piece.value;
  });
  let block = Buffer.allocUnsafe(BZIP2_BLOCK_UNIT);
  let length = 0;
  const onByte = (byte: number) => {
    if (length === block.length) block = Buffer.concat([block], 2 * length);
    block[length++] = byte;
  };
  while (bits.bytesRead < packed.size) {
    const work = new Int32Array(bzip2.header(bits) * BZIP2_BLOCK_UNIT);
    for (let checksum: number | null = 0; checksum !== null; length = 0) {
      checksum = bzip2.decompress(bits, onByte, work, work.length, checksum);
      yield block.subarray(0, length);
    }
  }
}

const XZ_FOOTER = 'YZ';
const XZ_TAIL_BYTES = 4096;

export async function* decodeXz(packed: Packed): AsyncIterable<Uint8Array> {
  // Node finds this library's exports under `default`, and a bundler beside it.
  const library = await import('xz-decompress');
  const { XzReadableStream } = library.default ?? library;
  // The library takes the end of its input for the end of the stream. Zeros may pad a footer.
  const tail = packed.read(Math.max(0, packed.size - XZ_TAIL_BYTES), XZ_TAIL_BYTES);
  const end = tail.findLastIndex((byte) => byte !== 0) + 1;
  if (!tail.toString('latin1', 0, end).endsWith(XZ_FOOTER)) throw cutShort();
  const pieces = piecesOf(packed);
  const input = new ReadableStream<Uint8Array>({
    pull(controller) {
      const piece = pieces.next();
      if (piece.done) controller.close();
      else controller.enqueue(piece.value);
    },
  });
  yield* new XzReadableStream(input);
}

export function decodeZstd(packed: Packed): AsyncIterable<Uint8Array> {
  // By default Node stops quietly at a frame whose first bytes are damaged, and the rest of the file would be lost.
  const decoder = createZstdDecompress({ chunkSize: PIECE_BYTES, rejectGarbageAfterEnd: true });
  return Readable.from(piecesOf(packed), { objectMode: false }).compose(decoder);
}
