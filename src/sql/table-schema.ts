/** A datasource as SQL sees it: one list of columns, although its segments may each have their own. */
import { commonType } from '../base/cast.js';
import { type ColumnType, isSketch } from '../base/types.js';
import type { Snapshot } from '../store/store.js';
import type { Timeline } from '../store/timeline.js';

export interface TableColumn {
  readonly name: string;
  readonly type: ColumnType;
}

export const LOOKUP_COLUMNS: readonly TableColumn[] = [
  { name: 'k', type: 'STRING' },
  { name: 'v', type: 'STRING' },
];

const schemasByTimeline = new WeakMap<Timeline, Map<string, readonly TableColumn[]>>();

/** Undefined if there is no such datasource. */
export function schemaOf(dataSource: string, snapshot: Snapshot): readonly TableColumn[] | undefined {
  const schemas = schemasByTimeline.get(snapshot.timeline) ?? new Map<string, readonly TableColumn[]>();
  schemasByTimeline.set(snapshot.timeline, schemas);
  const schema = schemas.get(dataSource) ?? mergeSchemas(dataSource, snapshot);
  if (schema) schemas.set(dataSource, schema);
  return schema;
}

/** As in Druid, the segments with the latest data come first, and so decide the order of the columns. */
function mergeSchemas(dataSource: string, snapshot: Snapshot): TableColumn[] | undefined {
  const latestFirst = snapshot.timeline.segments(dataSource).sort((a, b) => b.interval.start - a.interval.start);
  if (latestFirst.length === 0) return undefined;
  const types = new Map<string, ColumnType>();
  for (const pack of new Set(latestFirst.map((segment) => snapshot.packOf(segment)))) {
    for (const { name, type } of pack.columns) types.set(name, mergeTypes(types.get(name) ?? type, type));
  }
  return [...types].map(([name, type]) => ({ name, type }));
}

/** No type holds both a sketch and something else, so then the later data decides. */
function mergeTypes(later: ColumnType, earlier: ColumnType): ColumnType {
  return isSketch(later) || isSketch(earlier) ? later : commonType(later, earlier);
}
