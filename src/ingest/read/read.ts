/**
 * Reads the inputs of a load in order, on as many threads as help. Each wave of lanes is sized to fill about one batch,
 * going by the wave before. An input that is too large for a wave and cannot be split is streamed on this thread.
 */
import { sumOf } from '../../base/collections.js';
import { invalidInput } from '../../base/errors.js';
import { portable } from '../../base/portable.js';
import { checkpoint } from '../../engine/checkpoint.js';
import type { Execution } from '../../engine/execution.js';
import { runLanes, startWorkersFor } from '../../engine/pool.js';
import type { Batch, Batcher } from '../batches.js';
import { type FieldSelection, selectFields } from '../fields.js';
import { needsJqLibrary } from '../flatten/jq.js';
import type { IngestProgress } from '../report.js';
import type { Input } from '../source.js';
import type { IngestSpec } from '../spec/spec.js';
import { Findings } from './findings.js';
import { joinLanes } from './join.js';
import { KIB, type Lane, type LaneResult, laneReader, streamLane, type Wave } from './lane.js';
import type { CollectedRows } from './row-collector.js';
import { nextWave, storedBytesOf, textBytesOf } from './split.js';

interface PlacedRows {
  readonly file: string;
  /** How many lines of the file come before the lane. */
  readonly linesBefore: number;
  readonly rows: CollectedRows;
}

export type OnProgress = (progress: IngestProgress) => void;

const PROGRESS_EVERY_MILLIS = 100;
/** Guesses at the bytes of text that make one byte of rows in memory. JSON repeats every name. */
const TEXT_PER_BYTE_HELD = { json: 5, other: 2 };
/** A wave that takes more batches than this is dropped, and read again as smaller ones. */
const MOST_BATCHES_IN_WAVE = 2;

export function readInputs(inputs: readonly Input[], spec: IngestSpec, batcher: Batcher, onProgress?: OnProgress) {
  return new InputReader(inputs, spec, batcher, onProgress).read();
}

class InputReader {
  private readonly selection: FieldSelection;
  private readonly findings: Findings;
  private readonly execution: Execution;
  /** What the finished waves have read. */
  private readonly done = { bytesRead: 0, rowsRead: 0 };
  private readonly totalBytes: number;
  /** The lines of the current file that earlier lanes had. */
  private linesBefore = 0;

  constructor(
    private readonly inputs: readonly Input[],
    private readonly spec: IngestSpec,
    private readonly batcher: Batcher,
    private readonly onProgress?: OnProgress,
  ) {
    const { execution } = batcher;
    this.selection = selectFields(spec);
    this.findings = new Findings(spec, execution.warn);
    this.execution = needsJqLibrary(spec.format) ? { ...execution, threads: 1 } : execution;
    this.totalBytes = sumOf(inputs, ({ size }) => size);
  }

  async read(): Promise<void> {
    const { format } = this.spec;
    const { batchBytes } = this.batcher;
    let unread: readonly Lane[] = this.inputs.map((input) => ({ input, format }));
    let waveBytes = batchBytes * TEXT_PER_BYTE_HELD[format.type === 'json' ? 'json' : 'other'];
    let lanesPerWave = this.execution.threads;
    while (unread.length > 0) {
      const { lanes, later } = await nextWave(unread, waveBytes, lanesPerWave, this.selection);
      const textBytes = sumOf(lanes, textBytesOf);
      const { results, rowsRead } = await this.readWave(lanes);
      if (results.some(({ outcome }) => outcome === 'outOfRoom')) waveBytes = textBytes / (2 * MOST_BATCHES_IN_WAVE);
      else if (lanesPerWave > 1 && results.some(({ outcome }) => outcome === 'cut')) lanesPerWave = 1;
      else {
        const bytesHeld = await this.accept(lanes, results);
        this.done.rowsRead += rowsRead;
        // A small wave says little about the next, and a streamed lane has handed most of its rows over.
        if (lanes.length > 1 && bytesHeld > batchBytes / 8) waveBytes = (textBytes * batchBytes) / bytesHeld;
        unread = later;
      }
    }
    this.findings.warnOfNearMisses(this.selection);
    this.onProgress?.({ ...this.done, totalBytes: this.totalBytes });
  }

