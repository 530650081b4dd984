/** How wide each column of the grid must be, measured in the font that the page really has. */
import { type Json, textOfJson } from '../../src/base/json.js';
import { kindOfType } from '../ui/column-kind.js';
import type { Table } from './table.js';

/** In pixels, as `grid.css` has them. */
const FONT_SIZE = 12.5;
const CELL_PADDING = 25;
/** The type's icon and the arrow of the order. */
const HEADER_ICONS = 38;
const WIDEST_COLUMN = 380;
const FIGURE_SLACK = 1.04;
const ROWS_MEASURED = 200;
/** More than fits in the widest column. */
const LONGEST_CELL_TEXT = 200;

const ruler = new OffscreenCanvas(0, 0).getContext('2d') as OffscreenCanvasRenderingContext2D;

/** A value on one line. */
export function cellText(value: Json): string {
  return textOfJson(value)
    .slice(0, LONGEST_CELL_TEXT)
    .replace(/\r\n?|\n/g, '↵')
    .replaceAll('\t', '→');
}

/** The first is that of the rows' numbers. Text may be cut short, and a number never is. */
export function columnWidths({ columns, rows }: Table): number[] {
  const step = Math.ceil(rows.length / ROWS_MEASURED);
  const sample = rows.filter((_, index) => index % step === 0);
  const widths = columns.map(({ name, type }, index) => {
    const cells = kindOfType(type) === 'number' ? [longestNumber(rows, index)] : sample.map((row) => row[index]);
    const cellWidths = cells.map((value) => widthOf(cellText(value)));
    return Math.min(Math.max(widthOf(name, 'bold') + HEADER_ICONS, ...cellWidths), WIDEST_COLUMN);
  });
  return [widthOf(String(rows.length)), ...widths];
}

/** A sign or a point is narrower than a digit, so as many digits leave room for any of the numbers. */
function longestNumber(rows: Table['rows'], column: number): string {
  return '0'.repeat(rows.reduce((longest, row) => Math.max(longest, textOfJson(row[column]).length), 0));
}

/** The grid's figures all have one width, which a canvas cannot be asked for. It is within a hair of a zero's. */
function widthOf(text: string, weight = 'normal'): number {
  ruler.font = `${weight} ${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  return Math.ceil(ruler.measureText(text.replace(/[\d-]/g, '0')).width * FIGURE_SLACK) + CELL_PADDING;
}
