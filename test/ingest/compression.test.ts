import { readFileSync } from 'node:fs';
import { crc32c, zstdCompressSync } from 'node:zlib';
import snappy from 'snappyjs';
import { describe, expect, test } from 'vitest';
import { fileSource, jsonLines, load, nativeTask, open, storedRows } from './support.js';

const ROWS = Array.from({ length: 50 }, (_, n) => [n, `v${n}`]);
const TEXT = Buffer.from(jsonLines(ROWS.map(([t, k]) => ({ t, k }))));

/** Made by each format's own tool. All but the zip are two members, joined in the middle of a line. */
const fixture = (name) => readFileSync(new URL(`compressed/${name}`, import.meta.url));

function snappyFrame(type, bytes) {
  const block = type === 0 ? snappy.compress(bytes) : bytes;
  const checksum = crc32c(bytes);
  const header = Buffer.alloc(8);
  header.writeUInt32LE(type + (block.length + 4) * 256);
  header.writeUInt32LE((((checksum >>> 15) | (checksum << 17)) + 0xa282ead8) >>> 0, 4);
  return Buffer.concat([header, block]);
}

const FILES = {
  bz2: fixture('rows.json.bz2'),
  xz: fixture('rows.json.xz'),
  zst: fixture('rows.json.zst'),
  zip: fixture('rows.json.zip'),
  sz: Buffer.concat([
    Buffer.from('ff060000734e61507059', 'hex'),
    snappyFrame(1, TEXT.subarray(0, 30)),
    snappyFrame(0, TEXT.subarray(30)),
  ]),
};

describe.each(Object.entries(FILES))('a .%s file', (extension, bytes) => {
  const taskOf = (contents) => nativeTask(fileSource(`rows.json.${extension}`, contents));

  test('gives all its rows', async () => {
    expect((await load(taskOf(bytes))).rows).toEqual(ROWS);
  });

  test.each([1, 3, 20, 60])('is refused when it lacks its last %i bytes', async (lost) => {
    await expect(load(taskOf(bytes.subarray(0, -lost)))).rejects.toThrow(/rows\.json.*cut short, damaged/);
  });

  test('is refused when it is plain text', async () => {
    await expect(load(taskOf(TEXT))).rejects.toThrow(/rows\.json.*cut short, damaged/);
  });

  test('with a changed byte gives the same rows or none', async () => {
    const druid = await open();
    await druid.ingest(taskOf(bytes));
    for (let at = 0; at < bytes.length; at += 29) {
      const outcome = await druid.ingest(taskOf(Buffer.from(bytes).fill(bytes[at] ^ 4, at, at + 1))).catch((e) => e);
      expect(outcome.category ?? 'INVALID_INPUT').toBe('INVALID_INPUT');
      expect(await storedRows(druid)).toEqual(ROWS);
    }
  });
});

test('a zstd file of many frames is read to its end, and refused when a later frame lost its start', async () => {
  const frames = ROWS.map(([t, k]) => zstdCompressSync(`${JSON.stringify({ t, k, padding: ' '.repeat(20_000) })}\n`));
  const taskOf = (parts) => nativeTask(fileSource('rows.json.zst', Buffer.concat(parts)));
  expect((await load(taskOf(frames))).rows.map((row) => row.slice(0, 2))).toEqual(ROWS);
  await expect(load(taskOf(frames.with(30, frames[30].subarray(1))))).rejects.toThrow(/cut short, damaged/);
});

test('a zip of two files is refused, since Druid would drop one', async () => {
  const task = nativeTask(fileSource('two.zip', fixture('two-files.zip')));
  await expect(load(task)).rejects.toThrow(/more than one file \(rows\.json and more\.json\)/);
});
