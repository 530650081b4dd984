/** A Kafka supervisor's spec: which topics it reads, and the load that it makes of their messages. */
import * as v from 'valibot';
import { invalidInput, notSupported } from '../../base/errors.js';
import { isJsonObject } from '../../base/json.js';
import { byType, converted, flag, integer, json, mapOf, object, show, text } from '../../base/schema.js';
import { compileRegex } from '../../expression/regex.js';
import { instantSchema, periodSchema } from '../../time/schema.js';
import { idSchema, nativeDataSchema } from './data-schema.js';
import { inputFormatSchema } from './format.js';
import type { Format } from './spec.js';
import { DEFAULT_ROWS_PER_SEGMENT, PARSE_EXCEPTION_FIELDS } from './tuning.js';

/** Kafka's own rule. */
export const topicSchema = v.pipe(
  text,
  v.regex(
    /^[\w.-]{1,249}$/,
    ({ input }) => `a topic has 1 to 249 letters, digits, ".", "_" or "-", unlike ${show(input)}`,
  ),
);

interface MessageFormat {
  readonly format: Format;
  /** The fields in which the `kafka` format gives a message's time and topic. */
  readonly envelope?: { readonly timeField: string; readonly topicField: string };
}

const valueFormat = v.pipe(
  inputFormatSchema,
  converted((format): MessageFormat => {
    const isWholeFile = format.type === 'parquet' || format.type === 'avro';
    const hasHeader = format.type === 'delimited' && (!format.columns || format.skipHeaderRows > 0);
    if (isWholeFile || hasHeader) throw notSupported('A message that is a whole file, or has a header row,');
    return { format };
  }),
);

const kafkaFormat = v.pipe(
  object({
    type: v.literal('kafka'),
    valueFormat,
    timestampColumnName: v.nullish(text, 'kafka.timestamp'),
    topicColumnName: v.nullish(text, 'kafka.topic'),
    // Events have no key and no headers, so these give no columns.
    keyFormat: v.nullish(json),
    keyColumnName: v.nullish(text),
    headerFormat: v.nullish(json),
    headerColumnPrefix: v.nullish(text),
  }),
  converted(({ valueFormat: { format }, timestampColumnName, topicColumnName }): MessageFormat => {
    if (format.type !== 'json') throw notSupported('The inputFormat "kafka" with a valueFormat other than "json"');
    return { format, envelope: { timeField: timestampColumnName, topicField: topicColumnName } };
  }),
);

const ioConfig = v.pipe(
  object({
    topic: v.nullish(topicSchema),
    topicPattern: v.nullish(text),
    inputFormat: v.lazy((input) => (isJsonObject(input) && input.type === 'kafka' ? kafkaFormat : valueFormat)),
    consumerProperties: mapOf(json),
    useEarliestOffset: v.nullish(flag, false),
    replicas: v.nullish(integer(1), 1),
    taskDuration: v.nullish(periodSchema, 'PT1H'),
    lateMessageRejectionStartDateTime: v.nullish(instantSchema),
    lateMessageRejectionPeriod: v.nullish(periodSchema),
    earlyMessageRejectionPeriod: v.nullish(periodSchema),
  }),
  converted(({ topic, topicPattern, consumerProperties, inputFormat, ...fields }) => {
    const source = topic ?? topicPattern;
    if (!source || (topic && topicPattern)) throw invalidInput('', 'give either a topic or a topicPattern');
    // No broker is contacted, but a spec that Druid refuses must not pass here.
    if (!consumerProperties.get('bootstrap.servers')) {
      throw invalidInput('', 'consumerProperties needs "bootstrap.servers"; any address will do here');
    }
    if (fields.lateMessageRejectionPeriod && typeof fields.lateMessageRejectionStartDateTime === 'number') {
      throw invalidInput('', 'give lateMessageRejectionPeriod or lateMessageRejectionStartDateTime, not both');
    }
    const pattern = topicPattern ? compileRegex(topicPattern, 'whole') : undefined;
    const reads = (name: string) => pattern?.test(name) ?? name === topic;
    return { ...fields, ...inputFormat, source, isPattern: pattern !== undefined, reads };
  }),
);

const SPEC_FIELDS = {
  dataSchema: nativeDataSchema,
  ioConfig,
  tuningConfig: v.nullish(
    object({
      type: v.nullish(text),
      maxRowsPerSegment: v.nullish(integer(1), DEFAULT_ROWS_PER_SEGMENT),
      ...PARSE_EXCEPTION_FIELDS,
    }),
    {},
  ),
};
const OWN_FIELDS = { id: v.nullish(idSchema), suspended: v.nullish(flag, false) };

const nestedForm = v.pipe(
  object({ ...OWN_FIELDS, spec: object(SPEC_FIELDS) }),
  v.transform(({ spec, ...fields }) => ({ ...fields, ...spec })),
);
/** Older specs have no `spec` around their three parts. */
const flatForm = object({ ...OWN_FIELDS, ...SPEC_FIELDS });

export const supervisorSchema = byType(
  { noun: 'supervisor type', unsupported: ['kinesis', 'rabbit', 'autocompact', 'scheduled_batch'] },
  { kafka: v.lazy((input) => (isJsonObject(input) && !input.spec && input.dataSchema ? flatForm : nestedForm)) },
);

export type SupervisorSpec = v.InferInput<typeof supervisorSchema>;
export type ParsedSupervisor = v.InferOutput<typeof supervisorSchema>;
