/**
 * Groups rows by keys of any cardinality. One hash table for millions of groups would miss the cache on every row, so
 * the rows are first scattered by hash into partitions, each small enough for a table that stays in it.
 */
import { kindNameOf } from '../../base/memory.js';
import { combineDomains, type Domain } from '../../expression/domain.js';
import { KernelBuilder } from '../../expression/kernel.js';
import { distinctRows, withOneNaN } from '../../segment/distinct.js';
import type { CodeArray, NumberVector, Vector } from '../../segment/vector.js';
import type { Execution } from '../execution.js';
import { dealSpans, laneCountFor, lanesOf, runSpans, SPAN_PARAMETERS, type Span, wholeOf } from '../spans.js';

export interface Partitioned {
  /** Positions that hold whole groups, with each group's rows in their original order. The tag is the first group. */
  readonly partitions: readonly Span[];
  /** The row at each position. */
  readonly rows: Int32Array;
  /** The group at each position, counted from its partition's tag. */
  readonly groups: Int32Array;
  /** The first row of each group. */
  readonly firstRows: Int32Array;
}

const ROWS_PER_PARTITION = 4096;
/** Scattering to more places than this at once misses the cache too. */
const MOST_PARTITION_BITS = 9;
const REUSED_SLOTS = 2 ** 17;
const LARGEST_WORD = 2 ** 31;

/** The texts of some 32-bit words that are all equal exactly when two rows have the same keys. */
type Words = (kernel: KernelBuilder) => string[];

export async function partitionRows(keys: readonly Vector[], rowCount: number, execution: Execution) {
  const { scope } = execution;
  const wordsOf = wordsOfKeys(keys, execution);
  const width = wordsOf(new KernelBuilder()).length;
  const bits = Math.max(1, Math.min(MOST_PARTITION_BITS, Math.ceil(Math.log2(rowCount / ROWS_PER_PARTITION))));
  const rows = scope.allocate(Int32Array, rowCount);
  const groups = scope.allocate(Int32Array, rowCount);
  const firstRows = scope.allocate(Int32Array, rowCount);
  const scratch = scope.child();
  const words = scratch.allocate(Int32Array, rowCount * width);

  const lanes = lanesOf(wholeOf(rowCount), execution);
  const cursors = scratch.zeros(Int32Array, lanes.length << bits);
  await runSpans(scatterKernel(wordsOf, bits, cursors), lanes, execution);
  const spans = countsToPositions(cursors, 1 << bits);
  await runSpans(scatterKernel(wordsOf, bits, cursors, { rows, words }), lanes, execution);

  const kernel = numberGroupsKernel(width, { words, rows, groups, firstRows });
  const counts = (
    await runSpans<number>(kernel, dealSpans(spans, laneCountFor(rowCount, execution)), execution)
  ).flat();
  scratch.close();
  let groupCount = 0;
  const partitions = spans.map(({ from, to }, index) => {
    firstRows.copyWithin(groupCount, from, from + counts[index]);
    groupCount += counts[index];
    return { from, to, tag: groupCount - counts[index] };
  });
  return { partitions, rows, groups, firstRows: firstRows.subarray(0, groupCount) } satisfies Partitioned;
}

function wordsOfKeys(keys: readonly Vector[], { scope }: Execution): Words {
  const coded: { codes: CodeArray | NumberVector['values']; size: number; first?: number }[] = [];
  const raw: Int32Array[][] = [[], []];
  for (const key of keys) {
    if (key.kind === 'coded') coded.push({ codes: key.codes, size: key.dictionary.size });
    else if (key.kind === 'lists') {
      const { numbers, examples } = distinctRows(key, scope);
      coded.push({ codes: numbers, size: examples.length });
    } else {
      // A null row holds 0, so the mask is one more key.
      if (key.nulls) coded.push({ codes: key.nulls, size: 2 });
      const first = Math.min(key.range?.min ?? Number.NaN, key.nulls ? 0 : Number.POSITIVE_INFINITY);
      const size = Math.max(key.range?.max ?? Number.NaN, key.nulls ? 0 : Number.NEGATIVE_INFINITY) - first + 1;
      if (size <= LARGEST_WORD) coded.push({ codes: key.values, size, first });
      else raw[key.values.BYTES_PER_ELEMENT / 4 - 1].push(bitsOf(withOneNaN(key, scope)));
    }
  }
  return (kernel) => {
    const digits = coded.map(({ codes, size, first }): Domain => {
      const code = kernel.array(codes)('row');
      return { size, index: () => (first === undefined ? code : `((${code} - ${kernel.number(first)}) | 0)`) };
    });
    return [
      ...packDigits(digits, kernel).map((word) => word.index()),
      ...raw[0].map((bits) => kernel.array(bits)('row')),
      ...raw[1].flatMap((bits) => [kernel.array(bits)('2 * row'), kernel.array(bits)('2 * row + 1')]),
    ];
  };
}

