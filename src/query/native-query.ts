/** What every query type has in common. */
import * as v from 'valibot';
import { notSupported } from '../base/errors.js';
import { converted, flag, integer, text } from '../base/schema.js';
import type { Execution } from '../engine/execution.js';
import type { Table } from '../segment/table.js';
import { type Granularity, zoneOf } from '../time/granularity.js';
import { formatIso } from '../time/iso.js';
import type { Rows } from './shape.js';

/** A query whose JSON has been checked. */
export interface NativeQuery {
  readonly queryType: string;
  readonly context: Context;
  /** Its rows have no time of their own, so that only a groupBy reading them directly sees one. */
  readonly isTimeless?: boolean;
  /** The elements of the response, in order. Each batch is rendered before the next is asked for. */
  run(execution: Execution): AsyncIterable<Rows>;
  /** The result as the input of another query. Absent for a query type that cannot be a subquery. */
  asTable?(execution: Execution, finalizes: boolean): Promise<Table>;
}

const isOff = v.nullish(flag, false);

/** Druid has many more keys. Those that only tune its execution are ignored. */
const contextFields = v.looseObject({
  bySegment: isOff,
  queryId: v.nullish(text),
  timeout: v.nullish(integer(0)),
  finalize: v.nullish(flag),
  serializeDateTimeAsLong: isOff,
  skipEmptyBuckets: isOff,
  grandTotal: isOff,
  timestampResultField: v.nullish(text),
  minTopNThreshold: v.nullish(integer(0), 1000),
  sortByDimsFirst: isOff,
  resultAsArray: isOff,
  groupByEnableMultiValueUnnesting: v.nullish(flag, true),
  minTimeArrayOutputName: v.nullish(text),
  maxTimeArrayOutputName: v.nullish(text),
  maxSubqueryRows: v.nullish(integer(), 100_000),
});

export const CONTEXT_KEYS = Object.keys(contextFields.entries);
/** These change the answer, so ignoring them would give a wrong one. */
export const UNSUPPORTED_CONTEXT_KEYS = ['bySegment', 'postProcessing'];

export type Context = v.InferOutput<typeof contextFields>;

export const contextSchema = v.nullish(
  v.pipe(
    contextFields,
    converted((context: Context) => {
      const key = UNSUPPORTED_CONTEXT_KEYS.find((name) => context[name]);
      if (key) throw notSupported(`The context key ${key}`);
      return context;
    }),
  ),
  {},
);

/** How a result shows the time of a bucket: in the granularity's zone, or as milliseconds on request. */
export function timestampFormat(
  context: Context,
  granularity: Granularity = { type: 'all' },
): (millis: number) => string | number {
  const zone = zoneOf(granularity);
  return context.serializeDateTimeAsLong ? (millis) => millis : (millis) => formatIso(millis, zone);
}
