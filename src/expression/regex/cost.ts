/** How long a text can be before a backtracking match of it might take a noticeable time. */
import { sumOf } from '../../base/collections.js';
import { firstIndex } from '../../base/search.js';
import type { RegexNode } from './tree.js';

/** Some tens of milliseconds. */
const MOST_STEPS = 1e7;
const LONGEST_CONSIDERED = 2 ** 16;

/** Any text shorter than this is quick, whatever is in it. */
export function quickTextLimit(root: RegexNode): number {
  return firstIndex(0, LONGEST_CONSIDERED, (length) => (length + 1) * stepsOf(root, length, 1) > MOST_STEPS);
}

/** A bound on the steps from one position, when each way of matching the node is followed by `after` more. */
function stepsOf(node: RegexNode, length: number, after: number): number {
  switch (node.kind) {
    case 'set':
    case 'anchor':
      return 1 + after;
    case 'backreference':
      return length + after;
    case 'capture':
      return stepsOf(node.body, length, after);
    case 'lookaround':
    case 'atomic':
      return stepsOf(node.body, length, 1) + after;
    case 'sequence':
      return node.items.reduceRight((rest, item) => stepsOf(item, length, rest), after);
    case 'choice':
      return sumOf(node.items, (item) => stepsOf(item, length, after));
    case 'repeat': {
      if (node.most <= 1) return stepsOf(node.body, length, after) + after;
      if (node.body.kind !== 'set') return Number.POSITIVE_INFINITY;
      const most = Math.min(node.most, length);
      return most + (1 + Math.max(0, most - node.least)) * after;
    }
  }
}
