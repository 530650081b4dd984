/** The kinds of compressed file other than gzip. As in Druid, a file's name says which it is. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { bytesOf } from '../../base/memory.js';
import { decodeBzip2, decodeXz, decodeZstd } from './decoders.js';
import type { Decoder } from './packed.js';
import { decodeSnappy } from './snappy.js';
import { unzip } from './zip.js';

const DECODERS = { bzip2: decodeBzip2, xz: decodeXz, zstd: decodeZstd, snappy: decodeSnappy } as const;

export type Compression = keyof typeof DECODERS | 'zip';

/** `onRead` hears how many bytes of the file have been used so far. */
export function decompress(path: string, compression: Compression, onRead: (bytes: number) => void) {
  return compression === 'zip' ? unzip(path, onRead) : decodeFile(path, DECODERS[compression], onRead);
}

async function* decodeFile(path: string, decode: Decoder, onRead: (bytes: number) => void): AsyncIterable<Buffer> {
  const file = openSync(path, 'r');
  const read = (position: number, length: number) => {
    const buffer = Buffer.allocUnsafe(length);
    const count = readSync(file, buffer, 0, length, position);
    onRead(position + count);
    return buffer.subarray(0, count);
  };
  try {
    for await (const bytes of decode({ size: fstatSync(file).size, read })) yield bytesOf(bytes);
  } finally {
    closeSync(file);
  }
}
