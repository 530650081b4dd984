/** Writes a datasource as Druid's local deep storage holds one: a zip and a descriptor for each segment. */
import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { stringifyJson } from '../base/json.js';
import type { Database } from '../database/database.js';
import { segmentView } from '../server/segment-views.js';
import { hasRows, type Segment } from '../store/catalog.js';
import { formatIso } from '../time/iso.js';
import type { Descriptor } from './descriptor.js';
import type { Output } from './output.js';
import { checkWritable } from './v9/column.js';
import { lengthOfParts } from './v9/indexed.js';
import { type Files, segmentFiles } from './v9/segment.js';

/** Most of a segment is compressed already. */
const ZIP_LEVEL = 1;

/** Gives every used segment, and the tombstones, which have no files. Nothing else may be using the database. */
export async function writeSegments(database: Database, dataSource: string, output: Output): Promise<Descriptor[]> {
  const { snapshot } = database;
  const entries = snapshot.timeline.usedEntries(dataSource);
  const byPack = Map.groupBy(entries.filter(hasRows), (segment) => snapshot.packOf(segment));
  for (const pack of byPack.keys()) pack.columns.forEach(checkWritable);

  const descriptors: Descriptor[] = entries
    .filter((entry) => !hasRows(entry))
    .map((tombstone) => segmentView(snapshot, tombstone));
  for (const [pack, segments] of byPack) {
    using scope = database.parts.memory.openScope();
    const table = pack.table(scope);
    for (const segment of segments) {
      const files = segmentFiles(segment, table, pack.provenance);
      const folder = folderOf(segment);
      const path = await output.write(join(folder, 'index.zip'), (zipPath) => writeZip(files, zipPath));
      const size = lengthOfParts([...files.values()].flat());
      const descriptor = { ...segmentView(snapshot, segment), loadSpec: { type: 'local', path }, size };
      await output.write(join(folder, 'descriptor.json'), (file) => writeFile(file, stringifyJson(descriptor)));
      descriptors.push(descriptor);
    }
  }
  return descriptors;
}

/** Such as `edits/20240301T000000.000Z_20240302T000000.000Z/2024-03-05T10_20_30.000Z/0`. */
function folderOf({ dataSource, interval, version, partition }: Segment): string {
  const ends = [interval.start, interval.end].map((time) => formatIso(time).replace(/(?<!^)[-:]/g, ''));
  return join(asFileName(dataSource), ends.join('_'), asFileName(version.replaceAll(':', '_')), String(partition));
}

/** A name that a user chose cannot lead out of the folder, or depend on a JVM's idea of the file names' encoding. */
function asFileName(name: string): string {
  return encodeURIComponent(name.toWellFormed()).replace(/^\./, '%2E');
}

async function writeZip(files: Files, path: string): Promise<void> {
  const zip = new ZipFile();
  for (const [name, parts] of files) {
    zip.addReadStream(Readable.from(parts), name, { compressionLevel: ZIP_LEVEL, size: lengthOfParts(parts) });
  }
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(path));
}
