/**
 * Druid discovers a schema row by row, so a JSON row has a dimension only if it names that field, be it with a null.
 * Raw columns do not tell a null from a field that is left out, so a hidden field marks the rows that spell out a null.
 */
import type { Scope } from '../base/memory.js';
import { internalName } from '../base/types.js';
import { narrowNumbers } from '../segment/build-vector.js';
import { takeOrNull } from '../segment/take.js';
import { hasValues, isNullAt, type RawColumn, type RawTable } from './raw.js';
import type { Selection } from './select.js';
import { leavesOf } from './spec/input.js';
import type { IngestSpec } from './spec/spec.js';

const NULL_MARKS = internalName('nulls of ');

export const nullMarksName = (field: string) => NULL_MARKS + field;
export const isNullMarks = (field: string) => field.startsWith(NULL_MARKS);

/** In other formats, and in stored segments, every row has every field. */
export function discoversByRow({ discovery, format, source }: IngestSpec): boolean {
  return (
    discovery?.isByRow === true && format.type === 'json' && leavesOf(source).every(({ type }) => type !== 'druid')
  );
}

/** Those of `names` that a row can be without. */
export function optionalAmong(names: Iterable<string>, spec: IngestSpec): string[] {
  if (!discoversByRow(spec)) return [];
  const always = new Set([...spec.dimensions.map(({ name }) => name), ...(spec.discovery?.exclusions ?? [])]);
  return [...names].filter((name) => !always.has(name));
}

/** Tells whether a row names the field. */
export function presenceOf({ fields }: RawTable, name: string): (row: number) => boolean {
  const parts = [...(fields.get(name) ?? []), ...(fields.get(nullMarksName(name)) ?? [])];
  return (row) => parts.some((part) => !isNullAt(part, row));
}

/** A transform adds no dimension to a row, so one that is named like a discovered field shows only where that is. */
export function withTransformsWherePresent(selection: Selection, input: RawTable, spec: IngestSpec, scope: Scope) {
  const { table, sourceRows } = selection;
  const fields = new Map<string, RawColumn>(table.fields);
  const replacing = spec.transforms.map(({ name }) => name).filter((name) => input.fields.has(name));
  for (const name of optionalAmong(replacing, spec)) {
    const isPresent = presenceOf(input, name);
    const rows = sourceRows.map((sourceRow, row) => (isPresent(sourceRow) ? row : -1));
    const results = (fields.get(name) ?? []).map((part) => takeOrNull(part, rows, scope));
    fields.set(name, results.filter(hasValues));
    // The transform can make any value null, so every row that names the field is marked.
    fields.set(nullMarksName(name), [takeOrNull(narrowNumbers('LONG', table.times, undefined, scope), rows, scope)]);
  }
  return { table: { times: table.times, fields }, sourceRows } satisfies Selection;
}
