/** The first index from `from` up to `to` at which `isReached` holds, or `to`. Once true, it must stay true. */
export function firstIndex(from: number, to: number, isReached: (index: number) => boolean): number {
  let low = from;
  let high = to;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
