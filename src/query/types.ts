/** The public types of queries and their responses. */
import type { PublicType } from '../base/schema.js';
import type { querySchema } from './query-schema.js';
import type { SearchHit } from './search.js';
import type { ColumnAnalysis } from './segment-metadata/analysis.js';

export type Query = PublicType<typeof querySchema>;

export type QueryType = Query['queryType'];

/** Only the two fields that shape the response are inferred, so the compiler still reports a field that no query has. */
export type QueryOf<Type, Format> = Query & { readonly queryType: Type; readonly resultFormat?: Format };

/** A long is a `number`, or a `bigint` when a number cannot hold it. */
export type ResultValue = null | boolean | number | bigint | string | ResultValue[] | { [key: string]: ResultValue };
export type ResultRow = Record<string, ResultValue>;

export interface ScanBatch<Event = ResultRow> {
  segmentId: string | null;
  columns: string[];
  events: Event[];
  rowSignature: { name: string; type: string | null }[];
}

export interface SelectPage {
  /** Send these back in `pagingSpec` for the next page. */
  pagingIdentifiers: Record<string, number>;
  dimensions: string[];
  metrics: string[];
  events: { segmentId: string; offset: number; event: ResultRow }[];
}

/** A field is null, or for `size` 0, unless `analysisTypes` asks for it. */
export interface SegmentAnalysis {
  id: string;
  intervals: string[] | null;
  columns: Record<string, ColumnAnalysis>;
  size: number;
  numRows: number;
  aggregators: Record<string, ResultRow | null> | null;
  projections?: null;
  timestampSpec: { column: string; format: string; missingValue: string | null } | null;
  queryGranularity: string | ResultRow | null;
  rollup: boolean | null;
}

interface Results {
  /** The timestamp of a grand total is null. */
  timeseries: { timestamp: string | null; result: ResultRow };
  topN: { timestamp: string; result: ResultRow[] };
  groupBy: { version: 'v1'; timestamp: string; event: ResultRow };
  scan: ScanBatch;
  search: { timestamp: string; result: SearchHit[] };
  select: { timestamp: string; result: SelectPage };
  timeBoundary: { timestamp: string; result: { minTime?: string; maxTime?: string } };
  dataSourceMetadata: { timestamp: string; result: { maxIngestedEventTime: string } };
  segmentMetadata: SegmentAnalysis;
}

/** An element of the response to a query. */
export type ResultOf<Type extends QueryType, Format> = [Type, Format] extends ['scan', 'compactedList']
  ? ScanBatch<ResultValue[]>
  : Results[Type];

/** The response to a query. */
export type QueryResult<Q extends Query> = ResultOf<
  Q['queryType'],
  Q extends { resultFormat: infer F } ? F : unknown
>[];
