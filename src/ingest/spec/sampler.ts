/** A request to the sampler: most of a native task, and how much of its input to read. */
import * as v from 'valibot';
import { notSupported } from '../../base/errors.js';
import { byType, integer, object } from '../../base/schema.js';
import { nativeDataSchema } from './data-schema.js';
import { inputFormatSchema } from './format.js';
import { discoveryIn, inputSourceSchema, leavesOf } from './input.js';
import type { EncodedSource, IngestSpec, Source } from './spec.js';

const MOST_ROWS = 5000;

const samplerConfigSchema = object({
  numRows: v.nullish(v.pipe(integer(0), v.maxValue(MOST_ROWS, `the sampler reads at most ${MOST_ROWS} rows`)), 200),
  timeoutMs: v.nullish(integer(), 10_000),
  maxClientResponseBytes: v.nullish(integer(), 0),
});

export type SamplerConfig = v.InferOutput<typeof samplerConfigSchema>;

function encodedLeavesOf(source: Source): EncodedSource[] {
  return leavesOf(source).map((leaf) => {
    if (leaf.type === 'druid') throw notSupported('Sampling a datasource');
    return leaf;
  });
}

const requestSchema = v.pipe(
  object({
    spec: object({
      ioConfig: object({
        inputSource: v.pipe(inputSourceSchema, v.transform(encodedLeavesOf)),
        inputFormat: inputFormatSchema,
      }),
      dataSchema: v.nullish(nativeDataSchema, { dataSource: 'sampler', timestampSpec: {} }),
    }),
    samplerConfig: v.nullish(samplerConfigSchema, {}),
  }),
  v.transform(({ spec: { ioConfig, dataSchema }, samplerConfig: config }) => {
    const { inputSource: sources, inputFormat: format } = ioConfig;
    const source: Source = { type: 'combining', delegates: sources };
    const spec: IngestSpec = {
      ...dataSchema,
      type: 'index',
      source,
      discovery: discoveryIn(source, dataSchema.discovery),
      format,
      // As in Druid, a sample shows the rows outside the intervals too.
      intervals: [],
      partitioning: { type: 'dynamic', maxRows: MOST_ROWS },
      append: false,
    };
    return { spec, sources, config };
  }),
);

export const samplerSchema = byType(
  { noun: 'sampler type', unsupported: ['kafka', 'kinesis'] },
  { index: requestSchema, index_parallel: requestSchema },
);
