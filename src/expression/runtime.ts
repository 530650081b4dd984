/** What generated code calls at run time, each as a recipe that a worker can follow. */
import { toLong } from '../base/long.js';
import { defineMaker } from '../base/portable.js';
import type { ColumnType, Value } from '../base/types.js';
import { ByteDictionary, type Entries } from '../segment/dictionary.js';
import type { CallSite } from './bound.js';
import type { Plain, Primitive } from './definition.js';
import { functionNamed } from './functions/index.js';
import { listOrNull } from './functions/multi-value.js';
import { cartesianProduct } from './functions/sizes.js';

export const plainFunction = defineMaker('plainFunction', ({ name, args, options }: CallSite) => {
  const implementation = (functionNamed(name) as Primitive).implement(args, options as never);
  return (implementation as Plain).run;
});

export const storedDictionary = defineMaker(
  'storedDictionary',
  (stored: Entries & { type: ColumnType }) => new ByteDictionary(stored.type, stored),
);

/** An array of its own for each thread. */
export const emptyArray = defineMaker('emptyArray', (length: number): Value[] => new Array(length));

type List = readonly Value[] | null;

/** A row without values counts as one null. */
function combinations(lists: readonly List[]): Value[][] {
  return cartesianProduct(lists.map((list) => (list?.length ? list : [null])));
}

const HELPERS = {
  toLong,
  listOrNull,
  list: (compute: (...values: Value[]) => Value, ...lists: List[]) =>
    listOrNull(combinations(lists).flatMap((values) => compute(...values))),
  any: (test: (...values: Value[]) => number | null, ...lists: List[]) => {
    const results = combinations(lists).map((values) => test(...values));
    if (results.some((result) => result !== null && result > 0)) return 1;
    return results.includes(null) ? null : 0;
  },
};

export type HelperName = keyof typeof HELPERS;

export const helper = defineMaker('helper', (name: HelperName) => HELPERS[name]);
