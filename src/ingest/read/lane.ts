/** A lane is one input, or a range of the lines of one, and is read by one thread. */
import { isMainThread } from 'node:worker_threads';
import type { Limits } from '../../base/limits.js';
import { defineMaker } from '../../base/portable.js';
import type { Checkpoint, LaneTask } from '../../engine/pool.js';
import type { FieldSelection } from '../fields.js';
import { decodeRows } from '../format/decode.js';
import { withSystemFields } from '../source/system-fields.js';
import type { Input } from '../source.js';
import type { Format } from '../spec/spec.js';
import type { LineRange } from './bytes.js';
import { type CollectedRows, type LineProblem, RowCollector, trimmed } from './row-collector.js';
import { UnreadableInput } from './text.js';

export interface Lane {
  readonly input: Input;
  readonly format: Format;
  readonly range?: LineRange;
}

/** Lanes that are read at the same time. */
export interface Wave {
  readonly lanes: readonly Lane[];
  readonly selection: FieldSelection;
  readonly limits: Limits;
  /** For each lane's inflated text. */
  readonly mostBufferBytes: number;
  /** In shared memory, where each lane keeps its counts up to date. */
  readonly progress: { readonly bytes: Float64Array; readonly rows: Float64Array };
  /** In shared memory: how many more KiB the rows of all the lanes may take. */
  readonly room: Int32Array;
}

export type LaneResult =
  | { readonly outcome: 'read'; readonly rows: CollectedRows }
  | { readonly outcome: 'unreadable'; readonly problem: LineProblem }
  /** The range ends inside a quoted cell, so the ranges after it do not start at a row. */
  | { readonly outcome: 'cut' }
  | { readonly outcome: 'outOfRoom' };

export const KIB = 2 ** 10;

class OutOfRoom extends Error {}

/** Reads a lane beside others, and gives up when they have no more room. */
export const laneReader = defineMaker(
  'laneReader',
  (wave: Wave): LaneTask<LaneResult> =>
    (index, checkpoint) => {
      let claimed = 0;
      return readLane(wave, index, async (rows) => {
        const held = Math.ceil(rows.bytesHeld / KIB);
        const wanted = held - claimed;
        claimed = held;
        if (Atomics.sub(wave.room, 0, wanted) < wanted) throw new OutOfRoom();
        await checkpoint();
      });
    },
);

/** Reads a lane of any size. Whenever its rows take `mostBytes` they go to `handOver`, and the result has the rest. */
export function streamLane(
  wave: Wave,
  mostBytes: number,
  handOver: (rows: CollectedRows) => Promise<void>,
  checkpoint: Checkpoint,
): Promise<LaneResult> {
  return readLane(wave, 0, async (rows) => {
    if (rows.bytesHeld >= mostBytes) await handOver(takeRows(rows, wave, 0));
    await checkpoint();
  });
}

/** `pause` is awaited now and then, between two rows. */
async function readLane(wave: Wave, index: number, pause: (rows: RowCollector) => Promise<void>): Promise<LaneResult> {
  const { lanes, selection, limits, mostBufferBytes, progress } = wave;
  const { input, format, range } = lanes[index];
  const rows = new RowCollector(selection);
  // A format takes any error for damage to its file.
  let interruption: unknown;
  const checkpoint = () =>
    pause(rows).catch((error) => {
      interruption = error;
      throw error;
    });
  const onRead = (count: number) => {
    progress.bytes[index] = count;
    progress.rows[index] = rows.rowsRead;
  };
  try {
    const decoding = { input, format, range, selection, limits, mostBufferBytes, checkpoint, onRead };
    const isWhole = await decodeRows(rows, decoding);
    progress.rows[index] = rows.rowsRead;
    if (!isWhole) return { outcome: 'cut' };
    const taken = takeRows(rows, wave, index);
    return { outcome: 'read', rows: isMainThread ? taken : trimmed(taken) };
  } catch (error) {
    if (interruption instanceof OutOfRoom) return { outcome: 'outOfRoom' };
    if (interruption || !(error instanceof UnreadableInput)) throw interruption ?? error;
    return { outcome: 'unreadable', problem: { line: rows.line + error.linesAhead, reason: error.message } };
  }
}

function takeRows(rows: RowCollector, { lanes, selection }: Wave, index: number): CollectedRows {
  return withSystemFields(rows.take(), lanes[index].input, selection);
}
