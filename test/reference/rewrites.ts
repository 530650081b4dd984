/**
 * Rules that explain a difference by changing the query so that it avoids the cause. Such a rule applies only if the
 * answers then agree in full. docs/compatibility.md gives the reasons.
 */
import { ALL_TIME } from './generate/request.js';

export interface Rewrite {
  /** Who is asked the changed query. The other's answer to the original stands. */
  asks: 'druid' | 'ours' | 'both';
  /** The fields to replace, if the query can meet the cause. */
  fields(query): object | false | undefined;
}

const withContext = (query, keys: object) => ({ context: { ...query.context, ...keys } });

/** No row passes it, and it has no index, so Druid tests row by row whatever is joined to it with `or`. */
const UNINDEXED_FALSE = { type: 'columnComparison', dimensions: ['__time', 'no_such_column'] };

const isPlain = (spec) => spec.type === 'default';
const columnOf = (spec): string => (spec.delegate ?? spec).dimension;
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

/** Makes `readers` read a copy of each virtual column, by an expression of two inputs, which has no short cut. */
function throughCopies(query) {
  const copied = new Set<string>();
  const redirected = (part) => {
    if (Array.isArray(part)) return part.map(redirected);
    if (part?.constructor !== Object) return part;
    const fields = Object.fromEntries(Object.entries(part).map(([key, field]) => [key, redirected(field)]));
    const virtual = (part.extractionFn || part.type === 'lookup') && virtualNamed(query, part.dimension);
    if (!virtual || (virtual.outputType ?? virtual.expectedType ?? 'STRING') !== 'STRING') return fields;
    copied.add(part.dimension);
    return { ...fields, dimension: `copy of ${part.dimension}` };
  };
  const { dimension, dimensions, filter, aggregations } = query;
  const fields = redirected({ dimension, dimensions, filter, aggregations });
  const copies = [...copied].map((name) => ({
    type: 'expression',
    name: `copy of ${name}`,
    expression: `if(isnull(__time), null, "${name}")`,
    outputType: 'STRING',
  }));
  return copies.length > 0 && { ...fields, virtualColumns: [...query.virtualColumns, ...copies] };
}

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

  "Druid's fault: an unnested column ignores a dimension spec that filters values": {
    asks: 'both',
    fields: (query) =>
      withDimensions(
        query,
        (spec) => spec.delegate && columnOf(spec) === query.dataSource.virtualColumn?.name && plainDimension(spec),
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
};
