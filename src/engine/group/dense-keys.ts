/** Keys with few possible values. Each is a digit, and the digits of a row make the number of its group's slot. */
import type { Scope } from '../../base/memory.js';
import { type Bound, columnIn, vectorOfColumn } from '../../expression/bound.js';
import { NEVER } from '../../expression/code.js';
import { combineDomains } from '../../expression/domain.js';
import type { Generator } from '../../expression/generate.js';
import { distinctRows } from '../../segment/distinct.js';
import { originOf } from '../../segment/table.js';
import { gather, gatherInto, takeVector } from '../../segment/take.js';
import { type CodedVector, codeArrayKind, lengthOf, type Range, type Vector } from '../../segment/vector.js';
import { isWorthTabulating, tabulate } from '../evaluate.js';
import type { Execution } from '../execution.js';
import type { View } from '../view.js';

export interface DenseKey {
  /** How many digits there are. */
  readonly size: number;
  /** The text of the current row's digit. */
  digit(generator: Generator): string;
  /** The key's value for each of these digits, which are in shared memory. */
  decode(digits: Int32Array): Vector;
}

const LARGEST_NUMBER_RANGE = 2 ** 23;

/** Nothing, when the key may have about as many values as there are rows. */
export async function denseKey(bound: Bound, view: View, execution: Execution): Promise<DenseKey | undefined> {
  const { scope } = execution;
  const vector = bound.kind === 'column' ? originOf(columnIn(view.table, bound)) : undefined;
  if (vector?.kind === 'coded') return codedKey(bound, vector);
  const span = bound.range ? bound.range.max - bound.range.min : Number.POSITIVE_INFINITY;
  // Bounds on a computed number may be very loose, and counting its values gives fewer slots.
  if (bound.range && span < (vector ? LARGEST_NUMBER_RANGE : 2 ** 12)) return numberKey(bound, bound.range, scope);
  if (vector || !isWorthTabulating(bound, view, execution)) return undefined;
  const { values, positions } = await tabulate(bound, view, execution);
  const { numbers, examples } = distinctRows(values, scope);
  const narrowDigits = () => scope.allocate(codeArrayKind(examples.length), positions.length);
  const digits = lengthOf(values) === 0 ? positions : gatherInto(numbers, positions, narrowDigits());
  return {
    size: Math.max(1, examples.length),
    digit: (generator) => generator.kernel.array(digits)(generator.domainOf(bound).index()),
    decode: (found) => takeVector(values, gather(examples, found, scope), scope),
  };
}

/** For a column of numbers that are far apart, such as the starts of time buckets. It reads every row to find them. */
export function keyOfDistinctNumbers(bound: Bound, view: View, { scope }: Execution): DenseKey | undefined {
  const vector = bound.kind === 'column' ? vectorOfColumn(bound, view.table) : undefined;
  if (vector?.kind !== 'numbers') return undefined;
  const { numbers, examples } = distinctRows(vector, scope);
  return {
    size: examples.length,
    digit: (generator) => generator.kernel.array(numbers)('row'),
    decode: (found) => takeVector(vector, gather(examples, found, scope), scope),
  };
}

/** The text of the number that the current row's digits make. */
export function slotOfKeys(keys: readonly DenseKey[], generator: Generator): string {
  const digits = keys.map(({ size, digit }) => ({ size, index: () => digit(generator) }));
  return combineDomains(digits, generator.kernel).index();
}

function codedKey(bound: Bound, vector: CodedVector): DenseKey {
  return {
    size: vector.dictionary.size,
    digit: (generator) => generator.domainOf(bound).index(),
    decode: (codes) => ({ ...vector, codes }),
  };
}

/** Digit 0 is null. */
function numberKey(bound: Bound, range: Range, scope: Scope): DenseKey {
  const offset = range.min - 1;
  return {
    size: range.max - offset + 1,
    digit: (generator) => {
      const { isNull, value } = generator.generate(bound);
      const digit = `((${value} - ${generator.kernel.number(offset)}) | 0)`;
      return isNull === NEVER ? digit : `(${isNull} ? 0 : ${digit})`;
    },
    decode: (digits) => {
      const values = scope.allocate(Float64Array, digits.length);
      const nulls = scope.allocate(Uint8Array, digits.length);
      for (let i = 0; i < digits.length; i++) {
        nulls[i] = Number(digits[i] === 0);
        values[i] = digits[i] === 0 ? 0 : digits[i] + offset;
      }
      return { kind: 'numbers', type: 'LONG', values, nulls: nulls.includes(1) ? nulls : undefined, range };
    },
  };
}
