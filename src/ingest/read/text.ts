/** Turns the bytes of a text file into blocks of whole, valid lines for a tokenizer. */
import { isUtf8 } from 'node:buffer';
import { DruidError } from '../../base/errors.js';
import { type Limits, overLimit } from '../../base/limits.js';
import { CARRIAGE_RETURN, LINE_FEED } from './ascii.js';
import { type Chunks, splitHead } from './bytes.js';
import type { RowCollector } from './row-collector.js';

/** Stops the load at the collector's current line, plus `linesAhead`. */
export class UnreadableInput extends DruidError {
  constructor(
    reason: string,
    readonly linesAhead = 0,
  ) {
    super('INVALID_INPUT', reason, 'invalidInput');
  }
}

export const NOT_UTF8 = 'the text is not UTF-8; save the file as UTF-8';
const UTF8_MARK = Buffer.from('\uFEFF');
const UTF16_MARKS = ['fffe', 'feff'];
const BYTES_THAT_SHOW_LINE_ENDS = 2 ** 16;

export interface Text {
  /** The first bytes. `chunks` has them too. */
  readonly head: Buffer;
  readonly chunks: Chunks;
}

/** Drops a byte order mark, and takes the line ends of old Macs for line feeds. */
export async function openText(bytes: Chunks, rows: RowCollector): Promise<Text> {
  const { head: first, rest } = await splitHead(bytes);
  const unmarked = withoutMark(first);
  if (unmarked !== first) rows.findings.add('byte-order-mark');
  const tidy = endsLinesWithReturn(first) ? returnsToLineFeeds : (chunk: Buffer) => chunk;
  const head = tidy(unmarked);
  async function* chunks() {
    try {
      if (UTF16_MARKS.includes(head.toString('hex', 0, 2))) {
        throw new UnreadableInput('the text is UTF-16; save the file as UTF-8');
      }
      yield head;
      for await (const chunk of rest) yield tidy(chunk);
    } finally {
      await rest[Symbol.asyncIterator]().return?.();
    }
  }
  return { head, chunks: chunks() };
}

export function withoutMark(head: Buffer): Buffer {
  return head.subarray(0, UTF8_MARK.length).equals(UTF8_MARK) ? head.subarray(UTF8_MARK.length) : head;
}

/** Excel on an old Mac ends each row with a return, but breaks the lines inside a quoted cell with a line feed. */
export function endsLinesWithReturn(head: Buffer): boolean {
  if (!head.includes(CARRIAGE_RETURN)) return false;
  if (!head.includes(LINE_FEED)) return true;
  const unquoted = head.toString('latin1', 0, BYTES_THAT_SHOW_LINE_ENDS).replace(/"[^"]*"?/g, '"');
  const lineEnds = unquoted.match(/\r+\n?|\n/g) ?? [];
  const isReturn = (lineEnd: string) => lineEnd.endsWith('\r');
  return isReturn(lineEnds[0] ?? '') && lineEnds.filter(isReturn).length >= lineEnds.length / 2;
}

function returnsToLineFeeds(chunk: Buffer): Buffer {
  return Buffer.from(chunk.map((byte) => (byte === CARRIAGE_RETURN ? LINE_FEED : byte)));
}

/** How many bytes after its block a tokenizer may read, since it reads several at a time. */
export const PADDING = 8;

export function paddedView(block: Buffer): DataView {
  return new DataView(block.buffer, block.byteOffset, block.length + PADDING);
}

export interface LineReader {
  /**
   * Reads rows from `block`, which ends with a line feed and has `PADDING` after it. Gives how many bytes it took, which
   * is all of them unless the last row goes on in a later block.
   */
  read(block: Buffer, isLast: boolean): number | Promise<number>;
}

/** A block is copied, checked and then parsed, and one of this size stays in the processor's cache meanwhile. */
const BLOCK_BYTES = 2 ** 17;

/** Feeds every line to `reader`, and gives whether it took them all. With `endsEarly`, the file may go on after these. */
export async function readLines(chunks: Chunks, reader: LineReader, limits: Limits, endsEarly = false) {
  let window = Buffer.alloc(PADDING);
  let filled = 0;
  const append = (bytes: Uint8Array) => {
    const needed = filled + bytes.length;
    if (needed + PADDING > window.length) {
      const larger = Buffer.alloc(needed * 2 + PADDING);
      window.copy(larger, 0, 0, filled);
      window = larger;
    }
    window.set(bytes, filled);
    filled = needed;
  };
  const readWholeLines = async (isLast: boolean) => {
    const block = window.subarray(0, window.subarray(0, filled).lastIndexOf(LINE_FEED) + 1);
    if (!isUtf8(block)) throw new UnreadableInput(NOT_UTF8, countValidLines(block));
    const taken = await reader.read(block, isLast);
    window.copyWithin(0, taken, filled);
    filled -= taken;
  };

  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length;) {
      // A row that is not whole yet is looked through again each time, so the blocks grow with it.
      const to = from + Math.max(BLOCK_BYTES, filled);
      append(chunk.subarray(from, to));
      from = to;
      await readWholeLines(false);
    }
    if (filled > limits.maxLineBytes) {
      throw new UnreadableInput(overLimit(limits, 'maxLineBytes', 'the row is too long').message);
    }
  }
  if (filled > 0 && window[filled - 1] !== LINE_FEED) append(Uint8Array.of(LINE_FEED));
  await readWholeLines(!endsEarly);
  return filled === 0;
}

export function countValidLines(block: Buffer): number {
  let count = 0;
  for (let start = 0; ; count++) {
    const end = block.indexOf(LINE_FEED, start) + 1;
    if (!isUtf8(block.subarray(start, end))) return count;
    start = end;
  }
}
