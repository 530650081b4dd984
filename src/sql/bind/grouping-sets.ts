/** Spells out ROLLUP, CUBE and GROUPING SETS. */
import { limitExceeded } from '../../base/errors.js';
import type { GroupItem, Node } from '../syntax/tree.js';

const MOST_GROUPING_SETS = 4096;

export function groupingSetsOf<Key>(items: readonly GroupItem[], keyOf: (node: Node) => Key): Key[][] {
  const setsOf = (item: GroupItem): Key[][] => {
    if (item.kind === 'keys') return [item.keys.map(keyOf)];
    const parts = item.items.flatMap(setsOf);
    if (item.kind === 'GROUPING SETS') return parts;
    if (item.kind === 'CUBE') return product(parts.map((part) => [part, []]));
    return [...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).flat()), []];
  };
  return product(items.map(setsOf));
}

/** Every way to take one set from each list. */
function product<Key>(choices: readonly Key[][][]): Key[][] {
  if (choices.reduce((count, choice) => count * choice.length, 1) > MOST_GROUPING_SETS) {
    throw limitExceeded(`GROUP BY makes more than ${MOST_GROUPING_SETS} grouping sets; list the ones that you need`);
  }
  return choices.reduce((sets, choice) => sets.flatMap((set) => choice.map((added) => [...set, ...added])), [[]]);
}

/** Druid's order, whatever was written: of two sets, the first to have a key that the other lacks comes first. */
export function orderSets<Key>(sets: readonly Key[][], keys: readonly Key[]): Key[][] {
  return sets.toSorted((a, b) => {
    const deciding = keys.find((key) => a.includes(key) !== b.includes(key));
    if (deciding === undefined) return 0;
    return a.includes(deciding) ? -1 : 1;
  });
}
