/** The `dataSchema` that loads stored rows again as they are, for a copy in either direction. */
import { commonType } from '../base/cast.js';
import { DruidError } from '../base/errors.js';
import { type Json, type JsonObject, stringifyJson } from '../base/json.js';
import { show } from '../base/schema.js';
import { type ColumnType, isArray, isSketch, JSON_TYPE, TIME_COLUMN } from '../base/types.js';
import { HLL_TYPE, HYPER_UNIQUE_TYPE, QUANTILES_TYPE, THETA_TYPE } from '../sketch/formats.js';

export interface StoredColumn {
  readonly name: string;
  readonly type: ColumnType;
  /** For a metric, the aggregator that combines its values, if that was recorded. */
  readonly aggregator?: JsonObject;
}

/** What some segments have in common. */
export interface StoredSchema {
  /** Without the time. */
  readonly columns: readonly StoredColumn[];
  readonly queryGranularity: Json;
  readonly rollup: boolean;
}

/** The metric that reads each type of sketch from base64. Its size is the largest, for when none was recorded. */
const SKETCH_METRICS = new Map<ColumnType, { reader: JsonObject; size?: JsonObject }>([
  [HYPER_UNIQUE_TYPE, { reader: { type: 'hyperUnique', isInputHyperUnique: true } }],
  [THETA_TYPE, { reader: { type: 'thetaSketch', isInputThetaSketch: true }, size: { size: 2 ** 20 } }],
  [HLL_TYPE, { reader: { type: 'HLLSketchMerge' }, size: { lgK: 21 } }],
  [QUANTILES_TYPE, { reader: { type: 'quantilesDoublesSketch' }, size: { k: 2 ** 15 } }],
]);
/** Given one value, these give it back. */
const NUMBER_METRIC = /^(long|float|double)(Sum|Min|Max)$/;

/** Whether Druid's bytes for this type of sketch are ours. */
export function isPortableSketch(type: ColumnType): boolean {
  return SKETCH_METRICS.has(type);
}

/** The schema that holds the rows of them all. `cure` says what to do about a column that cannot be copied. */
export function mergeSchemas(schemas: readonly StoredSchema[], cure: string): StoredSchema {
  const versionsByName = Map.groupBy(
    schemas.flatMap(({ columns }) => columns),
    ({ name }) => name,
  );
  const columns = [...versionsByName].map(([name, versions]): StoredColumn => {
    const types = [...new Set(versions.map(({ type }) => type))];
    if (types.some(isSketch) && (types.length > 1 || !isPortableSketch(types[0]))) {
      const problem = `The column ${show(name)} is of type ${types.join(' and ')}, which mini-druid cannot copy`;
      throw new DruidError('UNSUPPORTED', `${problem}; ${cure}`, 'unsupported');
    }
    return { name, type: types.reduce(commonType), aggregator: shared(versions.map(({ aggregator }) => aggregator)) };
  });
  const queryGranularity = shared(schemas.map((schema) => schema.queryGranularity));
  // Times are truncated already. Doing so again by ALL would move them to the start of their new segments.
  const isKept = queryGranularity && !/^(\{"type":)?"all"/i.test(stringifyJson(queryGranularity));
  const rollup = schemas.every((schema) => schema.rollup);
  return { columns, queryGranularity: isKept ? queryGranularity : 'none', rollup };
}

/** The input has the time in milliseconds, and sketches as base64. */
export function dataSchemaFor(dataSource: string, schema: StoredSchema, segmentGranularity: Json) {
  const { columns, queryGranularity, rollup } = schema;
  const dimensions = columns.filter((column) => !metricFor(column)).map(dimensionFor);
  return {
    dataSource,
    timestampSpec: { column: TIME_COLUMN, format: 'millis' },
    dimensionsSpec: { dimensions },
    metricsSpec: columns.flatMap((column) => metricFor(column) ?? []),
    granularitySpec: { segmentGranularity, queryGranularity, rollup },
  };
}

function metricFor({ name, type, aggregator }: StoredColumn): JsonObject | undefined {
  const sketch = SKETCH_METRICS.get(type);
  if (sketch) return { ...(aggregator ?? sketch.size), ...sketch.reader, name, fieldName: name };
  const [, numberType] = NUMBER_METRIC.exec(String(aggregator?.type)) ?? [];
  return aggregator && numberType?.toUpperCase() === type
    ? { type: aggregator.type, name, fieldName: name }
    : undefined;
}

function dimensionFor({ name, type }: StoredColumn): JsonObject {
  if (type === 'STRING') return { type: 'string', name, multiValueHandling: 'ARRAY' };
  if (type === JSON_TYPE) return { type: 'json', name };
  return isArray(type) ? { type: 'auto', name, castToType: type } : { type: type.toLowerCase(), name };
}

/** The value that they all have, if there is one. */
export function shared<T>(values: readonly T[]): T | undefined {
  return new Set(values.map(stringifyJson)).size === 1 ? values[0] : undefined;
}
