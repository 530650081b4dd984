/**
 * Rules that explain a difference by changing the query so that it avoids the cause. Such a rule applies only if the
 * answers then agree in full. docs/compatibility.md gives the reasons.
 */
import { stringifyJson } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import { ALL_TIME } from './generate/request.js';
import type { Table } from './generate/table.js';

export interface Rewrite {
  /** Who is asked the changed query. With `druid`, our answer to the original must agree with it. */
  asks: 'druid' | 'both';
  /** The fields to replace, if the query can meet the cause. */
  fields(query, table: Table): object | false | undefined;
}

const withContext = (query, keys: object) => ({ context: { ...query.context, ...keys } });

/** No row passes it, and it has no index, so Druid tests row by row whatever is joined to it with `or`. */
const UNINDEXED_FALSE = { type: 'columnComparison', dimensions: ['__time', 'no_such_column'] };

const isPlain = (spec) => typeof spec === 'string' || spec.type === 'default';
const columnOf = (spec): string => (typeof spec === 'string' ? spec : columnOf(spec.delegate ?? spec.dimension));
const virtualNamed = (query, name: string) =>
  query.virtualColumns?.find((virtual) => (virtual.name ?? virtual.outputName) === name);

/** The dimension specs that `change` gives a replacement for, among the rest. */
function withDimensions(query, change: (spec) => object | false) {
  const specs = query.dimensions ?? (query.dimension ? [query.dimension] : []);
  const changed = specs.map((spec) => change(spec) || spec);
  if (changed.every((spec, at) => spec === specs[at])) return false;
  return query.dimension ? { dimension: changed[0] } : { dimensions: changed };
}

function plainDimension(spec) {
  const { dimension, outputName, outputType } = spec.delegate ?? spec;
  return { type: 'default', dimension, outputName, outputType };
}

/** Applies `change` to every object in a part of a query, innermost first. */
function mapObjects(part, change: (fields) => object) {
  if (Array.isArray(part)) return part.map((item) => mapObjects(item, change));
  if (part?.constructor !== Object) return part;
  return change(Object.fromEntries(Object.entries(part).map(([key, field]) => [key, mapObjects(field, change)])));
}

