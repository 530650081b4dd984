/**
 * Rules that explain a difference by changing the query so that it avoids the cause. Such a rule applies only if the
 * answers then agree in full. docs/compatibility.md gives the reasons.
 */
import { stringifyJson } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import { ALL_TIME } from './generate/request.js';
import type { Table } from './generate/table.js';
import {
  columnOf,
  filteringText,
  isPlain,
  plainDimension,
  readsNoStoredRow,
  throughCopies,
  withArraysSought,
  withBoundsForWideRanges,
  withDimensions,
  withoutChunks,
  withoutRankingByText,
  withTextInExtremes,
  withTypedRows,
} from './query-changes.js';
import { discoveringSchemas, loadsDiscovering, virtualNamed } from './stored-types.js';

export interface Rewrite {
  /** Who is asked the changed query. With `druid`, our answer to the original must agree with it. */
  asks: 'druid' | 'both';
  /** The fields to replace, if the query can meet the cause. */
  fields(query, table: Table): object | false | undefined;
}

const withContext = (query, keys: object) => ({ context: { ...query.context, ...keys } });

/** No row passes it, and it has no index, so Druid tests row by row whatever is joined to it with `or`. */
const UNINDEXED_FALSE = { type: 'columnComparison', dimensions: ['__time', 'no_such_column'] };

const hasArrays = (cells: unknown[]) => cells.some(Array.isArray);
const mixesKinds = (cells: unknown[]) => hasArrays(cells) && cells.some((cell) => typeof cell === 'string');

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

  "Druid's fault: a limit that it pushes down keeps the wrong groups with sortByDimsFirst or an array dimension": {
    asks: 'druid',
    fields: (query) =>
      query.limitSpec?.limit &&
      (query.context?.sortByDimsFirst || query.dimensions?.some(({ outputType }) => /^ARRAY/.test(outputType))) &&
      withContext(query, { applyLimitPushDown: false }),
  },

  "Druid's fault: an auto column that mixes arrays with single values loses one or the other": {
    asks: 'both',
    fields: (query, table) => /\btags\b/.test(stringifyJson(query)) && withoutChunks(query, mixesKinds, table),
  },

  "Druid's fault: a topN counts the cardinality of an array column, which other queries refuse": {
    asks: 'both',
    fields: (query, table) =>
      query.queryType === 'topN' &&
      /"cardinality","fields":\[[^\]]*"tags"/.test(stringifyJson(query)) &&
      withoutChunks(query, hasArrays, table),
  },

  "Druid's fault: inline values are read as written, not in their column's type": {
    asks: 'druid',
    fields: withTypedRows,
  },

  "Druid's fault: a numeric first or last that reads text as 0 decides the rows": {
    asks: 'both',
    fields: withoutRankingByText,
  },

  "Druid's fault: array_contains looks for some null arrays as for a null element": {
    asks: 'druid',
    fields: withArraysSought,
  },

  'changed after 33: a null string makes least and greatest compare numbers as strings (ReduceFunction)': {
    asks: 'both',
    fields: withTextInExtremes,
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

  "Druid's fault: most virtual columns ignore an extraction function": {
    asks: 'druid',
    fields: (query) => throughCopies(query, (part) => part.extractionFn || part.type === 'lookup'),
  },

  "Druid's fault: a test for null can miss the rows that an mv-filtered column empties": {
    asks: 'druid',
    fields: (query) =>
      throughCopies(
        query,
        ({ type, values }, virtual) =>
          virtual.type === 'mv-filtered' && (type === 'null' || (/^in(Type)?$/.test(type) && values.includes(null))),
      ),
  },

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

  "Druid's fault: an array column ignores a dimension spec that filters values": {
    asks: 'both',
    fields: (query, table) =>
      withDimensions(
        query,
        (spec) =>
          Boolean(spec.delegate) &&
          loadsDiscovering(columnOf(spec), table).length > 0 &&
          columnOf(spec) === 'tags' &&
          plainDimension(spec),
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

  "Druid's fault: subtotals without a segment to read lose the row that stands for no rows": {
    asks: 'both',
    fields: (query, table) =>
      query.subtotalsSpec && !query.dimensions?.length && readsNoStoredRow(query, table) && { subtotalsSpec: null },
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
