/** Stores a supervisor's unread messages, as a load that appends. It brings in ingestion, so it is imported on use. */
import { DruidError } from '../base/errors.js';
import { isJsonObject, type JsonObject, stringifyJson } from '../base/json.js';
import { TIME_COLUMN } from '../base/types.js';
import { and, call, column, type Expr, longLiteral } from '../expression/expr.js';
import { parseLine } from '../ingest/format/json-lines.js';
import { IngestError, type IngestReport } from '../ingest/report.js';
import type { IngestSpec, RowFilter } from '../ingest/spec/spec.js';
import type { ParsedSupervisor } from '../ingest/spec/supervisor.js';
import { maxBadRowsOf } from '../ingest/spec/tuning.js';
import { runTask, type TaskContext } from '../ingest/task.js';
import { addPeriod } from '../time/period.js';
import { UTC } from '../time/zone.js';
import type { Batch } from './topics.js';

type IoConfig = ParsedSupervisor['ioConfig'];

/** A line of the load's input, and the message that it is from. */
interface Line {
  readonly text: string;
  readonly topic: string;
  readonly offset: number;
}

export async function consume(
  supervisor: ParsedSupervisor,
  batches: readonly Batch[],
  context: TaskContext,
): Promise<IngestReport> {
  const { dataSchema, ioConfig, tuningConfig } = supervisor;
  const lines = batches.flatMap((batch) => linesOfBatch(batch, ioConfig));
  const spec: IngestSpec = {
    ...dataSchema,
    type: 'index',
    // A stream ignores them.
    intervals: [],
    filter: withRejection(dataSchema.filter, ioConfig, context.clock()),
    source: { type: 'inline', data: lines.map(({ text }) => text).join('\n') },
    format: ioConfig.format,
    partitioning: { type: 'dynamic', maxRows: tuningConfig.maxRowsPerSegment },
    append: true,
    maxBadRows: maxBadRowsOf(tuningConfig),
  };
  const task = { type: 'index_kafka', dataSource: spec.dataSource, spec };
  const report = await runTask(task, context).catch((error) => {
    throw error instanceof IngestError ? inTermsOfTopics(error, lines) : error;
  });
  return placedInTopics(report, lines);
}

function linesOfBatch({ topic, firstOffset, messages, time }: Batch, { format, envelope }: IoConfig): Line[] {
  const added = envelope ? { [envelope.timeField]: time, [envelope.topicField]: topic } : {};
  const textsOf = (message: string) =>
    format.type === 'json' ? jsonLinesOf(message, added, !format.features?.length) : nonBlankLines(message);
  return messages.flatMap((message, index) =>
    textsOf(message).map((text) => ({ text, topic, offset: firstOffset + index })),
  );
}

/** A message has one object, which may be indented, or an object on each line. Its own fields hide those `added`. */
function jsonLinesOf(message: string, added: JsonObject, isStrict: boolean): string[] {
  const value = parseLine(message);
  if (!(value instanceof DruidError) && isJsonObject(value)) return [stringifyJson({ ...added, ...value })];
  const lines = nonBlankLines(message);
  if (lines.length > 1) return lines.flatMap((line) => jsonLinesOf(line, added, isStrict));
  // As a string, a bad message is one bad row, and cannot pass for the start of an array or of an indented object.
  return isStrict ? lines.map((line) => JSON.stringify(line)) : lines;
}

function nonBlankLines(message: string): string[] {
  return message.split(/[\r\n]+/).filter((line) => line.trim() !== '');
}

/** Druid's periods count from the start of the task that reads a message. Here that is the present. */
function withRejection(filter: RowFilter | undefined, io: IoConfig, now: number): RowFilter | undefined {
  const { lateMessageRejectionPeriod: late, earlyMessageRejectionPeriod: early } = io;
  const earliest = late ? addPeriod(now, late, -1, UTC) : io.lateMessageRejectionStartDateTime;
  const latest = early && addPeriod(addPeriod(now, io.taskDuration, 1, UTC), early, 1, UTC);
  const bound = (operator: string, time: number | null | undefined): Expr[] =>
    typeof time === 'number' ? [call(operator, [column(TIME_COLUMN), longLiteral(time)])] : [];
  const bounds = [...bound('>=', earliest), ...bound('<=', latest)];
  if (bounds.length === 0) return filter;
  return {
    condition: and(filter ? [filter.condition, ...bounds] : bounds),
    namedFields: filter?.namedFields ?? new Set(),
  };
}

/** A bad row's `file` is its topic, and its `line` is its offset. */
function placedInTopics(report: IngestReport, lines: readonly Line[]): IngestReport {
  const badRows = report.badRows.map((row) => {
    const { topic, offset } = lines[row.line - 1];
    return { ...row, file: topic, line: offset };
  });
  return { ...report, badRows };
}

function inTermsOfTopics({ message, report }: IngestError, lines: readonly Line[]): IngestError {
  const place = (_: string, line: string) =>
    `offset ${lines[Number(line) - 1].offset} of ${lines[Number(line) - 1].topic}`;
  return new IngestError(message.replace(/inline data, line (\d+)/, place), placedInTopics(report, lines));
}
