/** Everything that is stored, at one moment. A catalog never changes: a commit makes a new one. */
import { crc32 } from 'node:zlib';
import { DruidError } from '../base/errors.js';
import { type JsonObject, stringifyJson } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { damagedFile, type PackRef } from '../segment/pack.js';
import type { Interval } from '../time/interval.js';
import { formatIso } from '../time/iso.js';

export interface Segment {
  readonly dataSource: string;
  readonly interval: Interval;
  readonly version: string;
  readonly partition: number;
  /** In Druid's form. */
  readonly shardSpec: JsonObject;
  /** The file of the pack that holds the rows. They are adjacent, and sorted by time. */
  readonly pack: string;
  readonly firstRow: number;
  readonly rowCount: number;
  readonly minTime: number;
  readonly maxTime: number;
  /** The segment's share of its pack. */
  readonly bytes: number;
}

export interface LookupEntry {
  readonly tier: string;
  readonly name: string;
  /** As the coordinator's API took it: a version and a `lookupExtractorFactory`. */
  readonly spec: JsonObject;
}

export interface Catalog {
  readonly packs: readonly PackRef[];
  readonly segments: readonly Segment[];
  readonly lookups: readonly LookupEntry[];
}

export const EMPTY_CATALOG: Catalog = { packs: [], segments: [], lookups: [] };

/** `interval` stands in for the segment's own where Druid names the part of it that a query reads. */
export function segmentId(segment: Segment, interval = segment.interval): string {
  const id = `${segment.dataSource}_${formatIso(interval.start)}_${formatIso(interval.end)}_${segment.version}`;
  return segment.partition === 0 ? id : `${id}_${segment.partition}`;
}

export const FORMAT_VERSION = 1;
const HEADER = /^mini-druid format (\d+) crc32 (\d+)\n/;
const LONGEST_HEADER = 64;

/** A line with the folder's format version and a checksum, and then the catalog as JSON. */
export function encodeCatalog(catalog: Catalog): Uint8Array[] {
  const body = Buffer.from(stringifyJson(catalog));
  return [Buffer.from(`mini-druid format ${FORMAT_VERSION} crc32 ${crc32(body)}\n`), body];
}

export function decodeCatalog(contents: Buffer, fileName: string): Catalog {
  const header = HEADER.exec(contents.toString('latin1', 0, LONGEST_HEADER));
  if (!header) throw damagedFile(fileName);
  const [line, format, checksum] = header;
  if (Number(format) > FORMAT_VERSION) {
    const problem = `${fileName} has format ${format}, and this mini-druid reads up to format ${FORMAT_VERSION}`;
    throw new DruidError('CONFLICT', `${problem}; upgrade mini-druid`, 'newerFormat');
  }
  const body = contents.subarray(line.length);
  if (crc32(body) !== Number(checksum)) throw damagedFile(fileName);
  return parseJson(body.toString()) as unknown as Catalog;
}
