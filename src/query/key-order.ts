/** Druid keeps the fields of a result row in Java hash maps, so their order is that of the last map's buckets. */
import { capacityFor, hashOfText, inHashOrder } from '../expression/functions/hash-order.js';

/** `names` are the dimensions, the aggregators and the post-aggregators. */
export function groupByKeyOrder(names: readonly string[]): string[] {
  return inHashOrder(names, hashOfText);
}

/** The aggregators are copied into a map with room for one more, and `later` fields are added to that. */
export function timeseriesKeyOrder(aggregators: readonly string[], later: readonly string[]): string[] {
  const names = [...aggregators, ...later];
  return inHashOrder(names, hashOfText, Math.max(capacityFor(aggregators.length + 1), capacityFor(names.length)));
}

/** Druid adds a topN's aggregators eight at a time, after adding those that are left over in reverse. */
const AGGREGATORS_PER_STEP = 8;

/** `ranking` are the post-aggregators that the ranking needs. The `later` ones follow in their own order. */
export function topNKeyOrder(
  dimension: string,
  aggregators: readonly string[],
  ranking: readonly string[],
  later: readonly string[],
): string[] {
  const leftOver = aggregators.length % AGGREGATORS_PER_STEP;
  const names = [dimension, ...aggregators.slice(0, leftOver).reverse(), ...aggregators.slice(leftOver), ...ranking];
  return [...inHashOrder(names, hashOfText, capacityFor(names.length)), ...later];
}
