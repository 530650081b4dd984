/** Levels, dictionary indexes and some booleans are stored in runs, each of one repeated number or of packed ones. */
import type { DataReader } from 'hyparquet';
import { UnreadableInput } from '../../read/text.js';
import { check, type Library } from './file.js';

/** Packed numbers come in eights, and some writers pad the last run to a block of their own. */
const MOST_PADDING = 2 ** 12;
const MOST_WIDTH = 32;
/** The library unpacks wider numbers wrongly. Only a dictionary of 16 million entries needs them. */
const MOST_PACKED_WIDTH = 24;
const TOO_WIDE = `dictionary indexes of more than ${MOST_PACKED_WIDTH} bits are not supported; write it without a dictionary`;

export function readerOf(bytes: Uint8Array): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** Gives `count` numbers of `width` bits, each of which must be below `limit`. */
export function readRuns(bytes: Uint8Array, width: number, count: number, limit: number, library: Library): Int32Array {
  check(width <= MOST_WIDTH, 'a page has a wrong width');
  if (width > 0 || bytes.length > 0) checkRuns(bytes, width, count, library);
  const numbers = new Int32Array(count);
  if (width > 0) library.readRleBitPackedHybrid(readerOf(bytes), width, numbers, bytes.length);
  check(areBelow(numbers, limit), 'a level or a dictionary index is out of range');
  return numbers;
}

/** Whether the runs are just `value`, which takes one byte, `count` times. */
export function isOneRun(bytes: Uint8Array, value: number, count: number, library: Library): boolean {
  const reader = readerOf(bytes);
  return bytes.length > 0 && library.readVarInt(reader) === 2 * count && bytes[reader.offset] === value;
}

/** The library follows the length of a run wherever it leads. */
function checkRuns(bytes: Uint8Array, width: number, count: number, library: Library): void {
  const reader = readerOf(bytes);
  for (let left = count; left > 0;) {
    check(reader.offset < bytes.length, 'a page has too few values');
    const header = library.readVarInt(reader);
    const isPacked = (header & 1) === 1;
    const length = (header >>> 1) * (isPacked ? 8 : 1);
    check(length <= left + (isPacked ? MOST_PADDING : 0), 'a page has too many values');
    reader.offset += Math.ceil(((isPacked ? Math.min(length, left) : 1) * width) / 8);
    check(reader.offset <= bytes.length, 'a page has too few values');
    if (isPacked && width > MOST_PACKED_WIDTH) throw new UnreadableInput(TOO_WIDE);
    left -= length;
  }
}

function areBelow(numbers: Int32Array, limit: number): boolean {
  for (let i = 0; i < numbers.length; i++) if (numbers[i] >>> 0 >= limit) return false;
  return true;
}
