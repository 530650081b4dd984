/** The parts of a spec that say how fields become columns: the time, the dimensions and the transforms. */
import * as v from 'valibot';
import { invalidInput } from '../../base/errors.js';
import { isJsonObject } from '../../base/json.js';
import {
  byType,
  columnType,
  converted,
  flag,
  object,
  oneOf,
  shortOrFull,
  show,
  text,
  warnWhileParsing,
} from '../../base/schema.js';
import { elementOf, isNumeric, type NumericType, TIME_COLUMN } from '../../base/types.js';
import { filterSchema } from '../../expression/filter/index.js';
import { expressionSchema } from '../../expression/schema.js';
import { minutesMeantAsMonths } from '../../time/joda.js';
import { instantSchema } from '../../time/schema.js';
import { timestampParser } from '../../time/timestamp.js';
import type { Dimension, RowFilter, TimestampSpec } from './spec.js';
import { unsupportedField } from './unsupported.js';

function checkTimeFormat(format: string): string {
  timestampParser(format);
  const meant = /^(auto|iso|posix|millis|micro|nano|ruby)$/i.test(format) ? undefined : minutesMeantAsMonths(format);
  if (meant === undefined) return format;
  warnWhileParsing('minutes-for-months', `The timestamp format "${format}" is read as "${meant}"; write that instead.`);
  return meant;
}

export const timestampSpecSchema = v.pipe(
  object({
    column: v.nullish(text, 'timestamp'),
    format: v.nullish(v.pipe(text, converted(checkTimeFormat)), 'auto'),
    missingValue: v.nullish(instantSchema),
  }),
  v.transform((spec): TimestampSpec => ({ ...spec, missingValue: spec.missingValue ?? undefined })),
);

const columnName = v.pipe(text, v.nonEmpty('the name is empty'));

const stringDimension = v.pipe(
  object({
    name: columnName,
    multiValueHandling: v.nullish(oneOf(['SORTED_ARRAY', 'SORTED_SET', 'ARRAY']), 'SORTED_ARRAY'),
    createBitmapIndex: v.nullish(flag),
  }),
  v.transform(({ name, multiValueHandling }): Dimension => ({ name, type: 'STRING', multiValueHandling })),
);

function numericDimension(type: NumericType) {
  return v.pipe(
    object({ name: columnName }),
    v.transform(({ name }): Dimension => ({ name, type })),
  );
}

const autoDimension = v.pipe(
  object({ name: columnName, castToType: v.nullish(columnType) }),
  v.transform(({ name, castToType }): Dimension => {
    // Druid casts only to a scalar or an array of scalars.
    const isCast = castToType && (elementOf(castToType) === 'STRING' || isNumeric(elementOf(castToType)));
    return { name, type: 'auto', castTo: isCast ? castToType : undefined };
  }),
);

const dimensionSchema = shortOrFull(
  v.pipe(
    columnName,
    v.transform((name): Dimension => ({ name, type: 'STRING', multiValueHandling: 'SORTED_ARRAY' })),
  ),
  byType(
    { noun: 'dimension type', defaultType: 'string', unsupported: ['spatial'] },
    {
      string: stringDimension,
      long: numericDimension('LONG'),
      float: numericDimension('FLOAT'),
      double: numericDimension('DOUBLE'),
      auto: autoDimension,
      json: autoDimension,
    },
  ),
);

export const SORTED_BY_TIME = 'The rows are stored in order of time here; remove forceSegmentSortByTime.';

export const dimensionsSpecSchema = v.pipe(
  object({
    dimensions: v.nullish(v.array(dimensionSchema), []),
    dimensionExclusions: v.nullish(v.array(text), []),
    includeAllDimensions: v.nullish(flag, false),
    useSchemaDiscovery: v.nullish(flag, false),
    spatialDimensions: unsupportedField('A spatial dimension'),
    forceSegmentSortByTime: v.nullish(flag),
  }),
  v.transform((spec) => {
    const startsWithTime = spec.dimensions.at(0)?.name === TIME_COLUMN;
    if (spec.forceSegmentSortByTime === false && !startsWithTime) warnWhileParsing('segment-order', SORTED_BY_TIME);
    return spec;
  }),
);

export type DimensionsSpec = v.InferOutput<typeof dimensionsSpecSchema>;

const transformSchema = byType(
  { noun: 'transform' },
  {
    expression: v.pipe(
      object({ name: columnName, expression: expressionSchema }),
      v.transform(({ name, expression }) => ({ name, expr: expression })),
    ),
  },
);

function fieldsNamedBy(filter: unknown): string[] {
  if (Array.isArray(filter)) return filter.flatMap(fieldsNamedBy);
  if (!isJsonObject(filter)) return [];
  const names = [filter.dimension, filter.column, filter.dimensions].flat();
  return [...names.filter((name) => typeof name === 'string'), ...fieldsNamedBy([filter.field, filter.fields])];
}

const rowFilterSchema = v.lazy((input) =>
  v.pipe(
    filterSchema,
    v.transform((condition): RowFilter => ({ condition, namedFields: new Set(fieldsNamedBy(input)) })),
  ),
);

export const transformSpecSchema = v.pipe(
  object({ transforms: v.nullish(v.array(transformSchema), []), filter: v.nullish(rowFilterSchema) }),
  converted(({ transforms, filter }) => {
    checkDistinct(
      transforms.map(({ name }) => name),
      'transforms',
    );
    return { transforms, filter: filter ?? undefined };
  }),
);

/** `place` says where the names are listed. */
export function checkDistinct(names: readonly string[], place: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw invalidInput('', `${show(name)} is named more than once in the ${place}; rename one`);
    seen.add(name);
  }
}
