/** What generated code calls at run time, each as a recipe that a worker can follow. */
import { toLong } from '../base/long.js';
import { defineMaker } from '../base/portable.js';
import type { Value } from '../base/types.js';
import { ByteDictionary, type Entries, NULL_CODE } from '../segment/dictionary.js';
import { readerOf } from '../segment/entry-reader.js';
import type { CallSite } from './bound.js';
import type { EntrySearch, Implementation, Plain, Primitive } from './definition.js';
import { functionNamed } from './functions/index.js';
import { listOrNull } from './functions/multi-value.js';
import { cartesianProduct } from './functions/sizes.js';

function implementationAt({ name, args, options }: CallSite): Implementation {
  return (functionNamed(name) as Primitive).implement(args, options as never);
}

export const plainFunction = defineMaker('plainFunction', (site: CallSite) => (implementationAt(site) as Plain).run);

export const entryReader = defineMaker('entryReader', readerOf);

/** The states of a remembered condition. Zeroed memory means that it has not been computed. */
export const MEMO_FALSE = 1;
export const MEMO_TRUE = 2;
export const MEMO_UNKNOWN = 3;

const CODES_PER_SEARCH = 4096;
const FIRST_CODE = NULL_CODE + 1;

/** Fills the block of `memo` around a code, and gives that code's state. Threads that race write the same values. */
export const entrySearcher = defineMaker(
  'entrySearcher',
  ({ site, entries, memo }: { site: CallSite; entries: Entries; memo: Uint8Array }) => {
    const { find } = implementationAt(site).search as EntrySearch;
    const dictionary = new ByteDictionary('STRING', entries);
    const states = new Uint8Array(CODES_PER_SEARCH);
    return (code: number) => {
      const from = code - ((code - FIRST_CODE) % CODES_PER_SEARCH);
      const to = Math.min(memo.length, from + CODES_PER_SEARCH);
      states.fill(MEMO_FALSE);
      find(dictionary, from, to, (found) => {
        states[found - from] = MEMO_TRUE;
      });
      memo.set(states.subarray(0, to - from), from);
      return memo[code];
    };
  },
);

/** An array of its own for each thread. */
export const emptyArray = defineMaker('emptyArray', (length: number): Value[] => new Array(length).fill(undefined));

type List = readonly Value[] | null;

/** A row without values counts as one null. */
function combinations(lists: readonly List[]): Value[][] {
  return cartesianProduct(lists.map((list) => (list?.length ? list : [null])));
}

const HELPERS = {
  toLong,
  listOrNull,
  list: (compute: (...values: Value[]) => Value, ...lists: List[]) =>
    listOrNull(combinations(lists).map((values) => compute(...values))),
  arrays: (compute: (...values: Value[]) => Value, ...lists: List[]) =>
    combinations(lists).map((values) => compute(...values)),
  any: (test: (...values: Value[]) => number | null, ...lists: List[]) => {
    const results = combinations(lists).map((values) => test(...values));
    if (results.some((result) => result !== null && result > 0)) return 1;
    return results.includes(null) ? null : 0;
  },
};

export type HelperName = keyof typeof HELPERS;

export const helper = defineMaker('helper', (name: HelperName) => HELPERS[name]);
