/** A lane is one input, or a range of the lines of one, and is read by one thread. */
import type { Limits } from '../../base/limits.js';
import { defineMaker } from '../../base/portable.js';
import type { LaneTask } from '../../engine/pool.js';
import type { FieldSelection } from '../fields.js';
import { decodeRows } from '../format/decode.js';
import { withSystemFields } from '../source/system-fields.js';
import type { Input } from '../source.js';
import type { Format } from '../spec/spec.js';
import { chunksOf, type LineRange } from './bytes.js';
import { type CollectedRows, type LineProblem, RowCollector } from './row-collector.js';
import { UnreadableInput } from './text.js';

export interface Lane {
  readonly input: Input;
  readonly format: Format;
  readonly range?: LineRange;
}

export interface Reading {
  readonly lanes: readonly Lane[];
  readonly selection: FieldSelection;
  readonly limits: Limits;
  /** In shared memory, where each lane keeps its counts up to date. */
  readonly progress: { readonly bytes: Float64Array; readonly rows: Float64Array };
}

export type LaneResult =
  | { readonly outcome: 'read'; readonly rows: CollectedRows }
  | { readonly outcome: 'unreadable'; readonly problem: LineProblem }
  /** The range ends inside a quoted cell, so the ranges after it do not start at a row. */
  | { readonly outcome: 'cut' };

export const laneReader = defineMaker(
  'laneReader',
  (reading: Reading): LaneTask<LaneResult> =>
    async (index, checkpoint) => {
      const rows = new RowCollector(reading.selection);
      try {
        const isWhole = await readLane(reading, index, rows, checkpoint);
        if (!isWhole) return { outcome: 'cut' };
        return {
          outcome: 'read',
          rows: withSystemFields(rows.finish(), reading.lanes[index].input, reading.selection),
        };
      } catch (error) {
        if (!(error instanceof UnreadableInput)) throw error;
        return { outcome: 'unreadable', problem: { line: rows.line + error.linesAhead, reason: error.message } };
      }
    },
);

async function readLane(reading: Reading, index: number, rows: RowCollector, checkpoint: () => Promise<void>) {
  const { lanes, selection, limits, progress } = reading;
  const { input, format, range } = lanes[index];
  async function* bytes() {
    const onRead = (count: number) => {
      progress.bytes[index] = count;
      progress.rows[index] = rows.rowsRead;
    };
    for await (const chunk of chunksOf(input, range, onRead)) {
      yield chunk;
      await checkpoint();
    }
  }

  return decodeRows(bytes(), rows, { format, range, selection, limits, checkpoint });
}
