/**
 * Druid's segment format, version 9, which mini-druid only ever writes. The layout is that of Druid's page on segments,
 * and where that is silent, that of the files which Druid 33 writes with zstd compression.
 *
 * Each column is a small file, and so are the list of columns (`index.drd`) and the way they were ingested
 * (`metadata.drd`). These lie end to end in `00000.smoosh`, and `meta.smoosh` says where each is.
 */
import { compareScalars } from '../../base/compare.js';
import { stringifyJson } from '../../base/json.js';
import { TIME_COLUMN } from '../../base/types.js';
import type { Provenance } from '../../segment/pack.js';
import { isAllNull } from '../../segment/statistics.js';
import { type Table, vectorNamed } from '../../segment/table.js';
import type { Vector } from '../../segment/vector.js';
import type { Segment } from '../../store/catalog.js';
import { ETERNITY } from '../../time/interval.js';
import { BITMAPS, encodeColumn, encodeNullColumn } from './column.js';
import { checkFileSize, int32, lengthOfParts, listOfBuffers, MOST_FILE_BYTES, withLength } from './indexed.js';

const BINARY_VERSION = 9;

/** The parts of each file, by its name. */
export type Files = Map<string, Buffer[]>;

/** `table` has all the rows of the segment's pack, whose columns have passed `checkWritable`. */
export function segmentFiles(segment: Segment, table: Table, provenance: Provenance): Files {
  const { dimensions, timestampSpec, queryGranularity, rollup } = provenance;
  const metrics = provenance.metrics.toSorted((a, b) => compareScalars(a.name, b.name));
  const columns = [...metrics.map(({ name }) => name), ...dimensions];
  const isEmpty = (vector: Vector) => vector.type === 'STRING' && isAllNull(vector, segment);
  const empty = new Set(dimensions.filter((name) => isEmpty(vectorNamed(table, name))));

  const inner: Files = new Map();
  for (const name of [TIME_COLUMN, ...columns]) {
    inner.set(name, empty.has(name) ? encodeNullColumn(segment) : encodeColumn(vectorNamed(table, name), segment));
  }
  const withValues = (names: readonly string[]) => nameList(names.filter((name) => !empty.has(name)));
  const placesOfEmpty = (names: readonly string[]) => nameList(names.map((name) => (empty.has(name) ? name : null)));
  inner.set('index.drd', [
    withValues(columns),
    withValues(dimensions),
    instant(segment.interval.start),
    instant(segment.interval.end),
    ...withLength(json(BITMAPS)),
    placesOfEmpty(columns),
    placesOfEmpty(dimensions),
  ]);
  const aggregators = metrics.map(({ aggregator }) => aggregator);
  const ordering = [{ columnName: TIME_COLUMN, order: 'ascending' }];
  inner.set('metadata.drd', [json({ container: {}, aggregators, timestampSpec, queryGranularity, rollup, ordering })]);

  return new Map([
    ['version.bin', [int32(BINARY_VERSION)]],
    ['factory.json', [json({ type: 'mMapSegmentFactory' })]],
    ['meta.smoosh', [directoryOf(inner)]],
    ['00000.smoosh', [...inner.values()].flat()],
  ]);
}

/** The first line ends in the number of `.smoosh` files. Each other has a name, such a file, a start and an end. */
function directoryOf(files: Files): Buffer {
  const lines = [`v1,${MOST_FILE_BYTES},1\n`];
  let start = 0;
  for (const [name, parts] of files) {
    const end = start + lengthOfParts(parts);
    lines.push(`${name},0,${start},${end}\n`);
    start = end;
  }
  checkFileSize(start);
  return Buffer.from(lines.join(''));
}

function nameList(names: readonly (string | null)[]): Buffer {
  return listOfBuffers(names.map((name) => (name === null ? null : Buffer.from(name))));
}

function json(value: object): Buffer {
  return Buffer.from(stringifyJson(value));
}

/** A double cannot hold the last instant that Druid knows, and rounds it up. */
function instant(millis: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigInt64BE(BigInt(millis) - (millis === ETERNITY.end ? 1n : 0n));
  return bytes;
}