  private async readWave(lanes: readonly Lane[]) {
    const { execution, selection, onProgress, totalBytes, done } = this;
    const { scope, limits } = execution;
    const progress = { bytes: scope.zeros(Float64Array, lanes.length), rows: scope.zeros(Float64Array, lanes.length) };
    const { batchBytes } = this.batcher;
    const room = scope.copy(Int32Array.of((batchBytes * MOST_BATCHES_IN_WAVE) / KIB));
    const wave: Wave = { lanes, selection, limits, mostBufferBytes: Math.floor(batchBytes / 2), progress, room };
    const report = () => {
      const bytesRead = done.bytesRead + totalOf(progress.bytes);
      onProgress?.({ bytesRead, totalBytes, rowsRead: done.rowsRead + totalOf(progress.rows) });
    };
    startWorkersFor(lanes.length, execution);
    const timer = onProgress && setInterval(report, PROGRESS_EVERY_MILLIS);
    try {
      const results =
        lanes.length === 1
          ? [await this.stream(wave)]
          : await runLanes(portable(laneReader, wave), lanes.length, execution);
      return { results, rowsRead: totalOf(progress.rows) };
    } finally {
      clearInterval(timer);
    }
  }

  private stream(wave: Wave): Promise<LaneResult> {
    const [{ input, range }] = wave.lanes;
    const linesBefore = range?.after === undefined ? 0 : this.linesBefore;
    const handOver = (rows: CollectedRows) => this.deliver([{ file: input.name, linesBefore, rows }], 0);
    return streamLane(wave, this.batcher.batchBytes, handOver, () => checkpoint(this.execution));
  }

  /** Gives how much memory the rows take. */
  private async accept(lanes: readonly Lane[], results: LaneResult[]): Promise<number> {
    // The results are moved, so that nothing holds them once they are in shared memory.
    const placed = results.splice(0).map((result, index) => this.place(lanes[index], result));
    const bytesHeld = sumOf(placed, ({ rows }) => rows.bytes);
    const bytesRead = sumOf(lanes, storedBytesOf);
    this.done.bytesRead += bytesRead;
    await this.deliver(placed, bytesRead);
    return bytesHeld;
  }

  private place({ input, range }: Lane, result: LaneResult): PlacedRows {
    const linesBefore = range?.after === undefined ? 0 : this.linesBefore;
    if (result.outcome === 'unreadable') {
      throw invalidInput(`${input.name}, line ${linesBefore + result.problem.line}`, result.problem.reason);
    }
    if (result.outcome !== 'read') throw new Error(`A lane that was not split ended as ${result.outcome}`);
    this.linesBefore = linesBefore + result.rows.lineCount;
    this.findings.note(input.name, result.rows);
    return { file: input.name, linesBefore, rows: result.rows };
  }

  private deliver(placed: readonly PlacedRows[], bytesRead: number): Promise<void> {
    const collected = placed.map(({ rows }) => rows);
    const toBatch = async (execution: Execution): Promise<Batch> => ({
      table: await joinLanes(collected, execution),
      bytesRead,
      unparseable: sumOf(collected, ({ unparseable }) => unparseable),
      firstUnparseable: placed.flatMap(({ file, linesBefore, rows }) =>
        rows.firstUnparseable.map(({ line, reason }) => ({ file, line: linesBefore + line, reason, kept: false })),
      ),
      locate: locator(placed),
    });
    const bytesHeld = sumOf(collected, ({ bytes }) => bytes);
    return this.batcher.add(bytesHeld, toBatch);
  }
}

function totalOf(counts: Float64Array): number {
  return counts.reduce((sum, count) => sum + count, 0);
}

/** It keeps only the line numbers, so that the rest of what the lanes returned can be freed. */
function locator(lanes: readonly PlacedRows[]): Batch['locate'] {
  const places = lanes.map(({ file, linesBefore, rows }) => ({ file, linesBefore, lines: rows.lines }));
  return (row) => {
    let rest = row;
    let index = 0;
    while (rest >= places[index].lines.length) rest -= places[index++].lines.length;
    const { file, linesBefore, lines } = places[index];
    return { file, line: linesBefore + lines[rest] };
  };
}
