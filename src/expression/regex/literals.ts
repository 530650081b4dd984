/** The plain text that a match must have, which is far quicker to look for than the pattern is. */
import type { ParsedRegex, RegexNode } from './tree.js';

export interface RequiredText {
  /** Every matching text starts with this. */
  readonly prefix: string;
  /** Every matching text contains one of these. With none, nothing is known. */
  readonly fragments: readonly string[];
  readonly ignoresCase: boolean;
}

/** Each fragment costs a pass over a dictionary. */
const MOST_FRAGMENTS = 4;

export function requiredText({ root, ignoresCase }: ParsedRegex): RequiredText {
  const [first, ...rest] = flatten(root);
  const isAnchored = first?.kind === 'anchor' && first.at === 'start' && !ignoresCase;
  const prefix = isAnchored ? literalRuns(rest)[0] : '';
  return { prefix, fragments: fragmentsOf(root), ignoresCase };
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

function fragmentsOf(node: RegexNode): readonly string[] {
  const nodes = flatten(node);
  const candidates = [...literalRuns(nodes).map((run) => [run]), ...nodes.map(fragmentsInside)];
  return candidates.reduce((best, candidate) => (shortest(candidate) > shortest(best) ? candidate : best), []);
}

function fragmentsInside(node: RegexNode): readonly string[] {
  if (node.kind === 'repeat' && node.least > 0) return fragmentsOf(node.body);
  if (node.kind !== 'choice') return [];
  const each = node.items.map(fragmentsOf);
  return each.every(({ length }) => length > 0) && each.flat().length <= MOST_FRAGMENTS ? each.flat() : [];
}

function shortest(fragments: readonly string[]): number {
  return fragments.length === 0 ? 0 : Math.min(...fragments.map(({ length }) => length));
}
