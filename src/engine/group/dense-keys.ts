/** Keys with few possible values. Each is a digit, and the digits of a row make the number of its group's slot. */
import { getOrCreate } from '../../base/collections.js';
import type { Scope } from '../../base/memory.js';
import { firstIndex } from '../../base/search.js';
import { type Bound, type BoundOf, vectorOfColumn } from '../../expression/bound.js';
import { NEVER } from '../../expression/code.js';
import { TIME_BUCKET } from '../../expression/functions/time-bucket.js';
import type { Generator } from '../../expression/generate.js';
import { vectorOf } from '../../segment/build-vector.js';
import { distinctRows } from '../../segment/distinct.js';
import { gather, gatherInto, takeVector } from '../../segment/take.js';
import { type CodedVector, codeArrayKind, lengthOf, type Range, type Vector } from '../../segment/vector.js';
import { bucketsOf, type Granularity } from '../../time/granularity.js';
import { isWorthTabulating, tabulate } from '../evaluate.js';
import type { Execution } from '../execution.js';
import { timesOf } from '../scan.js';
import { rowsIn, type Span } from '../spans.js';
import { isSortedTime, type View } from '../view.js';

export interface DenseKey {
  /** How many digits there are. */
  readonly size: number;
  /** The text of the current row's digit. */
  digit(generator: Generator): string;
  /** The key's value for each of these digits, which are in shared memory. */
  decode(digits: Int32Array): Vector;
}

const LARGEST_NUMBER_RANGE = 2 ** 23;
/** With shorter runs than this, searching for their ends costs more than computing each row's bucket. */
const SHORTEST_AVERAGE_RUN = 64;

/** Nothing, when the key may have about as many values as there are rows. */
export async function denseKey(bound: Bound, view: View, execution: Execution): Promise<DenseKey | undefined> {
  const { scope } = execution;
  const vector = bound.kind === 'column' ? vectorOfColumn(bound, view.table) : undefined;
  if (vector?.kind === 'coded') return codedKey(vector);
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

function codedKey(vector: CodedVector): DenseKey {
  return {
    size: vector.dictionary.size,
    digit: (generator) => generator.kernel.array(vector.codes)('row'),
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

export interface TimeRuns {
  /** Each lies in one bucket, and its tag is that bucket's digit. */
  readonly spans: readonly Span[];
  readonly key: DenseKey;
  /** The bucket of every row of the table. */
  column(): Vector;
}

/** Over sorted times the rows of a bucket are adjacent, so the loop never has to read a time. */
export function timeRuns(bound: Bound, view: View, scope: Scope): TimeRuns | undefined {
  if (!isBucketOfSortedTime(bound, view)) return undefined;
  const buckets = bucketsOf(bound.site.options as Granularity);
  const times = timesOf(view.table);
  const mostRuns = view.spans.length + rowsIn(view.spans) / SHORTEST_AVERAGE_RUN;
  const digitsByStart = new Map<number, number>();
  const spans: Span[] = [];
  for (const span of view.spans) {
    for (let from = span.from; from < span.to; ) {
      const start = buckets.start(times[from]);
      const end = buckets.next(start);
      const to = times[span.to - 1] < end ? span.to : firstIndex(from + 1, span.to, (row) => times[row] >= end);
      if (spans.push({ from, to, tag: getOrCreate(digitsByStart, start, () => digitsByStart.size) }) > mostRuns) {
        return undefined;
      }
      from = to;
    }
  }
  const starts = [...digitsByStart.keys()];
  const decode = (digits: Int32Array) => takeVector(vectorOf('LONG', starts, scope), digits, scope);
  const column = (): Vector => {
    const values = scope.allocate(Float64Array, view.table.rowCount);
    for (const { from, to, tag = 0 } of spans) values.fill(starts[tag], from, to);
    return { kind: 'numbers', type: 'LONG', values, range: bound.range };
  };
  return { spans, key: { size: Math.max(1, starts.length), digit: () => 'tag', decode }, column };
}

function isBucketOfSortedTime(bound: Bound, view: View): bound is BoundOf<'call'> {
  return bound.kind === 'call' && bound.site.name === TIME_BUCKET.name && isSortedTime(view, bound.args[0]);
}
