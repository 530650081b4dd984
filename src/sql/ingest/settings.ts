/** The keys of the query context that change what a SQL task reads or stores. The rest size a cluster's work. */
import * as v from 'valibot';
import { DATA_LIMIT, parseJson } from '../../base/parse-json.js';
import { converted, flag, integer, oneOf, parseRequest, text } from '../../base/schema.js';
import type { Session } from '../functions/definition.js';

function namesIn(list: string): unknown {
  if (list.trimStart().startsWith('[')) return parseJson(list, DATA_LIMIT);
  return list.split(',').flatMap((name) => name.trim() || []);
}

/** A JSON array, as such or in a string, or names with commas between them. */
const columnNames = v.pipe(
  v.unknown(),
  converted((list) => (typeof list === 'string' ? namesIn(list) : list)),
  v.array(text),
);

const settingsSchema = v.looseObject({
  finalizeAggregations: v.nullish(flag, true),
  groupByEnableMultiValueUnnesting: v.nullish(flag, true),
  arrayIngestMode: v.nullish(oneOf(['array', 'mvd']), 'array'),
  skipTypeVerification: v.nullish(columnNames, []),
  /** -1 allows any number. */
  maxParseExceptions: v.nullish(integer(-1), 0),
  removeNullBytes: v.nullish(flag, false),
  failOnEmptyInsert: v.nullish(flag, false),
  rowsPerSegment: v.nullish(integer(1), 3_000_000),
  segmentSortOrder: v.nullish(columnNames, []),
  forceSegmentSortByTime: v.nullish(flag, true),
  /** 0 means that there is none. */
  timeout: v.nullish(integer(0), 0),
});

export type TaskSettings = v.InferOutput<typeof settingsSchema>;

export function taskSettingsOf({ context, warn }: Pick<Session, 'context' | 'warn'>): TaskSettings {
  return parseRequest(settingsSchema, context, 'context', warn);
}
