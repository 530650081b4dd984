/** Finds the calls and subqueries in the expressions of one SELECT, without entering the subqueries. */
import type { Node, Window } from '../syntax/tree.js';

export function* nodesIn(roots: readonly (Node | undefined)[]): Generator<Node> {
  const pending = roots.filter((root) => root !== undefined).reverse();
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    for (const child of childrenOf(node).toReversed()) if (child) pending.push(child);
  }
}

export function nodesOfWindow({ partitionBy, orderBy }: Window): Node[] {
  return [...partitionBy, ...orderBy.map(({ value }) => value)];
}

function childrenOf(node: Node): readonly (Node | undefined)[] {
  switch (node.kind) {
    case 'call':
      return [...node.args, node.filter, ...(node.over ? nodesOfWindow(node.over) : [])];
    case 'cast':
    case 'inQuery':
      return [node.value];
    case 'case':
      return [...node.branches.flatMap(({ when, result }) => [when, result]), node.otherwise];
    case 'row':
      return node.values;
    case 'inList':
      return [node.value, ...node.list];
    default:
      return [];
  }
}

/** The conditions that AND joins at the top of a clause. */
export function conjunctsIn(node: Node | undefined): Node[] {
  if (!node) return [];
  return node.kind === 'call' && node.name === 'AND' ? node.args.flatMap(conjunctsIn) : [node];
}
