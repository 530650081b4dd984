/** A result as rows and columns, whichever language asked for it. */
import {
  getField,
  isJsonLong,
  isJsonNumber,
  isJsonObject,
  type Json,
  type JsonObject,
  WholeDouble,
} from '../../src/base/json.js';
import type { Column } from '../api/catalog.js';

export interface Table {
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Json[])[];
}

/** A `bigint` for a long that a `number` would round. */
export type ExactNumber = number | bigint;

const TIME_NAMES = ['timestamp', '__time'];

export function numberOf(value: Json): ExactNumber | null {
  if (value instanceof WholeDouble) return value.value;
  return isJsonNumber(value) ? value : null;
}

/** Each query type nests its rows in a way of its own. */
export function tableOfNative(query: JsonObject, response: readonly Json[]): Table {
  const records = response.filter(isJsonObject).flatMap(recordsOf);
  // With no granularity the one timestamp says nothing about the rows.
  const isOneBucket = /^(topN|groupBy|search)$/.test(String(query.queryType)) && isAll(query.granularity ?? 'all');
  const fields = records.map(({ time, fields }) => (isOneBucket || !time ? fields : { timestamp: time, ...fields }));
  const arrays = response.filter((row) => Array.isArray(row)).map((row) => Object.fromEntries(row.entries()));
  return tableOfObjects([...fields, ...arrays], ['timestamp', ...outputNamesOf(query)]);
}

/** In the order of the query. A response has its fields in the order of a hash table, as Druid's does. */
function outputNamesOf({ dimension, dimensions, aggregations, postAggregations }: JsonObject): Json[] {
  const outputs = [dimension, dimensions, aggregations, postAggregations].flat();
  return outputs.map((output) =>
    isJsonObject(output) ? (output.outputName ?? output.name ?? output.dimension) : output,
  );
}

/** The columns that are `leading` come first, in that order. */
export function tableOfObjects(objects: readonly JsonObject[], leading: readonly Json[] = []): Table {
  const names = new Set<string>();
  for (const object of objects) for (const name of Object.keys(object)) names.add(name);
  const rankOf = (name: string) => (leading.includes(name) ? leading.indexOf(name) : leading.length);
  const columnNames = [...names].sort((a, b) => rankOf(a) - rankOf(b));
  const rows = objects.map((object) => columnNames.map((name) => cellOf(name, getField(object, name) ?? null)));
  return { columns: columnNames.map((name, index) => ({ name, type: typeOf(name, rows, index) })), rows };
}

/** Native results have the time of a row as milliseconds. */
export function cellOf(name: string, value: Json): Json {
  return name === '__time' && typeof value === 'number' ? (new Date(value).toJSON() ?? value) : value;
}

function isAll(granularity: Json): boolean {
  return String(isJsonObject(granularity) ? granularity.type : granularity).toLowerCase() === 'all';
}

function recordsOf(element: JsonObject): { time?: Json; fields: JsonObject }[] {
  const { timestamp: time, result, event, events, columns } = element;
  if (isJsonObject(event)) return [{ time, fields: event }];
  if (Array.isArray(result)) return result.filter(isJsonObject).map((fields) => ({ time, fields }));
  if (isJsonObject(result)) return Array.isArray(result.events) ? selected(result.events) : [{ time, fields: result }];
  if (Array.isArray(events) && Array.isArray(columns)) return events.map((row) => ({ fields: scanned(columns, row) }));
  if (!isJsonObject(columns)) return [{ fields: element }];
  return Object.entries(columns).map(([column, analysis]) => ({
    fields: { segment: element.id, column, ...(analysis as JsonObject) },
  }));
}

function selected(events: Json[]) {
  return events.filter(isJsonObject).map(({ event }) => ({ fields: event as JsonObject }));
}

function scanned(columns: Json[], row: Json): JsonObject {
  return Array.isArray(row)
    ? Object.fromEntries(columns.map((name, index) => [name, row[index]]))
    : (row as JsonObject);
}

function typeOf(name: string, rows: Table['rows'], index: number): string {
  const values = rows.map((row) => row[index]).filter((value) => value !== null);
  const isTime = (value: Json) => typeof value === 'string' && /^[+-]?\d+-\d\d-\d\dT/.test(value);
  if (values.length === 0) return 'STRING';
  if (TIME_NAMES.includes(name) && values.every(isTime)) return 'TIMESTAMP';
  if (values.every(isJsonLong)) return 'LONG';
  if (values.every(isJsonNumber)) return 'DOUBLE';
  return values.every((value) => typeof value === 'string') ? 'STRING' : 'JSON';
}
