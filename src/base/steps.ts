/** Long work that is written once, for callers that can let other work run meanwhile and for those that cannot. */

/** It yields wherever it may be paused or abandoned. */
export type Steps<Result> = Generator<unknown, Result, void>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const ITEMS_PER_STEP = 2 ** 12;
let itemCount = 0;

/** For a loop that takes about a microsecond for each item: `if (endsStep()) yield`. */
export function endsStep(): boolean {
  itemCount = (itemCount + 1) % ITEMS_PER_STEP;
  return itemCount === 0;
}

/** A stable sort: the engine's own for short runs, which are then merged. */
export function* sortedInSteps(items: Int32Array, compare: (a: number, b: number) => number): Steps<Int32Array> {
  if (items.length <= ITEMS_PER_STEP) return Int32Array.from(Array.from(items).sort(compare));
  const left = yield* sortedInSteps(items.subarray(0, items.length >> 1), compare);
  yield;
  const right = yield* sortedInSteps(items.subarray(left.length), compare);
  const merged = new Int32Array(items.length);
  const areInOrder = compare(left[left.length - 1], right[0]) <= 0;
  let [inLeft, inRight] = [0, 0];
  while (!areInOrder && inLeft < left.length && inRight < right.length) {
    const at = inLeft + inRight;
    if (endsStep()) yield;
    merged[at] = compare(left[inLeft], right[inRight]) <= 0 ? left[inLeft++] : right[inRight++];
  }
  merged.set(left.subarray(inLeft), inLeft + inRight);
  merged.set(right.subarray(inRight), left.length + inRight);
  return merged;
}
