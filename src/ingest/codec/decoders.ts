/** bzip2, xz and zstd. Each streams, checks its checksums, and reads on through members that were joined into one file. */
import { cutShort, type Packed, piecesOf } from './packed.js';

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

/** More steps without output than one piece of input has room for empty frames. */
const MOST_IDLE_ZSTD_STEPS = 2 ** 16;

export async function* decodeZstd(packed: Packed): AsyncIterable<Uint8Array> {
  const { ZSTDDecoder } = await import('zstddec/stream');
  const decoder = new ZSTDDecoder();
  await decoder.init();
  let idleSteps = 0;
  function* input() {
    for (const piece of piecesOf(packed)) {
      idleSteps = 0;
      yield piece;
    }
  }
  for (const bytes of decoder.decodeStreaming(input())) {
    if (bytes.length > 0) yield bytes;
    // The library does not report damage, but stops advancing.
    else if (++idleSteps > MOST_IDLE_ZSTD_STEPS) throw new Error('invalid data');
  }
}
