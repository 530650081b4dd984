/** The plain text that a match must have, which is far quicker to look for than the pattern is. */
import type { ParsedRegex, RegexNode } from './tree.js';

type Choices = readonly string[];

export interface RequiredText {
  /** Every matching text starts with this. */
  readonly prefix: string;
  /** Every matching text contains a fragment from each of these lists. */
  readonly fragments: readonly Choices[];
  readonly ignoresCase: boolean;
}

/** Each fragment costs a pass over a dictionary, and one of a single character rules little out. */
const MOST_CHOICES = 4;
const MOST_LISTS = 2;
const SHORTEST_FRAGMENT = 2;

export function requiredText({ root, ignoresCase }: ParsedRegex): RequiredText {
  const prefix = isAnchored(root) && !ignoresCase ? literalRuns(flatten(root).slice(1))[0] : '';
  return { prefix, fragments: fragmentsOf(root).slice(0, MOST_LISTS), ignoresCase };
}

/** Whether a match can begin only at the start of the text. */
export function isAnchored(root: RegexNode): boolean {
  const first = flatten(root).at(0);
  return first?.kind === 'anchor' && first.at === 'start';
}

/** The nodes that match one after another. */
function flatten(node: RegexNode): RegexNode[] {
  if (node.kind === 'sequence') return node.items.flatMap(flatten);
  return node.kind === 'capture' ? flatten(node.body) : [node];
}

/** The runs of literal characters, starting with the one at the front, which may be empty. */
function literalRuns(nodes: readonly RegexNode[]): string[] {
  const runs = [''];
  for (const node of nodes) {
    if (node.kind === 'set' && node.literal !== undefined) runs[runs.length - 1] += node.literal;
    else runs.push('');
  }
  return runs;
}

/** With the longest first, as those are likely to be the rarest. */
function fragmentsOf(node: RegexNode): Choices[] {
  const nodes = flatten(node);
  const runs = literalRuns(nodes).filter(({ length }) => length >= SHORTEST_FRAGMENT);
  return [...runs.map((run) => [run]), ...nodes.flatMap(fragmentsInside)].sort((a, b) => shortest(b) - shortest(a));
}

function fragmentsInside(node: RegexNode): Choices[] {
  if (node.kind === 'repeat' && node.least > 0) return fragmentsOf(node.body);
  if (node.kind !== 'choice') return [];
  const best = node.items.map((item) => fragmentsOf(item).at(0) ?? []);
  return best.every(({ length }) => length > 0) && best.flat().length <= MOST_CHOICES ? [best.flat()] : [];
}

function shortest(choices: Choices): number {
  return Math.min(...choices.map(({ length }) => length));
}
