/** Druid's batch tasks, each normalized to an `IngestSpec`. */
import * as v from 'valibot';
import { invalidInput, notSupported } from '../../base/errors.js';
import { byType, converted, flag, object, text, warnWhileParsing } from '../../base/schema.js';
import { hadoopDataSchema, idSchema, nativeDataSchema } from './data-schema.js';
import { hadoopInputSpecSchema, inputFormatSchema, inputSourceSchema } from './input.js';
import type { IngestSpec } from './spec.js';
import { hadoopTuningSchema, nativeTuningSchema } from './tuning.js';

const nativeIoConfig = v.pipe(
  object({
    firehose: v.nullish(v.never('Druid has removed firehoses; use an inputSource and an inputFormat')),
    inputSource: inputSourceSchema,
    inputFormat: inputFormatSchema,
    appendToExisting: v.nullish(flag, false),
    dropExisting: v.nullish(flag, false),
  }),
  v.check((io) => !(io.appendToExisting && io.dropExisting), 'appendToExisting and dropExisting cannot both be true'),
  v.transform((io) => {
    if (io.dropExisting) throw notSupported('The option "dropExisting"');
    return { source: io.inputSource, format: io.inputFormat, append: io.appendToExisting };
  }),
);

function nativeSpec(type: 'index' | 'index_parallel') {
  return v.pipe(
    object({ dataSchema: nativeDataSchema, ioConfig: nativeIoConfig, tuningConfig: v.nullish(nativeTuningSchema, {}) }),
    converted(({ dataSchema, ioConfig, tuningConfig }): IngestSpec => {
      if (ioConfig.append && tuningConfig.partitioning.type !== 'dynamic') {
        throw invalidInput('', 'appendToExisting needs dynamic partitions; remove forceGuaranteedRollup');
      }
      const { subTasks, ...tuning } = tuningConfig;
      const usesSubTasks = type === 'index_parallel' && subTasks > 1 && ioConfig.source.type !== 'inline';
      return { type, usesSubTasks, ...dataSchema, ...ioConfig, ...tuning };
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

export const taskSchema = byType(
  { noun: 'task type', unsupported: ['compact', 'kill', 'query_controller', 'index_kafka', 'index_kinesis', 'noop'] },
  {
    index: taskOf(nativeSpec('index')),
    index_parallel: taskOf(nativeSpec('index_parallel')),
    index_hadoop: taskOf(hadoopSpec),
  },
);
