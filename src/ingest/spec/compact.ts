/** The compact task. Whatever it leaves out comes from the segments that it reads. */
import * as v from 'valibot';
import type { Aggregator } from '../../aggregate/aggregator.js';
import { metricSchema } from '../../aggregate/index.js';
import { invalidInput } from '../../base/errors.js';
import { isJsonObject, stringifyJson } from '../../base/json.js';
import { byType, converted, flag, object, text } from '../../base/schema.js';
import type { Granularity } from '../../time/granularity.js';
import type { Interval } from '../../time/interval.js';
import { granularitySchema, intervalSchema } from '../../time/schema.js';
import { type DimensionsSpec, dimensionsSpecSchema, transformSpecSchema } from './columns.js';
import { idSchema } from './data-schema.js';
import type { RowFilter } from './spec.js';
import { nativeTuningSchema } from './tuning.js';
import { unsupportedField } from './unsupported.js';

export interface CompactionSpec {
  readonly type: 'compact';
  readonly dataSource: string;
  readonly input: { readonly interval: Interval } | { readonly segmentIds: readonly string[] };
  readonly dropsExisting: boolean;
  readonly allowsUnaligned: boolean;
  readonly dimensionsSpec?: DimensionsSpec | null;
  readonly metrics?: Aggregator[] | null;
  readonly filter?: RowFilter;
  readonly segmentGranularity?: Granularity | null;
  readonly queryGranularity?: Granularity | null;
  readonly rollup?: boolean | null;
  readonly tuning: v.InferOutput<typeof nativeTuningSchema>;
}

const inputSpecSchema = byType(
  { noun: 'compaction inputSpec' },
  {
    interval: object({
      interval: intervalSchema,
      sha256OfSortedSegmentIds: unsupportedField('The field "sha256OfSortedSegmentIds"'),
    }),
    segments: v.pipe(
      object({ segments: v.pipe(v.array(text), v.nonEmpty('list at least one segment')) }),
      v.transform(({ segments }) => ({ segmentIds: segments })),
    ),
  },
);

const ioConfigSchema = object({
  inputSpec: inputSpecSchema,
  dropExisting: v.nullish(flag, false),
  allowNonAlignedInterval: v.nullish(flag, false),
});

const granularitySpecSchema = object({
  segmentGranularity: v.nullish(granularitySchema),
  queryGranularity: v.nullish(granularitySchema),
  rollup: v.nullish(flag),
});

export const compactTaskSchema = v.pipe(
  object({
    id: v.nullish(idSchema),
    dataSource: idSchema,
    ioConfig: v.nullish(ioConfigSchema),
    dimensionsSpec: v.nullish(dimensionsSpecSchema),
    metricsSpec: v.nullish(v.array(metricSchema)),
    transformSpec: v.nullish(transformSpecSchema, {}),
    granularitySpec: v.nullish(granularitySpecSchema, {}),
    tuningConfig: v.nullish(nativeTuningSchema, {}),
    projections: unsupportedField('A projection'),
    compactionRunner: unsupportedField('The MSQ compaction runner', (it) => isJsonObject(it) && it.type === 'native'),
    // The older spellings, which Druid's tutorial still uses.
    interval: v.nullish(intervalSchema),
    segments: unsupportedField('A list of "segments" outside the ioConfig'),
    dimensions: v.nullish(dimensionsSpecSchema),
    segmentGranularity: v.nullish(granularitySchema),
  }),
  converted((task) => {
    const { dataSource, ioConfig, interval, granularitySpec, transformSpec } = task;
    const input = ioConfig?.inputSpec ?? (interval && { interval });
    if (!input || (ioConfig && interval)) throw invalidInput('', 'give exactly one of ioConfig and interval');
    const segmentGranularity = granularitySpec.segmentGranularity ?? task.segmentGranularity;
    if (task.segmentGranularity && stringifyJson(task.segmentGranularity) !== stringifyJson(segmentGranularity)) {
      throw invalidInput('segmentGranularity', 'it differs from the one in the granularitySpec; remove it');
    }
    if (transformSpec.transforms.length > 0) {
      throw invalidInput('transformSpec', 'a compact task takes only a filter; reindex from a druid inputSource');
    }
    const spec: CompactionSpec = {
      type: 'compact',
      dataSource,
      input,
      dropsExisting: ioConfig?.dropExisting ?? false,
      allowsUnaligned: ioConfig?.allowNonAlignedInterval ?? false,
      dimensionsSpec: task.dimensionsSpec ?? task.dimensions,
      metrics: task.metricsSpec,
      filter: transformSpec.filter,
      ...granularitySpec,
      segmentGranularity,
      tuning: task.tuningConfig,
    };
    return { id: task.id, spec };
  }),
);
