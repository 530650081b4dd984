/** Merges the analyses of several segments into one. */
import { isDeepStrictEqual } from 'node:util';
import { sumOf } from '../../base/collections.js';
import { compareScalars, nullsFirst } from '../../base/compare.js';
import type { Json } from '../../base/json.js';
import { segmentId } from '../../store/catalog.js';
import { type Analysis, BLANK_COLUMN, type ColumnAnalysis } from './analysis.js';

export const MERGE_STRATEGIES = ['strict', 'lenient', 'earliest', 'latest'] as const;
export type MergeStrategy = (typeof MERGE_STRATEGIES)[number];

/** Each of `analyses` is of one segment. The latest names the result, and its columns are listed first. */
export function mergeAnalyses(analyses: readonly Analysis[], strategy: MergeStrategy): Analysis {
  const latestFirst = analyses.toSorted(
    ({ segments: [a] }, { segments: [b] }) => b.interval.end - a.interval.end || b.partition - a.partition,
  );
  const segments = latestFirst.flatMap((analysis) => analysis.segments);
  const [latest] = segments;
  const isOneTable = segments.every(({ dataSource }) => dataSource === latest.dataSource);
  const columns = latestFirst.map((analysis) => analysis.columns);
  return {
    id: isOneTable ? segmentId({ ...latest, version: 'merged' }) : 'merged',
    segments,
    columns: mergeMaps(columns, (versions) => versions.reduceRight(mergeColumns)),
    size: sumOf(analyses, ({ size }) => size),
    aggregators: mergeAggregators(latestFirst, strategy),
    timestampSpec: agreed(analyses.map(({ timestampSpec }) => timestampSpec)),
    queryGranularity: agreed(analyses.map(({ queryGranularity }) => queryGranularity)),
    rollup: agreed(analyses.map(({ rollup }) => rollup)),
  };
}

function mergeMaps<T>(maps: readonly ReadonlyMap<string, T>[], merge: (versions: T[]) => T): Map<string, T> {
  const entries = maps.flatMap((map) => [...map]);
  const byName = Map.groupBy(entries, ([name]) => name);
  return new Map([...byName].map(([name, named]) => [name, merge(named.map(([, value]) => value))]));
}

/** The value that they all have, or else null. */
function agreed<T>(values: readonly T[]): T | null {
  return values.every((value) => isDeepStrictEqual(value, values[0])) ? values[0] : null;
}

const PICKERS: Record<MergeStrategy, (latestFirst: Json[]) => Json> = {
  strict: agreed,
  lenient: agreed,
  earliest: (versions) => versions[versions.length - 1],
  latest: ([latest]) => latest,
};

/** Under `lenient`, a conflict makes that one aggregator null. Under `strict` it makes them all unknown. */
function mergeAggregators(latestFirst: readonly Analysis[], strategy: MergeStrategy): Analysis['aggregators'] {
  const known = latestFirst.flatMap(({ aggregators }) => aggregators ?? []);
  const merged = mergeMaps(known, PICKERS[strategy]);
  const isUnknown = merged.size === 0 || (strategy === 'strict' && [...merged.values()].includes(null));
  return isUnknown ? null : merged;
}

const compareBounds = nullsFirst(compareScalars<string>);

function mergeColumns(earlier: ColumnAnalysis, later: ColumnAnalysis): ColumnAnalysis {
  if (earlier.errorMessage) return earlier;
  if (earlier.typeSignature !== later.typeSignature) {
    const name = earlier.type === later.type ? 'typeSignature' : 'type';
    const errorMessage = `error:cannot_merge_diff_types: [${later[name]}] and [${earlier[name]}]`;
    return { ...BLANK_COLUMN, size: -1, errorMessage };
  }
  return {
    ...later,
    hasMultipleValues: earlier.hasMultipleValues || later.hasMultipleValues,
    hasNulls: earlier.hasNulls || later.hasNulls,
    size: earlier.size + later.size,
    // The largest, since the number of values that the segments share is not known.
    cardinality: later.cardinality === null ? null : Math.max(earlier.cardinality ?? 0, later.cardinality),
    minValue: compareBounds(earlier.minValue, later.minValue) < 0 ? earlier.minValue : later.minValue,
    maxValue: compareBounds(earlier.maxValue, later.maxValue) > 0 ? earlier.maxValue : later.maxValue,
  };
}
