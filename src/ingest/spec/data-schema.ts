/** A spec's `dataSchema`, with the `parser` in which a Hadoop task keeps part of it. */
import * as v from 'valibot';
import { metricSchema } from '../../aggregate/index.js';
import { invalidInput } from '../../base/errors.js';
import { byType, converted, flag, object, show, text, warnWhileParsing } from '../../base/schema.js';
import { TIME_COLUMN } from '../../base/types.js';
import { granularitySchema, intervalSchema } from '../../time/schema.js';
import { fieldsOfMetric } from '../fields.js';
import {
  checkDistinct,
  type DimensionsSpec,
  dimensionsSpecSchema,
  timestampSpecSchema,
  transformSpecSchema,
} from './columns.js';
import { binaryFlattenSpec } from './flatten.js';
import {
  AVRO_FIELDS,
  CSV_FIELDS,
  delimitedFormat,
  encodingSchema,
  JSON_FIELDS,
  jsonFormat,
  PARQUET_FIELDS,
  REGEX_FIELDS,
  regexFormat,
  TSV_FIELDS,
} from './format.js';
import type { Dimension, Format, Schema, TimestampSpec } from './spec.js';
import { unsupportedField } from './unsupported.js';

/** Druid's rule for the names of datasources and tasks. */
export const idSchema = v.pipe(
  text,
  v.check(
    (name) => /^[^./\p{Cc}][^/\p{Cc}]*$/u.test(name),
    ({ input }) => `${show(input)} is empty, starts with a dot, or holds a slash or a control character; rename it`,
  ),
);

const granularitySpecSchema = byType(
  { noun: 'granularitySpec', defaultType: 'uniform', unsupported: ['arbitrary'] },
  {
    uniform: object({
      segmentGranularity: v.nullish(granularitySchema, 'day'),
      queryGranularity: v.nullish(granularitySchema, 'none'),
      rollup: v.nullish(flag, true),
      intervals: v.nullish(v.array(intervalSchema), []),
    }),
  },
);

const COMMON_FIELDS = {
  dataSource: idSchema,
  metricsSpec: v.nullish(v.array(metricSchema), []),
  granularitySpec: v.nullish(granularitySpecSchema, {}),
  transformSpec: v.nullish(transformSpecSchema, {}),
};

type CommonFields = v.InferOutput<v.ObjectSchema<typeof COMMON_FIELDS, undefined>>;

export function toSchema(fields: CommonFields, timestamp: TimestampSpec, dimensionsSpec: DimensionsSpec): Schema {
  const { dataSource, metricsSpec: metrics, granularitySpec, transformSpec } = fields;
  const { dimensions: listed, dimensionExclusions, includeAllDimensions, useSchemaDiscovery } = dimensionsSpec;
  const dimensions = withoutTime(listed, dimensionsSpec.forceSegmentSortByTime ?? true);
  const columnNames = [TIME_COLUMN, ...[...dimensions, ...metrics].map(({ name }) => name)];
  checkDistinct(columnNames, 'time, dimensions and metrics');
  const excluded = dimensions.find(({ name }) => dimensionExclusions.includes(name));
  if (excluded) throw invalidInput('', `${show(excluded.name)} is in both dimensions and dimensionExclusions`);

  const keepsEmpty = includeAllDimensions || useSchemaDiscovery;
  const exclusions = [timestamp.column, ...columnNames, ...dimensionExclusions, ...metrics.flatMap(fieldsOfMetric)];
  const type = useSchemaDiscovery ? 'auto' : 'STRING';
  const discovers = keepsEmpty || listed.length === 0;
  const discovery = discovers ? ({ type, exclusions, keepsEmpty, isByRow: useSchemaDiscovery } as const) : undefined;
  return { dataSource, timestamp, dimensions, discovery, metrics, ...granularitySpec, ...transformSpec };
}

/** The list may have the time, to say where it comes in the order of rows. Here it always comes first. */
function withoutTime(dimensions: readonly Dimension[], sortsByTime: boolean): readonly Dimension[] {
  const place = dimensions.findIndex(({ name, type }) => name === TIME_COLUMN && type === 'LONG');
  if (place > 0 && sortsByTime) {
    throw invalidInput(
      '',
      `${TIME_COLUMN} is not the first dimension; move it, or set forceSegmentSortByTime to false`,
    );
  }
  return dimensions.filter((_, index) => index !== place);
}

