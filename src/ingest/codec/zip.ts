/** The one file in a zip archive. */
import { crc32 } from 'node:zlib';
import type { Entry } from 'yauzl';
import { invalidInput } from '../../base/errors.js';

/** Folders, and what macOS adds to every archive that it makes. */
const NOT_DATA = /\/$|^__MACOSX\/|(^|\/)\.DS_Store$/;

export async function* unzip(path: string, onRead: (bytes: number) => void): AsyncIterable<Buffer> {
  const { default: yauzl } = await import('yauzl');
  const archive = await yauzl.openPromise(path, { autoClose: false });
  try {
    const entry = await onlyFileOf(archive.eachEntry());
    let checksum = 0;
    let length = 0;
    for await (const chunk of await archive.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      length += chunk.length;
      onRead(Math.floor((entry.compressedSize * length) / entry.uncompressedSize));
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error('incorrect checksum');
  } finally {
    archive.close();
  }
}

/** Druid reads the first file and drops the others without a word. */
async function onlyFileOf(entries: AsyncIterable<Entry>): Promise<Entry> {
  let first: Entry | undefined;
  for await (const entry of entries) {
    if (NOT_DATA.test(entry.fileName)) continue;
    if (first) {
      const names = `${first.fileName} and ${entry.fileName}`;
      throw invalidInput('', `it holds more than one file (${names}); unpack it, and load the folder`);
    }
    first = entry;
  }
  if (!first) throw invalidInput('', 'it holds no file');
  if (first.isEncrypted()) throw invalidInput('', 'it has a password; unpack it first');
  return first;
}
