/** Druid's batch tasks. Each that reads input is normalized to an `IngestSpec`. */
import * as v from 'valibot';
import { invalidInput } from '../../base/errors.js';
import { isJsonObject } from '../../base/json.js';
import { byType, converted, flag, object, text, warnWhileParsing } from '../../base/schema.js';
import { compactTaskSchema } from './compact.js';
import { hadoopDataSchema, idSchema, nativeDataSchema } from './data-schema.js';
import { inputFormatSchema } from './format.js';
import { discoveryIn, hadoopInputSpecSchema, inputSourceSchema, leavesOf, STORED_FORMAT } from './input.js';
import { killTaskSchema } from './kill.js';
import type { IngestSpec } from './spec.js';
import { hadoopTuningSchema, nativeTuningSchema } from './tuning.js';

const nativeIoConfig = v.pipe(
  object({
    firehose: v.nullish(v.never('Druid has removed firehoses; use an inputSource and an inputFormat')),
    inputSource: inputSourceSchema,
    inputFormat: v.nullish(inputFormatSchema),
    appendToExisting: v.nullish(flag, false),
    dropExisting: v.nullish(flag, false),
  }),
  v.check((io) => !(io.appendToExisting && io.dropExisting), 'appendToExisting and dropExisting cannot both be true'),
  converted(({ inputSource: source, inputFormat, appendToExisting: append, dropExisting: dropsExisting }) => {
    const needsFormat = leavesOf(source).some(({ type }) => type !== 'druid');
    if (needsFormat && !inputFormat) throw invalidInput('inputFormat', 'this field is required');
    return { source, format: (needsFormat && inputFormat) || STORED_FORMAT, append, dropsExisting };
  }),
);

function nativeSpec(type: 'index' | 'index_parallel') {
  return v.pipe(
    object({ dataSchema: nativeDataSchema, ioConfig: nativeIoConfig, tuningConfig: v.nullish(nativeTuningSchema, {}) }),
    converted(({ dataSchema, ioConfig, tuningConfig }): IngestSpec => {
      if (ioConfig.append && tuningConfig.partitioning.type !== 'dynamic') {
        throw invalidInput('', 'appendToExisting needs dynamic partitions; remove forceGuaranteedRollup');
      }
      if (ioConfig.dropsExisting && dataSchema.intervals.length === 0) {
        throw invalidInput('', 'dropExisting needs the intervals to replace; list them in the granularitySpec');
      }
      const { subTasks, ...tuning } = tuningConfig;
      const isSplittable = type === 'index_parallel' && ioConfig.source.type !== 'inline';
      if (tuning.partitioning.type === 'range' && !isSplittable) {
        warnWhileParsing('range-partitions', 'The task has range partitions; read files in an index_parallel task.');
      }
      const discovery = discoveryIn(ioConfig.source, dataSchema.discovery);
      return { type, usesSubTasks: isSplittable && subTasks > 1, ...dataSchema, discovery, ...ioConfig, ...tuning };
    }),
  );
}

const hadoopSpec = v.pipe(
  object({
    dataSchema: hadoopDataSchema,
    ioConfig: object({
      inputSpec: hadoopInputSpecSchema,
      metadataUpdateSpec: v.nullish(v.unknown()),
      segmentOutputPath: v.nullish(text),
    }),
    tuningConfig: v.nullish(hadoopTuningSchema, {}),
  }),
  v.transform(({ dataSchema, ioConfig, tuningConfig }): IngestSpec => {
    const { inputSpec: source, metadataUpdateSpec, segmentOutputPath } = ioConfig;
    const { workingPath, ...tuning } = tuningConfig;
    for (const [name, value] of Object.entries({ metadataUpdateSpec, segmentOutputPath, workingPath })) {
      if (value) warnWhileParsing('standalone-indexer-field', `The field "${name}" is ignored; remove it.`);
    }
    return { type: 'index_hadoop', ...dataSchema, source, append: false, ...tuning };
  }),
);

function taskOf<Spec extends v.GenericSchema>(spec: Spec) {
  return object({ id: v.nullish(idSchema), spec });
}

export function isSupervisorSpec(input: unknown): boolean {
  return isJsonObject(input) && (input.type === 'kafka' || input.type === 'kinesis');
}

export const taskSchema = byType(
  { noun: 'task type', unsupported: ['query_controller', 'index_kafka', 'index_kinesis', 'noop'] },
  {
    index: taskOf(nativeSpec('index')),
    index_parallel: taskOf(nativeSpec('index_parallel')),
    index_hadoop: taskOf(hadoopSpec),
    compact: compactTaskSchema,
    kill: killTaskSchema,
  },
);
