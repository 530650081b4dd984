/** What the rules need to know about how Druid stores a generated table. */
import * as v from 'valibot';
import { stringifyJson } from '../../src/base/json.js';
import { bucketsOf } from '../../src/time/granularity.js';
import type { Interval } from '../../src/time/interval.js';
import { granularitySchema } from '../../src/time/schema.js';
import type { Load, Table } from './generate/table.js';

const bucketsNamed = (granularity: string) => bucketsOf(v.parse(granularitySchema, granularity));
const timeOf = (row): number => new Date(row.time).getTime();
const declaredNames = ({ spec }: Load): string[] => spec.dataSchema.dimensionsSpec.dimensions.map(({ name }) => name);

export const discoveringSchemas = ({ loads }: Table) =>
  loads.filter(({ spec }) => spec.dataSchema.dimensionsSpec.useSchemaDiscovery);

/** These make an `auto` column of it, so a list is an array and not a multi-value string. */
export const loadsDiscovering = (name: string, table: Table) =>
  discoveringSchemas(table).filter((load) => !declaredNames(load).includes(name));

export const virtualNamed = (query, name: string) =>
  query.virtualColumns?.find((virtual) => (virtual.name ?? virtual.outputName) === name);

/** An auto column is a string in a segment where it has no value. */
export function canBeText(name: string, query, table: Table): boolean {
  const virtual = virtualNamed(query, name);
  if (virtual) return (virtual.outputType ?? virtual.expectedType ?? 'STRING') === 'STRING';
  const column = table.columns.find((stored) => stored.name === name);
  return column ? column.kind === 'string' || column.dimension?.type === 'auto' : /^(item|j.shade|l.v)$/.test(name);
}

export function canBeMissing(name: string, query, { loads }: Table): boolean {
  if (name === '__time' || virtualNamed(query, name)) return false;
  const { columnNames, query: subquery } = query.dataSource;
  const visible = columnNames ?? subquery?.dimensions?.map(({ dimension }) => dimension);
  if (visible) return !visible.includes(name);
  const isMetric = ({ spec }: Load) => spec.dataSchema.metricsSpec?.some((metric) => metric.name === name);
  return loads.some((load) => !declaredNames(load).includes(name) && !isMetric(load));
}

/** The time chunks in which the cells of a discovered column pass `test`. */
export function chunksWhere(name: string, test: (cells: unknown[]) => boolean, table: Table): Interval[] {
  return loadsDiscovering(name, table).flatMap(({ spec, rows }) => {
    const { start, next } = bucketsNamed(spec.dataSchema.granularitySpec.segmentGranularity);
    const chunks = [...Map.groupBy(rows, (row) => start(timeOf(row)))];
    return chunks
      .filter(([, inChunk]) => test(inChunk.map((row) => row[name])))
      .map(([time]) => ({ start: time, end: next(time) }));
  });
}

/** Whether two rows of a load have the same stored time, and the same value in each dimension before `doc`. */
export function tiesUpToJson({ loads }: Table): boolean {
  return loads.some((load) => {
    const names = declaredNames(load);
    if (!names.includes('doc')) return false;
    // A transform replaces `shout`.
    const earlier = names.slice(0, names.indexOf('doc')).filter((name) => name !== 'shout');
    const { start } = bucketsNamed(load.spec.dataSchema.granularitySpec.queryGranularity);
    const keys = load.rows.map((row) =>
      stringifyJson([start(timeOf(row)), ...earlier.map((name) => row[name] ?? null)]),
    );
    return new Set(keys).size < keys.length;
  });
}
