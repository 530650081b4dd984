/** Bounds on the work of a backtracking match. With `RegExp` far quicker than RE2, it is used wherever it is safe. */
import { sumOf } from '../../base/collections.js';
import { isAnchored } from './literals.js';
import type { RegexNode } from './tree.js';

/** About what RE2's slowest path costs. */
const MOST_STEPS_PER_CHARACTER = 1000;
const LONGEST_CONSIDERED = 4096;
const GROWTH = 1.25;

/** Any text shorter than this is quick, whatever is in it. */
export function quickTextLimit(root: RegexNode): number {
  const isTriedOnce = isAnchored(root);
  const stepsPerCharacter = (length: number) => stepsOf(root, length, 1) / (isTriedOnce ? length + 1 : 1);
  let limit = 0;
  for (let length = 0; length < LONGEST_CONSIDERED; length = Math.ceil((length + 1) * GROWTH)) {
    if (stepsPerCharacter(length) > MOST_STEPS_PER_CHARACTER) break;
    limit = length + 1;
  }
  return limit;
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
