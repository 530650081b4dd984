/**
 * An Avro object container: a header, and then blocks of records. The library's own stream takes a file that is cut
 * short for a whole one, so this frames the blocks, and uses the library to decode them.
 */
import { crc32, inflateRawSync } from 'node:zlib';
import type avro from 'avsc';
import { notSupported } from '../../base/errors.js';
import { getField } from '../../base/json.js';
import { type Limits, overLimit } from '../../base/limits.js';
import { withinMillis } from '../../base/time-limit.js';
import { decodeBzip2, decodeXz, decodeZstd } from '../codec/decoders.js';
import { cutShort, type Decoder, packedBuffer } from '../codec/packed.js';
import type { Chunks } from '../read/bytes.js';

export type Avro = typeof avro;

export interface AvroBlock {
  /** The schema that the file was written with, as JSON text. */
  readonly schema: string;
  readonly count: number;
  readonly bytes: Buffer;
}

interface Header {
  readonly meta: Readonly<Record<string, Buffer | undefined>>;
  readonly sync: Buffer;
}

const MAGIC = Buffer.from('Obj\x01');
const SYNC = { name: 'sync', type: { type: 'fixed', name: 'Sync', size: 16 } } as const;
const HEADER: avro.Schema = {
  type: 'record',
  name: 'Header',
  fields: [
    { name: 'magic', type: { type: 'fixed', name: 'Magic', size: MAGIC.length } },
    { name: 'meta', type: { type: 'map', values: 'bytes' } },
    SYNC,
  ],
};
const BLOCK: avro.Schema = {
  type: 'record',
  name: 'Block',
  fields: [{ name: 'count', type: 'long' }, { name: 'data', type: 'bytes' }, SYNC],
};
const CHECKSUM_BYTES = 4;

type Codec = (data: Buffer, limits: Limits) => Promise<Buffer>;

const CODECS: Readonly<Record<string, Codec>> = {
  null: async (data) => data,
  deflate: async (data, { maxLineBytes }) => inflateRawSync(data, { maxOutputLength: maxLineBytes }),
  async snappy(data, { maxLineBytes }) {
    const { default: snappy } = await import('snappyjs');
    const bytes = snappy.uncompress(data.subarray(0, -CHECKSUM_BYTES), maxLineBytes);
    if (crc32(bytes) !== data.readUInt32BE(data.length - CHECKSUM_BYTES)) throw new Error('incorrect checksum');
    return bytes;
  },
  bzip2: streaming(decodeBzip2),
  xz: streaming(decodeXz),
  zstandard: streaming(decodeZstd),
};

function streaming(decode: Decoder): Codec {
  return async (data, limits) => {
    const pieces: Buffer[] = [];
    let size = 0;
    for await (const piece of decode(packedBuffer(data))) {
      size += piece.length;
      checkSize(size, limits);
      pieces.push(Buffer.from(piece));
    }
    return Buffer.concat(pieces);
  };
}

function checkSize(size: number, limits: Limits): void {
  if (size > limits.maxLineBytes) throw overLimit(limits, 'maxLineBytes', 'A block of an Avro file is too large');
}

/** A damaged count can keep the library busy for ever. */
export function millisToDecode(bytes: Buffer): number {
  return 2000 + bytes.length / 1000;
}

export async function* avroBlocks({ Type }: Avro, chunks: Chunks, limits: Limits): AsyncIterable<AvroBlock> {
  const [headerType, blockType] = [HEADER, BLOCK].map((schema) => Type.forSchema(schema));
  let pending = Buffer.alloc(0);
  /** Gives nothing until the whole value has arrived. */
  const take = <Value>(type: avro.Type): Value | undefined => {
    const { value, offset } = type.decode(pending);
    if (offset >= 0) pending = pending.subarray(offset);
    return value;
  };
  const nextBlock = () => take<{ count: number; data: Buffer; sync: Buffer }>(blockType);

  let header: Header | undefined;
  for await (const chunk of chunks) {
    checkSize(pending.length, limits);
    pending = Buffer.concat([pending, chunk]);
    if (!header && pending.length >= MAGIC.length && pending.indexOf(MAGIC) !== 0) throw new Error('incorrect header');
    header ??= withinMillis(millisToDecode(pending), () => take<Header>(headerType));
    if (!header) continue;
    const codecName = String(header.meta['avro.codec'] ?? 'null');
    const codec = getField(CODECS, codecName);
    if (!codec) throw notSupported(`The Avro codec "${codecName}"`);
    const schema = String(header.meta['avro.schema']);
    for (let block = nextBlock(); block; block = nextBlock()) {
      if (!block.sync.equals(header.sync)) throw new Error('incorrect sync marker');
      yield { schema, count: block.count, bytes: await codec(block.data, limits) };
    }
  }
  if (!header || pending.length > 0) throw cutShort();
}
