/** The changes to a query that `rewrites.ts` makes. Each gives the fields to replace, or false if none applies. */
import * as v from 'valibot';
import { jsonDouble, stringifyJson } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import type { Interval } from '../../src/time/interval.js';
import { intervalsSchema } from '../../src/time/schema.js';
import { ALL_TIME } from './generate/request.js';
import type { Table } from './generate/table.js';
import { canBeText, chunksWhere, virtualNamed } from './stored-types.js';

const BEFORE_ANY_ROW = '1900-01-01/1901-01-01';

export const isPlain = (spec) => typeof spec === 'string' || spec.type === 'default';
export const columnOf = (spec): string => (typeof spec === 'string' ? spec : columnOf(spec.delegate ?? spec.dimension));

/** The dimension specs that `change` gives a replacement for, among the rest. */
export function withDimensions(query, change: (spec) => object | false) {
  const specs = query.dimensions ?? (query.dimension ? [query.dimension] : []);
  const changed = specs.map((spec) => change(spec) || spec);
  if (changed.every((spec, at) => spec === specs[at])) return false;
  return query.dimension ? { dimension: changed[0] } : { dimensions: changed };
}

export function plainDimension(spec) {
  const { dimension, outputName, outputType } = spec.delegate ?? spec;
  return { type: 'default', dimension, outputName, outputType };
}

/** Applies `change` to every object in a part of a query, innermost first. */
function mapObjects(part, change: (fields) => object) {
  if (Array.isArray(part)) return part.map((item) => mapObjects(item, change));
  if (part?.constructor !== Object) return part;
  return change(Object.fromEntries(Object.entries(part).map(([key, field]) => [key, mapObjects(field, change)])));
}

/** Makes each part that `needsCopy` picks read a copy of its virtual column, by an expression of two inputs. */
export function throughCopies(query, needsCopy: (part, virtual) => boolean) {
  const copied = new Set<string>();
  const redirect = (part) => {
    const key = 'column' in part ? 'column' : 'dimension';
    const virtual = virtualNamed(query, part[key]);
    const isText = virtual && (virtual.outputType ?? virtual.expectedType ?? 'STRING') === 'STRING';
    if (!isText || !needsCopy(part, virtual)) return part;
    copied.add(part[key]);
    return { ...part, [key]: `copy of ${part[key]}` };
  };
  const { dimension, dimensions, filter, aggregations } = query;
  const fields = mapObjects({ dimension, dimensions, filter, aggregations }, redirect);
  const copies = [...copied].map((name) => ({
    type: 'expression',
    name: `copy of ${name}`,
    expression: `if(isnull(__time), null, "${name}")`,
    outputType: 'STRING',
  }));
  return copies.length > 0 && { ...fields, virtualColumns: [...query.virtualColumns, ...copies] };
}

/** A `bound` filter compares longs exactly. */
export function withBoundsForWideRanges(query) {
  const isWide = (limit) => Math.abs(Number(limit)) >= 2 ** 53;
  let isChanged = false;
  const changed = mapObjects(query, (part) => {
    if (part.type !== 'range' || part.matchValueType !== 'LONG' || ![part.lower, part.upper].some(isWide)) return part;
    isChanged = true;
    const [lower, upper] = [part.lower?.toString(), part.upper?.toString()];
    const strictness = { lowerStrict: part.lowerOpen, upperStrict: part.upperOpen };
    return { type: 'bound', dimension: part.column, lower, upper, ...strictness, ordering: 'numeric' };
  });
  return isChanged && changed;
}

