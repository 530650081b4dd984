/** Reads all the inputs of a load, on as many threads as help, into one raw table. */
import { sumOf } from '../../base/collections.js';
import { invalidInput, nearestName } from '../../base/errors.js';
import { portable } from '../../base/portable.js';
import { TIME_COLUMN } from '../../base/types.js';
import type { Execution } from '../../engine/execution.js';
import { runLanes } from '../../engine/pool.js';
import { type FieldSelection, selectFields } from '../fields.js';
import { needsJqLibrary } from '../flatten/jq.js';
import type { RawTable } from '../raw.js';
import type { BadRow, IngestProgress } from '../report.js';
import type { Input } from '../source.js';
import type { IngestSpec } from '../spec/spec.js';
import { joinLanes } from './join.js';
import { type Lane, type LaneResult, laneReader } from './lane.js';
import type { CollectedRows, Finding } from './row-collector.js';
import { splitInput } from './split.js';

export interface ReadResult {
  readonly table: RawTable;
  readonly unparseable: number;
  readonly firstUnparseable: readonly BadRow[];
  /** Where a row of `table` came from. */
  locate(row: number): Pick<BadRow, 'file' | 'line'>;
}

interface ReadLane {
  readonly file: string;
  /** How many lines of the file come before the lane. */
  readonly linesBefore: number;
  readonly rows: CollectedRows;
}

export type OnProgress = (progress: IngestProgress) => void;

const PROGRESS_EVERY_MILLIS = 100;

const FINDINGS: Record<Finding, string> = {
  'byte-order-mark': 'starts with a byte order mark; save it without one',
  'json-array-file': 'is a JSON array; write one object on each line',
  'indented-json': 'has objects that span lines; write one object on each line',
  'quoted-line-break': 'has a line break inside quotes; remove it, or use JSON',
};

export async function readInputs(
  inputs: readonly Input[],
  spec: IngestSpec,
  execution: Execution,
  onProgress?: OnProgress,
): Promise<ReadResult> {
  const selection = selectFields(spec);
  const totalBytes = sumOf(inputs, ({ size }) => size);
  const readers = needsJqLibrary(spec.format) ? { ...execution, threads: 1 } : execution;
  const threadsFor = (input: Input) => Math.round((readers.threads * input.size) / totalBytes);
  const split = await Promise.all(inputs.map((input) => splitInput(input, spec.format, selection, threadsFor(input))));
  const read = (lanes: readonly Lane[]) => readLanes(lanes, selection, readers, totalBytes, onProgress);

  let lanes = split.flat();
  let results = await read(lanes);
  if (results.some(({ outcome }) => outcome === 'cut')) {
    lanes = inputs.map((input) => ({ input, format: spec.format }));
    results = await read(lanes);
  }
  const finished = placeLanes(lanes, results);
  warnOfFindings(finished, spec, execution);
  const collected = finished.map(({ rows }) => rows);
  warnOfNearMisses(collected, selection, spec, execution);
  onProgress?.({ bytesRead: totalBytes, totalBytes, rowsRead: sumOf(collected, rowsReadBy) });
  return {
    table: await joinLanes(collected, execution),
    unparseable: sumOf(collected, ({ unparseable }) => unparseable),
    firstUnparseable: finished.flatMap(({ file, linesBefore, rows }) =>
      rows.firstUnparseable.map(({ line, reason }) => ({ file, line: linesBefore + line, reason, kept: false })),
    ),
    locate: locator(finished),
  };
}

function rowsReadBy({ times, unparseable }: CollectedRows): number {
  return times.length + unparseable;
}

async function readLanes(
  lanes: readonly Lane[],
  selection: FieldSelection,
  execution: Execution,
  totalBytes: number,
  onProgress?: OnProgress,
): Promise<LaneResult[]> {
  const { scope, limits } = execution;
  const progress = { bytes: scope.zeros(Float64Array, lanes.length), rows: scope.zeros(Float64Array, lanes.length) };
  const total = (counts: Float64Array) => counts.reduce((sum, count) => sum + count, 0);
  const report = () => onProgress?.({ bytesRead: total(progress.bytes), totalBytes, rowsRead: total(progress.rows) });
  const timer = onProgress && setInterval(report, PROGRESS_EVERY_MILLIS);
  try {
    return await runLanes(portable(laneReader, { lanes, selection, limits, progress }), lanes.length, execution);
  } finally {
    clearInterval(timer);
  }
}

function placeLanes(lanes: readonly Lane[], results: readonly LaneResult[]): ReadLane[] {
  const placed: ReadLane[] = [];
  let linesBefore = 0;
  results.forEach((result, index) => {
    const { input, range } = lanes[index];
    if (range?.after === undefined) linesBefore = 0;
    if (result.outcome === 'unreadable') {
      throw invalidInput(`${input.name}, line ${linesBefore + result.problem.line}`, result.problem.reason);
    }
    if (result.outcome === 'cut') throw new Error('A whole file was cut');
    placed.push({ file: input.name, linesBefore, rows: result.rows });
    linesBefore += result.rows.lineCount;
  });
  return placed;
}

function warnOfFindings(lanes: readonly ReadLane[], { maxBadRows }: IngestSpec, { warn }: Execution): void {
  for (const { file, rows } of lanes) {
    for (const finding of rows.findings) warn(finding, `The input (${file}) ${FINDINGS[finding]}.`);
    // Without a limit on bad rows, Druid skips blank lines too.
    if (rows.blankLines > 0 && Number.isFinite(maxBadRows)) {
      warn('blank-line', `The input (${file}) has blank lines; remove them.`);
    }
  }
}

/** A column that the input lacks is null in every row, which is a mistake if an unused field has nearly its name. */
function warnOfNearMisses(
  lanes: readonly CollectedRows[],
  { named }: FieldSelection,
  { transforms }: IngestSpec,
  { warn }: Execution,
): void {
  const unused = [...new Set(lanes.flatMap(({ unusedFields }) => unusedFields))];
  const made = [TIME_COLUMN, ...transforms.map(({ name }) => name)];
  for (const name of named.keys()) {
    if (made.includes(name) || lanes.some(({ fields }) => fields.has(name))) continue;
    const meant = nearestName(name, unused);
    if (meant !== undefined) warn('absent-field', `The input has no field "${name}"; did you mean "${meant}"?`);
  }
}

/** It keeps only the line numbers, so that the rest of what the lanes returned can be freed. */
function locator(lanes: readonly ReadLane[]): ReadResult['locate'] {
  const places = lanes.map(({ file, linesBefore, rows }) => ({ file, linesBefore, lines: rows.lines }));
  return (row) => {
    let rest = row;
    let index = 0;
    while (rest >= places[index].lines.length) rest -= places[index++].lines.length;
    const { file, linesBefore, lines } = places[index];
    return { file, line: linesBefore + lines[rest] };
  };
}