/** Makes extraction functions read a copy of each virtual column, by an expression of two inputs. */
function throughCopies(query) {
  const copied = new Set<string>();
  const redirect = (part) => {
    const virtual = (part.extractionFn || part.type === 'lookup') && virtualNamed(query, part.dimension);
    if (!virtual || (virtual.outputType ?? virtual.expectedType ?? 'STRING') !== 'STRING') return part;
    copied.add(part.dimension);
    return { ...part, dimension: `copy of ${part.dimension}` };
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
function withBoundsForWideRanges(query) {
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
function filteringText({ virtualColumns = [], aggregations = [] }, table: Table) {
  const isAggregated = (name: string) => aggregations.some((spec) => (spec.aggregator ?? spec).fieldName === name);
  const canHoldNumbers = (name: string) =>
    table.columns.some((column) => column.name === name && column.values.some((value) => typeof value === 'number'));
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

export const discoveringSchemas = ({ loads }: Table) =>
  loads.map(({ spec }) => spec.dataSchema).filter(({ dimensionsSpec }) => dimensionsSpec.useSchemaDiscovery);

export const REWRITES: Record<string, Rewrite> = {
  "undetermined: Druid's vectorized engine disagrees with its plain one": {
    asks: 'druid',
    fields: (query) => /timeseries|groupBy/.test(query.queryType) && withContext(query, { vectorize: false }),
  },

  'undetermined: a filter gives other rows from an index than by testing each row': {
    asks: 'druid',
    fields: ({ filter }) =>
      filter && { filter: { type: 'istrue', field: { type: 'or', fields: [filter, UNINDEXED_FALSE] } } },
  },

  'undetermined: a join that Druid turns into a filter compares its keys as text': {
    asks: 'druid',
    fields: (query) =>
      query.dataSource.type === 'join' &&
      withContext(query, { enableRewriteJoinToFilter: false, enableJoinFilterRewrite: false }),
  },

  "Druid's fault: timeBoundary reads only the outermost segments, even if the intervals miss their rows": {
    asks: 'druid',
    fields: ({ queryType, filter }) =>
      queryType === 'timeBoundary' && !filter && { filter: { type: 'expression', expression: '1' } },
  },

  "Druid's fault: segmentMetadata counts a segment once for each interval that touches it": {
    asks: 'both',
    fields: ({ queryType, intervals }) =>
      queryType === 'segmentMetadata' && intervals?.length > 1 && { intervals: [ALL_TIME] },
  },

  "Druid's fault: most virtual columns ignore an extraction function": { asks: 'druid', fields: throughCopies },

  "Druid's fault: some virtual columns ignore a dimension spec even through a copy": {
    asks: 'both',
    fields: (query) =>
      withDimensions(query, (spec) => {
        const virtual = !isPlain(spec) && virtualNamed(query, columnOf(spec));
        return Boolean(virtual) && (!spec.delegate || virtual.type !== 'expression') && plainDimension(spec);
      }),
  },

  "Druid's fault: an unnested column ignores a dimension spec that extracts or filters values": {
    asks: 'both',
    fields: (query) =>
      withDimensions(
        query,
        (spec) => !isPlain(spec) && columnOf(spec) === query.dataSource.virtualColumn?.name && plainDimension(spec),
      ),
  },

  "Druid's fault: with sortByDimsFirst, a subtotal of leading dimensions leaves its time buckets unmerged": {
    asks: 'both',
    fields: (query) =>
      query.subtotalsSpec &&
      query.granularity !== 'all' &&
      query.context?.sortByDimsFirst &&
      withContext(query, { sortByDimsFirst: false }),
  },

  "Druid's fault: subtotals of rows that are not stored lose the row that stands for no rows": {
    asks: 'both',
    fields: ({ subtotalsSpec, dimensions, dataSource }) =>
      subtotalsSpec && dimensions?.length === 0 && /inline|query/.test(dataSource.type) && { subtotalsSpec: null },
  },

  "Druid's fault: trim gives back a number that it does not shorten as a number": {
    asks: 'druid',
    fields: (query) => {
      const text = stringifyJson(query);
      const changed = text.replaceAll(/trim\((\\"\w+\\")/g, "trim(cast($1, 'STRING')");
      return changed !== text && (parseJson(changed) as object);
    },
  },

  "Druid's fault: subtotals lose a time bucket that starts outside the intervals": {
    asks: 'druid',
    fields: ({ subtotalsSpec, granularity, intervals, filter }) => {
      if (!subtotalsSpec || granularity === 'all' || intervals[0] === ALL_TIME) return false;
      const inIntervals = { type: 'interval', dimension: '__time', intervals };
      return { intervals: [ALL_TIME], filter: filter ? { type: 'and', fields: [inIntervals, filter] } : inIntervals };
    },
  },

  "Druid's fault: a limit cuts the groups before subtotals add them up": {
    asks: 'druid',
    // Druid pushes no limit down past a `having`.
    fields: ({ subtotalsSpec, limitSpec, having }) =>
      subtotalsSpec && limitSpec?.limit && !having && { having: { type: 'always' } },
  },

  "Druid's fault: a range filter rounds a long past 2^53 to a double": {
    asks: 'both',
    fields: withBoundsForWideRanges,
  },

  "Druid's fault: an mv-filtered column over numbers, or over a missing column, reads as 0": {
    asks: 'both',
    fields: filteringText,
  },

  'undetermined: discovered columns are in the order in which each segment met them': {
    asks: 'both',
    fields: (query, table) => {
      if (query.queryType !== 'scan' || query.columns || discoveringSchemas(table).length === 0) return false;
      const virtual = (query.virtualColumns ?? []).map(({ name, outputName }) => name ?? outputName);
      return { columns: ['__time', ...table.columns.map(({ name }) => name), ...virtual] };
    },
  },
};
