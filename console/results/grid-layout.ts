/** The geometry of the grid, which draws only the rows that are in view. */
import { sumOf } from '../../src/base/collections.js';
import type { Table } from './table.js';

export interface CellPlace {
  readonly row: number;
  readonly column: number;
}

/** In pixels, as `grid.css` has it. */
export const ROW_HEIGHT = 28;
const ROWS_OUT_OF_VIEW = 12;

export function rowsInView(scrollTop: number, height: number, rowCount: number): { from: number; to: number } {
  const to = Math.min(rowCount, Math.ceil((scrollTop + height) / ROW_HEIGHT) + ROWS_OUT_OF_VIEW);
  return { from: Math.min(to, Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - ROWS_OUT_OF_VIEW)), to };
}

/** Gives nothing for a key that is not one of movement. The first such key chooses the first cell. */
export function placeAfterKey(key: string, place: CellPlace | undefined, table: Table, height: number) {
  const page = Math.max(1, Math.floor(height / ROW_HEIGHT) - 2);
  const steps = new Map([
    ['ArrowUp', [-1, 0]],
    ['ArrowDown', [1, 0]],
    ['ArrowLeft', [0, -1]],
    ['ArrowRight', [0, 1]],
    ['PageUp', [-page, 0]],
    ['PageDown', [page, 0]],
    ['Home', [-Infinity, 0]],
    ['End', [Infinity, 0]],
  ]).get(key);
  if (!steps || table.rows.length === 0) return undefined;
  if (!place && key.startsWith('Arrow')) return { row: 0, column: 0 };
  const within = (index: number, count: number) => Math.max(0, Math.min(index, count - 1));
  return {
    row: within((place?.row ?? 0) + steps[0], table.rows.length),
    column: within((place?.column ?? 0) + steps[1], table.columns.length),
  };
}

/** Scrolls as little as it takes. The header and the rows' numbers stay put, and cover part of the view. */
export function scrollToCell(scroller: HTMLElement, { row, column }: CellPlace, widths: readonly number[]): void {
  const top = row * ROW_HEIGHT;
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + 2 * ROW_HEIGHT - scroller.clientHeight));
  const left = sumOf(widths.slice(1, column + 1), Number);
  const right = widths[0] + left + widths[column + 1];
  scroller.scrollLeft = Math.min(left, Math.max(scroller.scrollLeft, right - scroller.clientWidth));
}
