/** Reads a version 9 segment into plain values. It shares no code with the writer, and is held to one that Druid wrote. */
import { deepStrictEqual } from 'node:assert';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { zstdDecompressSync } from 'node:zlib';
import yauzl from 'yauzl';

export async function unzip(path) {
  const zip = await promisify(yauzl.open)(path, { autoClose: false });
  const entries = [];
  await once(
    zip.on('entry', (entry) => entries.push(entry)),
    'end',
  );
  const files = {};
  for (const entry of entries)
    files[entry.fileName] = await buffer(await promisify(zip.openReadStream).call(zip, entry));
  zip.close();
  return files;
}

class Reader {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  get isAtEnd() {
    return this.at === this.bytes.length;
  }

  take(length) {
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  int() {
    return this.take(4).readInt32BE();
  }

  sized() {
    return this.take(this.int());
  }

  list() {
    deepStrictEqual(this.take(2)[0], 1);
    const body = new Reader(this.sized());
    const ends = Array.from({ length: body.int() }, () => body.int());
    return ends.map((end, index) => {
      const item = body.take(end - (ends[index - 1] ?? 0));
      return item.readInt32BE() === -1 ? null : item.subarray(4);
    });
  }

  texts() {
    return this.list().map((item) => item?.toString() ?? null);
  }

  /** `Kind` is absent for codes, which state their width. */
  numbers(Kind = undefined) {
    deepStrictEqual(this.take(1)[0], 2);
    const Values = Kind ?? { 1: Uint8Array, 2: Uint16Array, 4: Int32Array }[this.take(1)[0]];
    const [count, perBlock, compression] = [this.int(), this.int(), this.take(1)[0]];
    const blocks = this.list().map((block) => [...new Values(new Uint8Array(zstdDecompressSync(block)).buffer)]);
    deepStrictEqual([compression, blocks.flat().length, blocks[0].length], [2, count, Math.min(count, perBlock)]);
    return blocks.flat();
  }
}

function rowsOfBitmap(bytes) {
  deepStrictEqual(bytes.readUInt32LE(), 12346);
  const count = bytes.readUInt32LE(4);
  return Array.from({ length: count }, (_, container) => {
    const size = bytes.readUInt16LE(10 + 4 * container) + 1;
    const body = bytes.subarray(bytes.readUInt32LE(8 + 4 * count + 4 * container));
    const lows =
      size <= 4096
        ? Array.from({ length: size }, (_, index) => body.readUInt16LE(2 * index))
        : [...Array(65536).keys()].filter((low) => (body[low >> 3] >> (low % 8)) % 2 === 1);
    return lows.map((low) => bytes.readUInt16LE(8 + 4 * container) * 65536 + low);
  }).flat();
}

const NUMBER_KINDS = { longV2: BigInt64Array, floatV2: Float32Array, doubleV2: Float64Array };

function readColumn(reader) {
  const description = JSON.parse(reader.sized().toString());
  const [{ type, numRows }] = description.parts;
  if (type === 'null') return { description, values: Array(numRows).fill(null) };
  if (type === 'complex') return { description, values: reader.list().map((item) => item?.toString('base64') ?? null) };
  if (type in NUMBER_KINDS) {
    const values = new Reader(reader.sized()).numbers(NUMBER_KINDS[type]);
    for (const row of reader.isAtEnd ? [] : rowsOfBitmap(reader.sized())) values[row] = null;
    return { description, values };
  }
  const [version, flags, dictionary] = [reader.take(1)[0], reader.int(), reader.texts()];
  const lists = description.hasMultipleValues && { version: reader.take(1)[0], offsets: reader.numbers(Int32Array) };
  const cells = reader.numbers().map((code) => dictionary[code]);
  const values = lists ? lists.offsets.slice(1).map((end, row) => cells.slice(lists.offsets[row], end)) : cells;
  const bitmaps = reader.list().map(rowsOfBitmap);
  return { description, versions: [version, flags, lists.version], dictionary, values, bitmaps };
}

export function readSegment(files) {
  const [header, ...lines] = files['meta.smoosh'].toString().trimEnd().split('\n');
  const inner = lines.map((line) => line.split(','));
  const {
    'index.drd': index,
    'metadata.drd': metadata,
    ...columns
  } = Object.fromEntries(
    inner.map(([name, , start, end]) => [name, files['00000.smoosh'].subarray(Number(start), Number(end))]),
  );
  const read = Object.entries(columns).map(([name, bytes]) => {
    const reader = new Reader(bytes);
    const column = readColumn(reader);
    deepStrictEqual(reader.isAtEnd, true);
    return [name, column];
  });
  return {
    headers: [files['version.bin'].toString('hex'), files['factory.json'].toString(), header],
    index: index.toString('hex'),
    metadata: JSON.parse(metadata.toString()),
    columns: Object.fromEntries(read),
  };
}
