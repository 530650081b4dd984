/** A JSON file of the data folder. Its first line has the folder's format version and a checksum of the rest. */
import { crc32 } from 'node:zlib';
import { DruidError } from '../base/errors.js';
import { stringifyJson } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { damagedFile } from '../segment/pack.js';
import type { Storage } from './storage.js';

const FORMAT_VERSION = 1;
const HEADER = /^mini-druid format (\d+) crc32 (\d+)\n/;
const LONGEST_HEADER = 64;

/** Ends the name of a document that is being written. */
export const DRAFT_SUFFIX = '.next';

/** A crash leaves the old document or the new. The new one is sure to last once the folder's names are synced. */
export async function replaceDocument(storage: Storage, file: string, document: object): Promise<void> {
  const body = Buffer.from(stringifyJson(document));
  const header = Buffer.from(`mini-druid format ${FORMAT_VERSION} crc32 ${crc32(body)}\n`);
  await storage.write(file + DRAFT_SUFFIX, [[header, body]]);
  await storage.rename(file + DRAFT_SUFFIX, file);
}

export function readDocument<Document>(storage: Storage, file: string): Document {
  const contents = storage.readAll(file);
  const fileName = storage.describe(file);
  const header = HEADER.exec(contents.toString('latin1', 0, LONGEST_HEADER));
  if (!header) throw damagedFile(fileName);
  const [line, format, checksum] = header;
  if (Number(format) > FORMAT_VERSION) {
    const problem = `${fileName} has format ${format}, and this mini-druid reads up to format ${FORMAT_VERSION}`;
    throw new DruidError('CONFLICT', `${problem}; upgrade mini-druid`, 'newerFormat');
  }
  const body = contents.subarray(line.length);
  if (crc32(body) !== Number(checksum)) throw damagedFile(fileName);
  return parseJson(body.toString()) as Document;
}
