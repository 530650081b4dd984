/** A result before it is rendered: typed columns, and the JSON structure to put each row of them in. */
import type { Vector } from '../segment/vector.js';

export type Shape =
  | { readonly kind: 'column'; readonly vector: Vector }
  /** Any `Json`, in which a `Map` stands for an object whose keys must keep their order. */
  | { readonly kind: 'json'; valueAt(row: number): unknown }
  | { readonly kind: 'object'; readonly fields: readonly Field[] }
  | { readonly kind: 'list'; readonly items: readonly Shape[] }
  /** A list of other rows. */
  | { readonly kind: 'rows'; rowsAt(row: number): readonly Rows[] };

export type Field = readonly [name: string, shape: Shape];

/** The rows from `from` up to `to`. Nested rows that share a `shape` object are compiled once. */
export interface Rows {
  readonly shape: Shape;
  readonly from: number;
  readonly to: number;
}

export const columnShape = (vector: Vector): Shape => ({ kind: 'column', vector });
export const constantShape = (value: unknown): Shape => ({ kind: 'json', valueAt: () => value });
export const objectShape = (fields: readonly Field[]): Shape => ({ kind: 'object', fields });
export const listShape = (items: readonly Shape[]): Shape => ({ kind: 'list', items });
export const nestedRows = (rowsAt: (row: number) => Rows): Shape => ({ kind: 'rows', rowsAt: (row) => [rowsAt(row)] });
export const joinedRows = (runs: readonly Rows[]): Shape => ({ kind: 'rows', rowsAt: () => runs });

export function allRows(shape: Shape, count: number): Rows {
  return { shape, from: 0, to: count };
}

/** For a small result that is built as JSON values. */
export function jsonRows(values: readonly unknown[]): Rows {
  return allRows({ kind: 'json', valueAt: (row) => values[row] }, values.length);
}
