/** Everything that is stored, at one moment. A catalog never changes: a commit makes a new one. */
import type { JsonObject } from '../base/json.js';
import type { PackRef } from '../segment/pack.js';
import type { Interval } from '../time/interval.js';
import { formatIso } from '../time/iso.js';
import type { RuleChange } from './rules.js';
import type { SupervisorChange } from './supervisors.js';

/** An entry of the catalog: a segment, or a tombstone, which has no rows and only hides older versions. */
export interface SegmentEntry {
  readonly dataSource: string;
  readonly interval: Interval;
  readonly version: string;
  readonly partition: number;
  /** In Druid's form. */
  readonly shardSpec: JsonObject;
  /** The segment's share of what its pack takes in memory. */
  readonly bytes: number;
  /** Set while the entry is out of the timeline. It is stored until a kill task deletes it. */
  readonly unusedSince?: number;
}

export interface Segment extends SegmentEntry {
  /** The file of the pack that holds the rows. They are adjacent, and sorted by time. */
  readonly pack: string;
  readonly firstRow: number;
  readonly rowCount: number;
  readonly minTime: number;
  readonly maxTime: number;
}

export interface LookupEntry {
  readonly tier: string;
  readonly name: string;
  /** As the coordinator's API took it: a version and a `lookupExtractorFactory`. */
  readonly spec: JsonObject;
}

/** Commits together with a task's change, and so proves its success if the process ends before the history has it. */
export interface TaskReceipt {
  readonly taskNumber: number;
  readonly committedAt: number;
}

/** What a restore left of the task history. It commits with the data, and the tasks' files follow. */
export interface KeptTasks {
  /** The tasks with a greater number came after the restore. */
  readonly through: number;
  readonly numbers: readonly number[];
}

export interface Catalog {
  /** Those that hold the segments. The store keeps this list. */
  readonly packs: readonly PackRef[];
  readonly segments: readonly SegmentEntry[];
  readonly lookups: readonly LookupEntry[];
  /** Newest first, so a datasource's first is in force. */
  readonly ruleChanges: readonly RuleChange[];
  /** Newest first. */
  readonly supervisorChanges: readonly SupervisorChange[];
  readonly receipts: readonly TaskReceipt[];
  readonly keptTasks?: KeptTasks;
}

export const EMPTY_CATALOG: Catalog = {
  packs: [],
  segments: [],
  lookups: [],
  ruleChanges: [],
  supervisorChanges: [],
  receipts: [],
};

export function hasRows(entry: SegmentEntry): entry is Segment {
  return 'pack' in entry;
}

export function isUsed(entry: SegmentEntry): boolean {
  return entry.unusedSince === undefined;
}

/** Used and unused, oldest first. */
export function entriesOf(catalog: Catalog, dataSource: string): SegmentEntry[] {
  return catalog.segments.filter((entry) => entry.dataSource === dataSource);
}

/** `interval` stands in for the segment's own where Druid names the part of it that a query reads. */
export function segmentId(segment: SegmentEntry, interval = segment.interval): string {
  const id = `${segment.dataSource}_${formatIso(interval.start)}_${formatIso(interval.end)}_${segment.version}`;
  return segment.partition === 0 ? id : `${id}_${segment.partition}`;
}

export function idsOf(entries: readonly SegmentEntry[]): string[] {
  return entries.map((entry) => segmentId(entry));
}