function bitsOf({ values }: NumberVector): Int32Array {
  if (kindNameOf(values) === 'Int32Array') return values as Int32Array;
  return new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
}

function packDigits(digits: readonly Domain[], kernel: KernelBuilder): Domain[] {
  const words: Domain[] = [];
  for (const digit of digits) {
    const index = words.findIndex((word) => word.size * digit.size <= LARGEST_WORD);
    if (index < 0) words.push(digit);
    else words[index] = combineDomains([words[index], digit], kernel);
  }
  return words;
}

/** Declares `word0`, `word1` and so on, and their `hash`. Its high bits pick a partition, and its low bits a slot. */
function hashWords(words: readonly string[]): string {
  const steps = words.map(
    (word, index) => `const word${index} = ${word};
      hash = Math.imul(hash ^ word${index}, 0x9e3779b1);
      hash ^= hash >>> 16;`,
  );
  return `let hash = 0;\n${steps.join('\n')}`;
}

/** Without a `target`, it only counts the rows that each lane has for each partition. */
function scatterKernel(
  wordsOf: Words,
  bits: number,
  cursors: Int32Array,
  target?: Record<'rows' | 'words', Int32Array>,
) {
  const kernel = new KernelBuilder();
  const words = wordsOf(kernel);
  const cursor = kernel.array(cursors)(`(lane << ${bits}) + (hash >>> ${32 - bits})`);
  const stores = target && [
    `${kernel.array(target.rows)('at')} = row;`,
    ...words.map((_, index) => `${kernel.array(target.words)(`at * ${words.length} + ${index}`)} = word${index};`),
  ];
  const loop = `for (let row = from; row < to; row++) {
    ${hashWords(words)}
    const at = ${cursor}++;
    ${stores?.join('\n') ?? ''}
  }`;
  return kernel.build('scatter', SPAN_PARAMETERS, loop);
}

/** Turns each count into the position at which that lane starts to write that partition. */
function countsToPositions(cursors: Int32Array, partitionCount: number): Span[] {
  const partitions: Span[] = [];
  let position = 0;
  for (let partition = 0; partition < partitionCount; partition++) {
    const from = position;
    for (let at = partition; at < cursors.length; at += partitionCount) {
      const count = cursors[at];
      cursors[at] = position;
      position += count;
    }
    if (position > from) partitions.push({ from, to: position });
  }
  return partitions;
}

function numberGroupsKernel(width: number, arrays: Record<'words' | 'rows' | 'groups' | 'firstRows', Int32Array>) {
  const kernel = new KernelBuilder();
  const [words, rows, groups, firstRows] = [arrays.words, arrays.rows, arrays.groups, arrays.firstRows].map((array) =>
    kernel.array(array),
  );
  const wordsAt = (at: string) => Array.from({ length: width }, (_, index) => words(`${at} * ${width} + ${index}`));
  const matches = wordsAt('first').map((word, index) => `${word} === word${index}`);
  // A slot holds one more than the position of a group's first row, and 0 when it is free.
  const statements = `const mask = (4 << (31 - Math.clz32(to - from))) - 1;
    const slots = mask < ${REUSED_SLOTS} ? ${kernel.scratch('reused', `new Int32Array(${REUSED_SLOTS})`)}.fill(0, 0, mask + 1) : new Int32Array(mask + 1);
    let groupCount = 0;
    for (let at = from; at < to; at++) {
      ${hashWords(wordsAt('at'))}
      for (let slot = Math.imul(hash, 0x85ebca6b) >>> 7 & mask; ; slot = (slot + 1) & mask) {
        const first = slots[slot] - 1;
        if (first < 0) {
          slots[slot] = at + 1;
          ${firstRows('from + groupCount')} = ${rows('at')};
          ${groups('at')} = groupCount++;
          break;
        }
        if (${matches.join(' && ')}) {
          ${groups('at')} = ${groups('first')};
          break;
        }
      }
    }
    output.push(groupCount);`;
  return kernel.build('numberGroups', SPAN_PARAMETERS, statements);
}
