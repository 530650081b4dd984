/** Numbers the distinct values of a vector. */
import { bytesOf, type Scope } from '../base/memory.js';
import { EntryBuilder } from './entry-builder.js';
import { lengthOf, type Vector } from './vector.js';

export interface DistinctRows {
  /** For each row, the number of its value, in order of first appearance. */
  readonly numbers: Int32Array;
  /** For each number, the first row that has it. */
  readonly examples: Int32Array;
}

export function distinctRows(vector: Vector, scope: Scope): DistinctRows {
  const numbers = scope.allocate(Int32Array, lengthOf(vector));
  const examples = scope.allocate(Int32Array, numbers.length);
  const codeOf = coderOf(vector);
  const possibleCodes = vector.kind === 'coded' ? vector.dictionary.size : numbers.length + 1;
  const numbersByCode = new Int32Array(possibleCodes).fill(-1);
  let count = 0;
  for (let row = 0; row < numbers.length; row++) {
    const code = codeOf(row);
    if (numbersByCode[code] < 0) {
      examples[count] = row;
      numbersByCode[code] = count++;
    }
    numbers[row] = numbersByCode[code];
  }
  return { numbers, examples: examples.subarray(0, count) };
}

/** Numbers, and lists of codes, are equal when their bytes are. */
function coderOf(vector: Vector): (row: number) => number {
  if (vector.kind === 'coded') return (row) => vector.codes[row];
  const builder = new EntryBuilder();
  const array = vector.kind === 'lists' ? vector.codes : vector.values;
  const bytes = bytesOf(array);
  const width = array.BYTES_PER_ELEMENT;
  if (vector.kind === 'lists') {
    return (row) => builder.add(bytes, vector.offsets[row] * width, vector.offsets[row + 1] * width);
  }
  return (row) => (vector.nulls?.[row] ? 0 : builder.add(bytes, row * width, (row + 1) * width));
}
