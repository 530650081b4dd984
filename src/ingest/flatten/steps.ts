/** The way to one value inside a record, which every kind of flattened field comes down to. */
import { getField, isJsonObject, type Json } from '../../base/json.js';

/** A key, or an index that counts from the end if it is negative. */
export type Step = string | number;

/** Gives one field of a record. */
export type Extractor = (record: Json) => Json;

/** Gives one field of each record, or an error for a record that has to be rejected. */
export type BatchExtractor = (records: readonly Json[]) => (Json | Error)[];

export function eachRecord(extract: Extractor): BatchExtractor {
  return (records) => records.map(extract);
}

export function follow(root: Json, steps: readonly Step[]): Json | undefined {
  let value: Json | undefined = root;
  for (const step of steps) {
    if (typeof step === 'number') value = Array.isArray(value) ? value.at(step) : undefined;
    else value = isJsonObject(value) ? getField(value, step) : undefined;
  }
  return value;
}

export function extractorOf(steps: readonly Step[]): Extractor {
  return (record) => follow(record, steps) ?? null;
}
