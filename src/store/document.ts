/** A JSON file of the data folder. Its first line has the folder's format version and a checksum of the rest. */
import { crc32 } from 'node:zlib';
import { DruidError } from '../base/errors.js';
import { stringifyJson } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { damagedFile } from '../segment/pack.js';
import { DRAFT_SUFFIX } from './file-names.js';
import type { Storage } from './storage.js';

const FORMAT_VERSION = 1;
/** Every format starts like this, whatever else it changes. */
const ANY_FORMAT = /^mini-druid format ([1-9]\d*)\s/;
const HEADER = new RegExp(`^mini-druid format ${FORMAT_VERSION} crc32 (\\d+)\n`);
const LONGEST_HEADER = 64;

/** A crash leaves the old document or the new. The new one is sure to last once the folder's names are synced. */
export async function replaceDocument(storage: Storage, file: string, document: object): Promise<void> {
  await writeDraft(storage, file, document);
  await adoptDraft(storage, file);
}

/** The first half of a replacement, which leaves `file` as it is. */
export function writeDraft(storage: Storage, file: string, document: object): Promise<void> {
  const body = Buffer.from(stringifyJson(document));
  const header = Buffer.from(`mini-druid format ${FORMAT_VERSION} crc32 ${crc32(body)}\n`);
  return orRemoveDraft(storage, file, storage.write(file + DRAFT_SUFFIX, [[header, body]]));
}

/** The second half. A disk may report a failure and have done it all the same. */
export function adoptDraft(storage: Storage, file: string): Promise<void> {
  return orRemoveDraft(storage, file, storage.rename(file + DRAFT_SUFFIX, file));
}

/** A draft that cannot be removed either goes when the folder is next opened. */
async function orRemoveDraft(storage: Storage, file: string, step: Promise<void>): Promise<void> {
  try {
    await step;
  } catch (error) {
    await Promise.allSettled([storage.remove(file + DRAFT_SUFFIX)]);
    throw error;
  }
}

export function readDocument<Document>(storage: Storage, file: string): Document {
  const contents = storage.readAll(file);
  const fileName = storage.describe(file);
  const start = contents.toString('latin1', 0, LONGEST_HEADER);
  const format = Number(ANY_FORMAT.exec(start)?.[1]);
  if (format > FORMAT_VERSION) {
    const problem = `${fileName} has format ${format}, and this mini-druid reads up to format ${FORMAT_VERSION}`;
    throw new DruidError('CONFLICT', `${problem}; upgrade mini-druid`, 'newerFormat');
  }
  const [line = '', checksum] = HEADER.exec(start) ?? [];
  const body = contents.subarray(line.length);
  if (crc32(body) !== Number(checksum)) throw damagedFile(fileName);
  return parseJson(body.toString()) as Document;
}
