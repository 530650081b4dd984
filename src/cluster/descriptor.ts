/** A segment as a cluster describes it, in its Coordinator's API and in the `payload` of its metadata store. */
import type { JsonObject } from '../base/json.js';
import type { SegmentEntry } from '../store/catalog.js';
import { parseInterval } from '../time/interval.js';

export interface Descriptor {
  readonly dataSource: string;
  readonly interval: string;
  readonly version: string;
  readonly loadSpec: JsonObject;
  readonly shardSpec: JsonObject;
  readonly size: number;
  readonly identifier: string;
}

export function entryOf({ dataSource, interval, version, shardSpec, size }: Descriptor): SegmentEntry {
  const partition = Number(shardSpec.partitionNum ?? 0);
  return { dataSource, interval: parseInterval(interval), version, partition, shardSpec, bytes: size };
}

export function isTombstone({ shardSpec }: SegmentEntry): boolean {
  return shardSpec.type === 'tombstone';
}
