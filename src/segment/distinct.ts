/** Numbers the distinct values of a vector. */
import { bytesOf, type Scope } from '../base/memory.js';
import { EntryBuilder } from './entry-builder.js';
import { isInt32, type ListVector, lengthOf, type NumberVector, type Range, type Vector } from './vector.js';

export interface DistinctRows {
  /** For each row, the number of its value, in order of first appearance. */
  readonly numbers: Int32Array;
  /** For each number, the first row that has it. */
  readonly examples: Int32Array;
}

export function distinctRows(vector: Vector, scope: Scope): DistinctRows {
  const numbers = scope.allocate(Int32Array, lengthOf(vector));
  const examples = scope.allocate(Int32Array, numbers.length);
  writeCodes(vector, numbers, scope);
  const possibleCodes = vector.kind === 'coded' ? vector.dictionary.size : numbers.length + 1;
  // Counted from 1, so that the pages of codes that never occur are never touched.
  const placesByCode = new Int32Array(possibleCodes);
  let count = 0;
  for (let row = 0; row < numbers.length; row++) {
    const code = numbers[row];
    if (placesByCode[code] === 0) {
      examples[count] = row;
      placesByCode[code] = ++count;
    }
    numbers[row] = placesByCode[code] - 1;
  }
  return { numbers, examples: examples.subarray(0, count) };
}

/** NaN has many patterns of bits. In the result, numbers are the same exactly when their bits are. */
export function withOneNaN(vector: NumberVector, scope: Scope): NumberVector {
  const given = vector.values as Float32Array | Float64Array;
  if (vector.type === 'LONG' || !given.includes(Number.NaN)) return vector;
  const values = scope.copy(given);
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) values[row] = Number.NaN;
  return { ...vector, values };
}

/** Gives the same code to rows with the same value. Numbers, and lists of codes, are the same when their bits are. */
function writeCodes(vector: Vector, codes: Int32Array, scope: Scope): void {
  if (vector.kind === 'coded') codes.set(vector.codes);
  else if (vector.kind === 'numbers' && hasNarrowRange(vector)) writeOffsets(vector, codes);
  else {
    const codeOf = vector.kind === 'numbers' ? numberCoder(withOneNaN(vector, scope)) : listCoder(vector);
    for (let row = 0; row < codes.length; row++) codes[row] = codeOf(row);
  }
}

function hasNarrowRange({ values, range }: NumberVector): boolean {
  return range !== undefined && isInt32(range) && range.max - range.min < values.length;
}

function writeOffsets({ values, nulls, range }: NumberVector, codes: Int32Array): void {
  const beforeLeast = (range as Range).min - 1;
  codes.set(values as Int32Array);
  for (let row = 0; row < codes.length; row++) codes[row] = nulls?.[row] === 1 ? 0 : codes[row] - beforeLeast;
}

function listCoder(vector: ListVector): (row: number) => number {
  const builder = new EntryBuilder();
  const bytes = bytesOf(vector.codes);
  const width = vector.codes.BYTES_PER_ELEMENT;
  return (row) => builder.add(bytes, vector.offsets[row] * width, vector.offsets[row + 1] * width);
}

/** A number's code is one more than the first row that has it. The hash table holds those codes, and 0 when free. */
function numberCoder({ values, nulls }: NumberVector): (row: number) => number {
  const wide = values.BYTES_PER_ELEMENT === 8 ? values : new Float64Array(values as Float32Array);
  const halves = new Int32Array(wide.buffer, wide.byteOffset, wide.length * 2);
  let slots = new Int32Array(256);
  let count = 0;
  const slotOf = (row: number) => {
    const low = halves[2 * row];
    const high = halves[2 * row + 1];
    let slot = Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1) >>> Math.clz32(slots.length - 1);
    for (let code = slots[slot]; code !== 0; code = slots[slot]) {
      if (halves[2 * code - 2] === low && halves[2 * code - 1] === high) break;
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  };
  return (row) => {
    if (nulls !== undefined && nulls[row] !== 0) return 0;
    const slot = slotOf(row);
    if (slots[slot] !== 0) return slots[slot];
    slots[slot] = row + 1;
    if (++count * 2 > slots.length) {
      const codes = slots;
      slots = new Int32Array(codes.length * 4);
      for (const code of codes) if (code !== 0) slots[slotOf(code - 1)] = code;
    }
    return row + 1;
  };
}
