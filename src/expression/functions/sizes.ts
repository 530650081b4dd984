/** Keeps one row's value from using up the memory. */
import { limitExceeded } from '../../base/errors.js';
import type { Value } from '../../base/types.js';

export const MOST_CHARACTERS = 2 ** 26;
export const MOST_ELEMENTS = 2 ** 22;

export function checkTextLength(length: number): void {
  if (length <= MOST_CHARACTERS) return;
  throw limitExceeded(`An expression would make a string of ${length} characters; the most is ${MOST_CHARACTERS}`);
}

export function checkArrayLength(length: number): void {
  if (length <= MOST_ELEMENTS) return;
  throw limitExceeded(`An expression would make an array of ${length} elements; the most is ${MOST_ELEMENTS}`);
}

/** Every way to take one value from each list. The last list varies fastest. */
export function cartesianProduct(lists: readonly (readonly Value[])[]): Value[][] {
  const count = lists.reduce((product, list) => product * list.length, 1);
  if (count === 0) return [];
  checkArrayLength(count);
  let combined: Value[][] = [[]];
  for (const list of lists) combined = combined.flatMap((earlier) => list.map((value) => [...earlier, value]));
  return combined;
}