/** Makes an `mv-filtered` column read its delegate as text, if that can hold numbers or if numbers are wanted of it. */
export function filteringText({ virtualColumns = [], aggregations = [] }, table: Table) {
  const isAggregated = (name: string) => aggregations.some((spec) => (spec.aggregator ?? spec).fieldName === name);
  const canHoldNumbers = (name: string) =>
    table.columns.some((column) => column.name === name && column.values.some((value) => typeof value === 'number')) ||
    // An array column without any element is of longs.
    /array_offset\(labels/.test(virtualNamed({ virtualColumns }, name)?.expression);
  const changed = virtualColumns.flatMap((virtual) => {
    if (virtual.type !== 'mv-filtered' || !(canHoldNumbers(virtual.delegate) || isAggregated(virtual.name)))
      return [virtual];
    const name = `text of ${virtual.name}`;
    const text = {
      type: 'expression',
      name,
      expression: `cast("${virtual.delegate}", 'STRING')`,
      outputType: 'STRING',
    };
    return [text, { ...virtual, delegate: name }];
  });
  return changed.length > virtualColumns.length && { virtualColumns: changed };
}

/** Leaves out the time chunks in which `tags` is discovered and its cells pass `test`, in a subquery too. */
export function withoutChunks(query, test: (cells: unknown[]) => boolean, table: Table) {
  const chunks = chunksWhere('tags', test, table);
  const textOf = ({ start, end }: Interval) => [start, end].map((time) => new Date(time).toISOString()).join('/');
  const outside = (intervals: Interval[], chunk: Interval) =>
    intervals
      .flatMap(({ start, end }) => [
        { start, end: Math.min(end, chunk.start) },
        { start: Math.max(start, chunk.end), end },
      ])
      .filter(({ start, end }) => start < end);
  const narrowed = (part) => {
    if (!part.queryType || part.dataSource.type === 'query') return part;
    const left = chunks.reduce(outside, v.parse(intervalsSchema, part.intervals ?? [ALL_TIME]));
    return { ...part, intervals: left.length > 0 ? left.map(textOf) : [BEFORE_ANY_ROW] };
  };
  return chunks.length > 0 && mapObjects(query, narrowed);
}

export function readsNoStoredRow({ dataSource, intervals }, { times }: Table): boolean {
  const hasRow = ({ start, end }: Interval) => times.some((time) => start <= time && time < end);
  return /inline|query|lookup/.test(dataSource.type) || !v.parse(intervalsSchema, intervals).some(hasRow);
}

/** Spells each inline value as its column's type would. */
export function withTypedRows({ dataSource }) {
  if (!dataSource.columnTypes) return false;
  const typed = (cell, at: number) => {
    if (typeof cell !== 'number') return cell;
    if (dataSource.columnTypes[at] === 'STRING') return String(cell);
    return dataSource.columnTypes[at] === 'LONG' ? cell : jsonDouble(cell);
  };
  return { dataSource: { ...dataSource, rows: dataSource.rows.map((row) => row.map(typed)) } };
}

/** Makes each numeric first or last of text, if it decides which rows there are, read a column of longs instead. */
export function withoutRankingByText(query, table: Table) {
  const deciding = stringifyJson([query.having ?? null, query.metric ?? null, query.limitSpec?.columns ?? null]);
  const isDeciding = (name: string) =>
    deciding.includes(name) ||
    query.postAggregations?.some(
      (reader) =>
        stringifyJson(reader.fields ?? reader).includes(name) && reader.name !== name && isDeciding(reader.name),
    );
  let isChanged = false;
  const aggregations = mapObjects(query.aggregations, (part) => {
    const readsText = /^(long|float|double)(First|Last)$/.test(part.type) && canBeText(part.fieldName, query, table);
    if (!readsText || !isDeciding(part.name)) return part;
    isChanged = true;
    return { ...part, fieldName: 'small' };
  });
  return isChanged && { aggregations };
}

/** Makes an expression with `least` or `greatest` read as text the column that is numeric in some segments. */
export function withTextInExtremes(query) {
  let isChanged = false;
  const changed = mapObjects(query, (part) => {
    if (!/(least|greatest)\(.*"shifting"/.test(part.expression)) return part;
    isChanged = true;
    return { ...part, expression: part.expression.replaceAll('"shifting"', "cast(shifting, 'STRING')") };
  });
  return isChanged && changed;
}

/** Where the second argument of an `array_contains` is null, makes it an array that nothing contains. */
export function withArraysSought(query) {
  const text = stringifyJson(query);
  let changed = text;
  for (const { index } of [...text.matchAll(/array_contains\(/g)].reverse()) {
    let comma = 0;
    let end = index + 'array_contains('.length;
    for (let depth = 1; depth > 0; end++) {
      if (depth === 1 && changed[end] === ',') comma = end + 1;
      depth += Number('(['.includes(changed[end])) - Number(')]'.includes(changed[end]));
    }
    changed = `${changed.slice(0, comma)} nvl(${changed.slice(comma, end - 1)}, ['nowhere'])${changed.slice(end - 1)}`;
  }
  return changed !== text && (parseJson(changed) as object);
}
