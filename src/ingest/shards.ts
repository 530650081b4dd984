/**
 * Druid's hashed partitioning. A row's shard comes from the hash of a JSON key, such as
 * `[1442018818771,{"channel":["#en.wikipedia"]}]`, or `[["#en.wikipedia"]]` with `partitionDimensions`.
 */
import { compareScalars } from '../base/compare.js';
import type { Json } from '../base/json.js';
import type { Scope } from '../base/memory.js';
import { checkpoint } from '../engine/checkpoint.js';
import type { Execution } from '../engine/execution.js';
import { once } from '../segment/table.js';
import { addObservation, estimateHyperUnique, type HyperUnique, observeBytes } from '../sketch/hyper-unique.js';
import { murmur3x86_32 } from '../sketch/murmur3.js';
import { bucketsOf } from '../time/granularity.js';
import { javaText } from './coercion.js';
import { distinctValues, partOfEachRow, type RawTable } from './raw.js';
import type { HashedPartitioning, IngestSpec } from './spec/spec.js';
import type { Chunking } from './time-chunks.js';

/** The values of the dimensions of a range partitioning. */
export type RangeKey = (string | null)[];

export interface Sharding {
  /** For each chunk. */
  readonly shardCounts: readonly number[];
  /** Absent when every chunk has one shard. */
  readonly shardOfRow?: Int32Array;
  /** With range partitions, the first key of each shard after the first. */
  readonly cutsByChunk?: readonly RangeKey[][];
}

/** An estimate is never this far above the truth, so a chunk this far under the target needs none. */
const LARGEST_OVERESTIMATE = 1.25;
const ROWS_BETWEEN_CHECKPOINTS = 4096;

export async function assignShards(
  table: RawTable,
  dimensions: readonly string[],
  { chunks, chunkOfRow }: Chunking,
  spec: IngestSpec,
  execution: Execution,
): Promise<Sharding> {
  const { partitioning } = spec;
  const single = { shardCounts: chunks.map(() => 1) };
  if (partitioning.type !== 'hashed' || !mayNeedShards(partitioning, chunkOfRow.length)) return single;
  const rowCounts = new Int32Array(chunks.length);
  for (let row = 0; row < chunkOfRow.length; row++) rowCounts[chunkOfRow[row]]++;
  if (!rowCounts.some((count) => mayNeedShards(partitioning, count))) return single;

  const hasher = new RowHasher(spec, partitioning, dimensions);
  const hashes = await hasher.hashRows(table, (row) => chunkOfRow[row], execution);
  const shardCounts = chunks.map((_, chunk) => hasher.shardCountOf(chunk));
  return { shardCounts, shardOfRow: hashes.map((hash, row) => shardOfHash(hash, shardCounts[chunkOfRow[row]])) };
}

export function mayNeedShards({ shardCount, targetRows }: HashedPartitioning, rowCount: number): boolean {
  return shardCount === undefined ? rowCount * LARGEST_OVERESTIMATE > targetRows : shardCount > 1;
}

export function shardOfHash(hash: number, shardCount: number): number {
  return Math.abs(hash % shardCount);
}

/** Hashes rows, and meanwhile estimates how many distinct keys each chunk has. */
export class RowHasher {
  private readonly sketches: HyperUnique[] = [];

  constructor(
    private readonly spec: IngestSpec,
    private readonly partitioning: HashedPartitioning,
    private readonly dimensions: readonly string[],
  ) {}

  /** Without `chunkOf`, the rows are not counted. */
  async hashRows(table: RawTable, chunkOf: ((row: number) => number) | undefined, execution: Execution) {
    const { spec, partitioning, sketches } = this;
    const fullKeyOf = once(() => fullKeys(table, this.dimensions, spec, execution.scope));
    const keyOf = partitioning.dimensions.length > 0 ? partialKeys(table, partitioning, execution.scope) : fullKeyOf();
    const counts = chunkOf !== undefined && partitioning.shardCount === undefined;
    // Only a parallel task sizes its shards by the keys that it partitions by.
    const countedKeyOf = spec.usesSubTasks || !counts ? keyOf : fullKeyOf();
    const hashes = new Int32Array(table.times.length);
    for (let row = 0; row < hashes.length; row++) {
      const key = keyOf(row);
      hashes[row] = murmur3x86_32(key, 0, key.length);
      if (counts) {
        const counted = countedKeyOf === keyOf ? key : countedKeyOf(row);
        const chunk = chunkOf(row);
        sketches[chunk] = addObservation(sketches[chunk] ?? 0, observeBytes(counted, 0, counted.length));
      }
      if (row % ROWS_BETWEEN_CHECKPOINTS === 0) await checkpoint(execution);
    }
    return hashes;
  }

  /** A parallel task rounds to the nearest count, and any other rounds up. */
  shardCountOf(chunk: number): number {
    const { shardCount, targetRows } = this.partitioning;
    const shards = Math.round(estimateHyperUnique(this.sketches[chunk] ?? 0)) / targetRows;
    return shardCount ?? Math.max(1, this.spec.usesSubTasks ? Math.round(shards) : Math.ceil(shards));
  }
}

type KeyOf = (row: number) => Buffer;

function fullKeys(table: RawTable, dimensions: readonly string[], spec: IngestSpec, scope: Scope): KeyOf {
  const { start } = bucketsOf(spec.queryGranularity);
  const members = dimensions.toSorted(compareScalars).map((name) =>
    textOfEachRow(table, name, scope, (texts) => {
      return texts.length === 0 ? '' : `,${quote(name)}:${listOf([...new Set(texts)].sort())}`;
    }),
  );
  return (row) => {
    let object = '';
    for (const memberOf of members) object += memberOf(row);
    return Buffer.from(`[${BigInt(start(table.times[row]))},{${object.slice(1)}}]`);
  };
}

function partialKeys(table: RawTable, { dimensions }: HashedPartitioning, scope: Scope): KeyOf {
  const lists = dimensions.map((name) => textOfEachRow(table, name, scope, listOf));
  return (row) => Buffer.from(`[${lists.map((listAt) => listAt(row)).join(',')}]`);
}

/** `render` runs once for each distinct value of the field, which it gets as a list of strings. */
function textOfEachRow(table: RawTable, name: string, scope: Scope, render: (texts: string[]) => string) {
  const column = table.fields.get(name) ?? [];
  if (column.length === 0) return () => render([]);
  const textsOf = (value: Json) => (Array.isArray(value) ? value : value === null ? [] : [value]).map(javaText);
  const parts = column.map((part) => {
    const { values, indexes } = distinctValues(part, scope);
    return { rendered: values.map((value) => render(textsOf(value))), indexes };
  });
  const partOfRow = partOfEachRow(column, table.times.length);
  return (row: number) => {
    const { rendered, indexes } = parts[partOfRow[row]];
    return rendered[indexes[row]];
  };
}

function listOf(texts: readonly string[]): string {
  return `[${texts.map(quote).join(',')}]`;
}

/** As Jackson writes a string: its escapes have capital digits, and it escapes both halves of a surrogate pair. */
function quote(text: string): string {
  return JSON.stringify(text).replace(/\\\\|\\u[0-9a-f]{4}|[\ud800-\udfff]/g, (match) => {
    if (match === '\\\\') return match;
    const digits = match.length === 1 ? match.charCodeAt(0).toString(16) : match.slice(2);
    return `\\u${digits.toUpperCase()}`;
  });
}
