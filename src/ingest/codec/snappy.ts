/** Snappy's framing format, which is that of `.sz` files: frames of a type, a length, a checksum and a block. */
import { crc32c } from 'node:zlib';
import { cutShort, type Packed } from './packed.js';

const HEADER_BYTES = 4;
const CHECKSUM_BYTES = 4;
const MOST_BLOCK_BYTES = 2 ** 16;
const COMPRESSED = 0;
const UNCOMPRESSED = 1;
const FIRST_SKIPPABLE = 0x80;
const STREAM_START = Buffer.from('\xff\x06\x00\x00sNaPpY', 'latin1');

export async function* decodeSnappy(packed: Packed): AsyncIterable<Uint8Array> {
  const { default: snappy } = await import('snappyjs');
  if (!packed.read(0, STREAM_START.length).equals(STREAM_START)) throw new Error('incorrect header');
  for (let position = 0; position < packed.size;) {
    const header = packed.read(position, HEADER_BYTES);
    const start = position + HEADER_BYTES;
    if (start > packed.size) throw cutShort();
    position = start + header.readUIntLE(1, 3);
    if (position > packed.size) throw cutShort();
    const [type] = header;
    if (type >= FIRST_SKIPPABLE) continue;
    if (type !== COMPRESSED && type !== UNCOMPRESSED) throw new Error('unknown frame type');
    const frame = packed.read(start, position - start);
    const block = frame.subarray(CHECKSUM_BYTES);
    const bytes = type === COMPRESSED ? snappy.uncompress(block, MOST_BLOCK_BYTES) : block;
    if (masked(crc32c(bytes)) !== frame.readUInt32LE()) throw new Error('incorrect checksum');
    yield bytes;
  }
}

function masked(checksum: number): number {
  return (((checksum >>> 15) | (checksum << 17)) + 0xa282ead8) >>> 0;
}
