/** Analyses segments one by one. */
import { sumOf } from '../../base/collections.js';
import { type ColumnType, isArray, isComplex, isSketch, TIME_COLUMN } from '../../base/types.js';
import { checkpoint } from '../../engine/checkpoint.js';
import type { Execution } from '../../engine/execution.js';
import { NULL_CODE } from '../../segment/dictionary.js';
import { ownTypesName } from '../../segment/own-types.js';
import type { PackColumn } from '../../segment/pack.js';
import type { StoredVector } from '../../segment/recode.js';
import { hasNulls, isAllNull, stringMeasurer } from '../../segment/statistics.js';
import { type Table, vectorNamed } from '../../segment/table.js';
import { type Segment, segmentId } from '../../store/catalog.js';
import { type Analysis, type AnalysisType, BLANK_COLUMN, type ColumnAnalysis } from './analysis.js';

export interface Request {
  readonly types: ReadonlySet<AnalysisType>;
  includes(column: string): boolean;
}

type ColumnAnalyzer = (segment: Segment) => ColumnAnalysis;

/** Druid's guesses at the length of a value as text. */
const BYTES_PER_TIME = 10;
const BYTES_PER_NUMBER = 8;

/** `segments` must be distinct. Only one pack is in memory at a time. */
export async function analyze(segments: readonly Segment[], request: Request, execution: Execution) {
  const analyses: Analysis[][] = [];
  for (const ofOnePack of Map.groupBy(segments, ({ pack }) => pack).values()) {
    analyses.push(await analyzePack(ofOnePack, request, execution));
  }
  return analyses.flat();
}

async function analyzePack(segments: readonly Segment[], { types, includes }: Request, execution: Execution) {
  const pack = execution.snapshot.packOf(segments[0]);
  const scope = execution.scope.child();
  const table = pack.table(scope);
  // The size of a segment counts every column, listed or not.
  const needed = pack.columns.filter(({ name }) => types.has('size') || includes(name));
  const results: ColumnAnalysis[][] = [];
  for (const column of needed) {
    await checkpoint(execution);
    const isAutoTyped = pack.provenance.autoTyped.includes(column.name);
    results.push(segments.map((isAutoTyped ? autoTypedAnalyzer : analyzerOf)(column, table, types)));
  }
  scope.close();

  const { metrics, timestampSpec, queryGranularity, rollup } = pack.provenance;
  const aggregators = new Map(metrics.map(({ name, aggregator }) => [name, aggregator]));
  return segments.map((segment, index): Analysis => {
    const columns = needed.map(({ name }, position) => [name, results[position][index]] as const);
    const separators = types.has('size') ? columns.length * segment.rowCount : 0;
    return {
      id: segmentId(segment),
      segments: [segment],
      columns: new Map(columns.filter(([name]) => includes(name))),
      size: separators + sumOf(columns, ([, { size }]) => size),
      aggregators,
      timestampSpec,
      queryGranularity,
      rollup,
    };
  });
}

function analyzerOf({ name, type }: PackColumn, table: Table, types: Request['types']): ColumnAnalyzer {
  const typed = { ...BLANK_COLUMN, typeSignature: type, type: shortNameOf(type) };
  // Druid does not look inside a column of sketches, and so allows that it has nulls.
  if (isSketch(type)) return () => ({ ...typed, hasNulls: true });
  const vector = vectorNamed(table, name);
  if (vector.kind === 'numbers') {
    const bytesPerRow = name === TIME_COLUMN ? BYTES_PER_TIME : BYTES_PER_NUMBER;
    return (segment) => {
      const size = types.has('size') ? bytesPerRow * segment.rowCount : 0;
      return { ...typed, hasNulls: hasNulls(vector, segment), size };
    };
  }
  if (vector.kind === 'lists' || type === 'STRING') return stringAnalyzer(vector as StoredVector, types);
  return (segment) => ({ ...typed, hasNulls: hasNulls(vector, segment) });
}

/** Druid always has null in the dictionary of such a column, and does not look inside one of mixed types. */
function autoTypedAnalyzer(column: PackColumn, table: Table, types: Request['types']): ColumnAnalyzer {
  const analyzeColumn = analyzerOf(column, table, types);
  const ownTypes = table.columns.get(ownTypesName(column.name))?.vector();
  const countOfNull = types.has('cardinality') ? 1 : 0;
  return (segment) => {
    const found = analyzeColumn(segment);
    if (found.cardinality === null) return found;
    if (ownTypes && !isAllNull(ownTypes, segment)) return { ...BLANK_COLUMN, hasNulls: found.hasNulls, cardinality: 0 };
    return found.hasNulls ? found : { ...found, cardinality: found.cardinality + countOfNull, minValue: null };
  };
}

function stringAnalyzer(vector: StoredVector, types: Request['types']): ColumnAnalyzer {
  const measure = stringMeasurer(vector);
  const bound = (code: number) => (types.has('minmax') ? (vector.dictionary.get(code) as string | null) : null);
  return (segment) => {
    const { cardinality, minCode, maxCode, bytes, hasMultipleValues } = measure(segment);
    return {
      ...BLANK_COLUMN,
      hasMultipleValues,
      hasNulls: minCode === NULL_CODE,
      size: types.has('size') ? bytes : 0,
      cardinality: types.has('cardinality') ? cardinality : 0,
      minValue: bound(minCode),
      maxValue: bound(maxCode),
    };
  };
}

function shortNameOf(type: ColumnType): string {
  if (isArray(type)) return 'ARRAY';
  return isComplex(type) ? type.slice('COMPLEX<'.length, -1) : type;
}
