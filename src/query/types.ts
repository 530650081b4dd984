/** The public types of queries and their responses. */
import type * as v from 'valibot';
import type { querySchema } from './query-schema.js';

export type Query = v.InferInput<typeof querySchema>;

/** A long is a `number`, or a `bigint` when a number cannot hold it. */
export type ResultValue = null | boolean | number | bigint | string | ResultValue[] | { [key: string]: ResultValue };
export type ResultRow = Record<string, ResultValue>;

export interface ScanBatch<Event = ResultRow> {
  segmentId: string | null;
  columns: string[];
  events: Event[];
  rowSignature: { name: string; type: string | null }[];
}

interface Results {
  /** The timestamp of a grand total is null. */
  timeseries: { timestamp: string | null; result: ResultRow };
  topN: { timestamp: string; result: ResultRow[] };
  groupBy: { version: 'v1'; timestamp: string; event: ResultRow };
  scan: ScanBatch;
}

/** The response to a query. */
export type QueryResult<Q extends Query> = Q extends { queryType: 'scan'; resultFormat: 'compactedList' }
  ? ScanBatch<ResultValue[]>[]
  : Results[Q['queryType']][];