export const nativeDataSchema = v.pipe(
  object({
    parser: v.nullish(v.never('a native task has no parser; use timestampSpec, dimensionsSpec and an inputFormat')),
    ...COMMON_FIELDS,
    timestampSpec: timestampSpecSchema,
    dimensionsSpec: v.nullish(dimensionsSpecSchema, {}),
    projections: unsupportedField('A projection'),
  }),
  converted((fields) => toSchema(fields, fields.timestampSpec, fields.dimensionsSpec)),
);

const PARSE_SPEC_FIELDS = {
  timestampSpec: v.nullish(timestampSpecSchema, {}),
  dimensionsSpec: v.nullish(dimensionsSpecSchema, {}),
};

type ParseSpecFields = v.InferOutput<v.ObjectSchema<typeof PARSE_SPEC_FIELDS, undefined>>;

function toParser({ timestampSpec, dimensionsSpec }: ParseSpecFields, format: Format) {
  if (format.type === 'delimited' && (!format.columns || format.skipHeaderRows > 0)) {
    warnWhileParsing('hadoop-header-row', 'A Hadoop task has header rows; use an index_parallel task instead.');
  }
  return { timestampSpec, dimensionsSpec, format };
}

const textParseSpec = byType(
  { noun: 'parseSpec format', key: 'format', defaultType: 'tsv', unsupported: ['jsonLowercase'], hasJavaScript: true },
  {
    json: v.pipe(
      object({ ...PARSE_SPEC_FIELDS, ...JSON_FIELDS }),
      converted((spec) => toParser(spec, jsonFormat(spec))),
    ),
    regex: v.pipe(
      object({ ...PARSE_SPEC_FIELDS, ...REGEX_FIELDS }),
      converted((spec) => toParser(spec, regexFormat(spec))),
    ),
    csv: v.pipe(
      object({ ...PARSE_SPEC_FIELDS, ...CSV_FIELDS }),
      converted((spec) => toParser(spec, delimitedFormat(spec))),
    ),
    tsv: v.pipe(
      object({ ...PARSE_SPEC_FIELDS, ...TSV_FIELDS }),
      converted((spec) => toParser(spec, delimitedFormat(spec))),
    ),
  },
);

const textParser = v.pipe(
  object({ parseSpec: textParseSpec, encoding: v.nullish(encodingSchema) }),
  v.transform(({ parseSpec }) => parseSpec),
);

const recordParseSpec = object({ format: v.nullish(text), ...PARSE_SPEC_FIELDS, flattenSpec: binaryFlattenSpec });

const parquetParser = v.pipe(
  object({ parseSpec: recordParseSpec, ...PARQUET_FIELDS }),
  v.transform(({ parseSpec, ...fields }) =>
    toParser(parseSpec, { ...fields, type: 'parquet', flattenSpec: parseSpec.flattenSpec }),
  ),
);

const avroParser = v.pipe(
  object({ parseSpec: recordParseSpec, ...AVRO_FIELDS, fromPigAvroStorage: unsupportedField('Avro from Pig') }),
  v.transform(({ parseSpec, ...fields }) =>
    toParser(parseSpec, { ...fields, type: 'avro', flattenSpec: parseSpec.flattenSpec }),
  ),
);

const parserSchema = byType(
  { noun: 'parser', defaultType: 'string', unsupported: ['orc', 'parquet-avro', 'protobuf', 'thrift'] },
  { string: textParser, hadoopyString: textParser, parquet: parquetParser, avro_hadoop: avroParser },
);

export const hadoopDataSchema = v.pipe(
  object({
    ...COMMON_FIELDS,
    parser: parserSchema,
    timestampSpec: v.nullish(timestampSpecSchema),
    dimensionsSpec: v.nullish(dimensionsSpecSchema),
  }),
  converted(({ parser, timestampSpec, dimensionsSpec, ...fields }) => ({
    ...toSchema(fields, timestampSpec ?? parser.timestampSpec, dimensionsSpec ?? parser.dimensionsSpec),
    format: parser.format,
  })),
);
