/** A stable sort for keys of any length, read 32 bits at a time. It orders both dictionary entries and rows. */
import { atOnce } from './steps.js';

/**
 * Writes word number `depth` of the key of `items[i]` to `words[i]`, for each `i` from `from` up to `to`.
 * Returns false when the keys have no such word.
 */
export type WordLoader = (items: Int32Array, words: Uint32Array, from: number, to: number, depth: number) => boolean;

const LONGEST_INSERTION_SORT = 40;
const ITEMS_PER_STEP = 2 ** 16;
const counts = new Int32Array(2 ** 11);

/** Sorts `items` in place. */
export function radixSort(items: Int32Array, loadWords: WordLoader): void {
  atOnce(radixSortInSteps(items, loadWords, items.length));
}

/**
 * Only `limit` leading items are sure to be in their final order. Each step yields the deepest word that it has read or
 * is about to read, and no step passes over all the items more than a few times.
 */
export function* radixSortInSteps(items: Int32Array, loadWords: WordLoader, limit: number): Generator<number, void> {
  const words = new Uint32Array(items.length);
  const spareItems = new Int32Array(items.length);
  const spareWords = new Uint32Array(items.length);
  // Runs whose keys are equal so far, each as: from, to, depth.
  const pending = [0, items.length, 0];
  let deepest = -1;
  let itemsInStep = 0;
  while (pending.length > 0) {
    const depth = pending.pop() as number;
    const to = pending.pop() as number;
    const from = pending.pop() as number;
    if (to - from < 2) continue;
    itemsInStep += to - from;
    if (depth > deepest || itemsInStep > ITEMS_PER_STEP) {
      deepest = Math.max(deepest, depth);
      itemsInStep = 0;
      yield deepest;
    }
    if (!loadWords(items, words, from, to, depth)) continue;
    if (to - from <= LONGEST_INSERTION_SORT) insertionSort(items, words, from, to);
    else {
      const varyingBits = unsortedBits(words, from, to);
      const digitBits = to - from > 4096 ? 11 : 8;
      const mask = 2 ** digitBits - 1;
      let isInSpare = false;
      for (let shift = 0; shift < 32; shift += digitBits) {
        if (((varyingBits >>> shift) & mask) === 0) continue;
        if (to - from > ITEMS_PER_STEP) yield deepest;
        if (isInSpare) distribute(spareItems, spareWords, items, words, from, to, shift, mask);
        else distribute(items, words, spareItems, spareWords, from, to, shift, mask);
        isInSpare = !isInSpare;
      }
      if (isInSpare) {
        items.set(spareItems.subarray(from, to), from);
        words.set(spareWords.subarray(from, to), from);
      }
    }
    queueTies(words, from, to, depth + 1, limit, pending);
  }
}

function queueTies(words: Uint32Array, from: number, to: number, depth: number, limit: number, pending: number[]) {
  let start = from;
  while (start < to && start < limit) {
    let end = start + 1;
    while (end < to && words[end] === words[start]) end++;
    if (end - start > 1) pending.push(start, end, depth);
    start = end;
  }
}

function insertionSort(items: Int32Array, words: Uint32Array, from: number, to: number): void {
  for (let next = from + 1; next < to; next++) {
    const word = words[next];
    const item = items[next];
    let at = next;
    for (; at > from && words[at - 1] > word; at--) {
      words[at] = words[at - 1];
      items[at] = items[at - 1];
    }
    words[at] = word;
    items[at] = item;
  }
}

/** The bits in which the words differ, or none when the words are in order already. */
function unsortedBits(words: Uint32Array, from: number, to: number): number {
  let bits = 0;
  let descents = 0;
  for (let i = from + 1; i < to; i++) {
    bits |= words[i] ^ words[i - 1];
    descents |= Number(words[i] < words[i - 1]);
  }
  return descents === 0 ? 0 : bits;
}

function distribute(
  items: Int32Array,
  words: Uint32Array,
  toItems: Int32Array,
  toWords: Uint32Array,
  from: number,
  to: number,
  shift: number,
  mask: number,
): void {
  counts.fill(0, 0, mask + 1);
  for (let i = from; i < to; i++) counts[(words[i] >>> shift) & mask]++;
  let position = from;
  for (let digit = 0; digit <= mask; digit++) {
    const count = counts[digit];
    counts[digit] = position;
    position += count;
  }
  for (let i = from; i < to; i++) {
    const word = words[i];
    const target = counts[(word >>> shift) & mask]++;
    toWords[target] = word;
    toItems[target] = items[i];
  }
}
