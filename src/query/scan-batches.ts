/** The batches in which a scan answers. Each row shows the columns of the segment that it came from. */
import { type Table, vectorNamed } from '../segment/table.js';
import { segmentId } from '../store/catalog.js';
import type { ShownColumn } from './scan-columns.js';
import {
  columnShape,
  constantShape,
  type Field,
  joinedRows,
  listShape,
  nestedRows,
  objectShape,
  type Rows,
  type Shape,
} from './shape.js';
import type { Piece } from './source.js';

/** Consecutive rows of the result that come from one piece. */
export interface Run extends Rows {
  readonly segmentId: string | null;
  /** A column that does not exist has no type. */
  readonly signature: readonly { readonly name: string; readonly type?: string }[];
}

/** Every row of `table`. */
export function runOf(table: Table, { segment }: Piece, columns: readonly ShownColumn[], isCompacted: boolean): Run {
  const fields = columns.map(({ name, values }): Field => [name, columnShape(vectorNamed(table, values.name))]);
  return {
    shape: isCompacted ? listShape(fields.map(([, field]) => field)) : objectShape(fields),
    from: 0,
    to: table.rowCount,
    segmentId: segment ? segmentId(segment) : null,
    signature: columns.map(({ name, typed }) => ({ name, type: typed && vectorNamed(table, typed.name).type })),
  };
}

function batchShape({ segmentId, signature }: Run, events: Shape): Shape {
  return objectShape([
    ['segmentId', constantShape(segmentId)],
    ['columns', constantShape(signature.map(({ name }) => name))],
    ['events', events],
    ['rowSignature', constantShape(signature)],
  ]);
}

/** One batch of the rows of `runs`, described by `head`. */
export function oneBatch(head: Run, runs: readonly Run[]): Rows {
  return { shape: batchShape(head, joinedRows(runs)), from: 0, to: 1 };
}

/** A batch for each row, which is how Druid answers an ordered scan that has no limit. */
export function batchPerRow(run: Run): Rows {
  const events = nestedRows((row) => ({ shape: run.shape, from: row, to: row + 1 }));
  return { shape: batchShape(run, events), from: run.from, to: run.to };
}

/** Batches of `size` rows. Druid cuts them first and skips `offset` rows afterwards, so the first may be short. */
export function* evenBatches(runs: readonly Run[], size: number, offset: number): Generator<Rows> {
  let head: Run | undefined;
  let kept: Run[] = [];
  let position = 0;
  for (const run of runs) {
    for (let from = run.from; from < run.to;) {
      const to = Math.min(run.to, from + size - (position % size));
      const firstKept = from + Math.max(0, offset - position);
      head ??= { ...run, segmentId: null };
      if (firstKept < to) kept.push({ ...run, from: firstKept, to });
      position += to - from;
      from = to;
      if (position % size > 0) continue;
      if (kept.length > 0) yield oneBatch(head, kept);
      head = undefined;
      kept = [];
    }
  }
  if (head && kept.length > 0) yield oneBatch(head, kept);
}
