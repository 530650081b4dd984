/** Goes through the rows of a flat column, with one page of it in memory. */
import { BLOCK_ROWS } from '../../read/column-builders.js';
import type { Chunk } from './chunk.js';
import { type Column, decodeValues, unpackBits } from './decode-values.js';
import type { Library } from './file.js';
import { BOOLEANS, NONE, type Values } from './values.js';

export class Cursor {
  /** Those of the current page, or of the dictionary if the page uses that. */
  values: Values = BOOLEANS;
  /** For each row of the current block, the place of its value among `values`. */
  readonly picks = new Int32Array(BLOCK_ROWS);
  private readonly dictionary: Values | undefined;
  private levels: Int32Array | undefined;
  private indexes: Int32Array | undefined;
  private nextPage = 0;
  /** These two count from the start of the row group. */
  private pageStart = 0;
  private pageEnd = 0;
  private nextValue = 0;

  constructor(
    readonly column: Column,
    private readonly chunk: Chunk,
    private readonly library: Library,
  ) {
    const entries = chunk.readDictionary();
    this.dictionary = entries && decodeValues(entries, column, library, true);
  }

  /** Makes sure that the page of `row` is decoded, and gives the row at which it ends. Pages before it are skipped. */
  turnTo(row: number): number {
    if (row < this.pageEnd) return this.pageEnd;
    const { chunk, column, library } = this;
    while (row >= this.pageEnd) {
      this.pageStart = this.pageEnd;
      this.pageEnd += chunk.pages[this.nextPage++].count;
    }
    const { levels, values, indexes } = chunk.readPage(chunk.pages[this.nextPage - 1]);
    this.levels = levels;
    this.indexes = indexes;
    if (column.element.type === 'BOOLEAN') this.indexes ??= unpackBits(values);
    else if (values.count > 0) this.values = (indexes && this.dictionary) ?? decodeValues(values, column, library);
    const skipped = row - this.pageStart;
    this.nextValue = levels ? levels.subarray(0, skipped).reduce((sum, level) => sum + level, 0) : skipped;
    return this.pageEnd;
  }

  /** Fills `picks` for the next rows, which must all be in the current page. */
  pick(firstRow: number, count: number): void {
    const { picks, levels, indexes } = this;
    let next = this.nextValue;
    if (levels) {
      const offset = firstRow - this.pageStart;
      for (let i = 0; i < count; i++) {
        if (levels[offset + i] === 0) picks[i] = NONE;
        else picks[i] = indexes ? indexes[next++] : next++;
      }
    } else if (indexes) {
      picks.set(indexes.subarray(next, next + count));
      next += count;
    } else for (let i = 0; i < count; i++) picks[i] = next++;
    this.nextValue = next;
  }
}
