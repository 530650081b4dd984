/** A spec's `tuningConfig`. Most of it sizes a cluster's work; the fields here are those that change the result. */
import * as v from 'valibot';
import { invalidInput, notSupported } from '../../base/errors.js';
import { byType, converted, flag, integer, object, oneOf, text } from '../../base/schema.js';
import type { Partitioning } from './spec.js';

export const DEFAULT_ROWS_PER_SEGMENT = 5_000_000;

/** Old specs write -1 for a size that they leave unset. */
const size = v.pipe(
  v.nullish(integer(-1), -1),
  v.check((value) => value !== 0, 'expected a positive number but got 0'),
  v.transform((value) => (value === -1 ? undefined : value)),
);

const HASHED_FIELDS = {
  numShards: size,
  targetRowsPerSegment: size,
  targetPartitionSize: size,
  maxRowsPerSegment: size,
  partitionDimensions: v.nullish(v.array(text), []),
  partitionFunction: v.nullish(oneOf(['murmur3_32_abs'])),
};

type HashedFields = v.InferOutput<v.ObjectSchema<typeof HASHED_FIELDS, undefined>>;

function hashed(fields: HashedFields): Partitioning {
  const sizes = ['numShards', 'targetRowsPerSegment', 'targetPartitionSize', 'maxRowsPerSegment'] as const;
  const given = sizes.filter((name) => fields[name] !== undefined);
  if (given.length > 1) throw invalidInput('', `${given.join(' and ')} both set the size of a segment; keep one`);
  const targetRows = fields.targetRowsPerSegment ?? fields.targetPartitionSize ?? fields.maxRowsPerSegment;
  return {
    type: 'hashed',
    shardCount: fields.numShards,
    targetRows: targetRows ?? DEFAULT_ROWS_PER_SEGMENT,
    dimensions: fields.partitionDimensions,
  };
}

function dynamic(maxRowsPerSegment: number | undefined): Partitioning {
  return { type: 'dynamic', maxRows: maxRowsPerSegment ?? DEFAULT_ROWS_PER_SEGMENT };
}

const RANGE_FIELDS = { targetRowsPerSegment: size, maxRowsPerSegment: size, assumeGrouped: v.nullish(flag, false) };

function range(
  fields: v.InferOutput<v.ObjectSchema<typeof RANGE_FIELDS, undefined>>,
  dimensions: string[],
): Partitioning {
  const { targetRowsPerSegment: target, maxRowsPerSegment: maximum, assumeGrouped } = fields;
  const rows = target ?? maximum;
  if (rows === undefined || (target !== undefined && maximum !== undefined)) {
    throw invalidInput('', 'give exactly one of targetRowsPerSegment and maxRowsPerSegment');
  }
  return { type: 'range', dimensions, rows, isMaximum: target === undefined, assumesGrouped: assumeGrouped };
}

const rangeSchema = v.pipe(
  object({ ...RANGE_FIELDS, partitionDimensions: v.pipe(v.array(text), v.nonEmpty('name at least one dimension')) }),
  converted((fields) => range(fields, fields.partitionDimensions)),
);

const singleDimensionSchema = v.pipe(
  object({ ...RANGE_FIELDS, targetPartitionSize: size, maxPartitionSize: size, partitionDimension: v.nullish(text) }),
  converted(({ targetPartitionSize, maxPartitionSize, partitionDimension, ...fields }) => {
    // A Hadoop task may leave the choice to Druid.
    if (!partitionDimension) throw notSupported('A single_dim partitionsSpec without a partitionDimension');
    const { targetRowsPerSegment = targetPartitionSize, maxRowsPerSegment = maxPartitionSize } = fields;
    return range({ ...fields, targetRowsPerSegment, maxRowsPerSegment }, [partitionDimension]);
  }),
);

const partitionsSpecSchema = byType(
  { noun: 'partitionsSpec', defaultType: 'hashed' },
  {
    hashed: v.pipe(object(HASHED_FIELDS), converted(hashed)),
    range: rangeSchema,
    single_dim: singleDimensionSchema,
    dimension: singleDimensionSchema,
    dynamic: v.pipe(
      object({ maxRowsPerSegment: size }),
      v.transform(({ maxRowsPerSegment }) => dynamic(maxRowsPerSegment)),
    ),
  },
);

export const PARSE_EXCEPTION_FIELDS = {
  maxParseExceptions: v.nullish(integer(0)),
  reportParseExceptions: v.nullish(flag, false),
  // These two change no result. They are listed so that they do not pass for misspellings of the others.
  logParseExceptions: v.nullish(flag),
  maxSavedParseExceptions: v.nullish(integer()),
};

export function maxBadRowsOf(tuning: { reportParseExceptions: boolean; maxParseExceptions?: number | null }) {
  return tuning.reportParseExceptions ? 0 : (tuning.maxParseExceptions ?? undefined);
}

export const nativeTuningSchema = v.pipe(
  object({
    type: v.nullish(text),
    partitionsSpec: v.nullish(partitionsSpecSchema),
    ...HASHED_FIELDS,
    forceGuaranteedRollup: v.nullish(flag, false),
    ...PARSE_EXCEPTION_FIELDS,
    maxNumConcurrentSubTasks: v.nullish(integer(), 1),
  }),
  converted((tuning) => {
    const { forceGuaranteedRollup, maxRowsPerSegment = tuning.targetPartitionSize } = tuning;
    const partitioning = tuning.partitionsSpec ?? (forceGuaranteedRollup ? hashed(tuning) : dynamic(maxRowsPerSegment));
    if (forceGuaranteedRollup !== (partitioning.type !== 'dynamic')) {
      throw invalidInput('forceGuaranteedRollup', `${partitioning.type} partitions need it ${!forceGuaranteedRollup}`);
    }
    return { partitioning, maxBadRows: maxBadRowsOf(tuning), subTasks: tuning.maxNumConcurrentSubTasks };
  }),
);

export const hadoopTuningSchema = v.pipe(
  object({
    type: v.nullish(text),
    partitionsSpec: v.nullish(partitionsSpecSchema, {}),
    ignoreInvalidRows: v.nullish(flag, false),
    ...PARSE_EXCEPTION_FIELDS,
    version: v.nullish(text),
    useExplicitVersion: v.nullish(flag, false),
    workingPath: v.nullish(text),
  }),
  converted(({ partitionsSpec, ignoreInvalidRows, maxParseExceptions, version, useExplicitVersion, workingPath }) => {
    if (partitionsSpec.type === 'dynamic') {
      throw invalidInput('partitionsSpec', 'a Hadoop task needs the type "hashed" or "single_dim"');
    }
    return {
      partitioning: partitionsSpec,
      maxBadRows: maxParseExceptions ?? (ignoreInvalidRows ? Number.POSITIVE_INFINITY : 0),
      version: useExplicitVersion && version ? version : undefined,
      workingPath,
    };
  }),
);
