/** Builds the nodes that several rules of the grammar make. */
import type { Call, Literal, Node } from './tree.js';

export function operation(at: number, name: string, ...args: Node[]): Call {
  return { kind: 'call', at, name, args };
}

export function negatedIf(isNegated: boolean, condition: Node): Node {
  return isNegated ? operation(condition.at, 'NOT', condition) : condition;
}

/** One call for a whole chain of AND or of OR, so that a long chain makes no deep tree. */
export function junction(name: 'AND' | 'OR', args: readonly Node[]): Node {
  return args.length === 1 ? args[0] : { kind: 'call', at: args[0].at, name, args };
}

export function stringLiteral(at: number, value: string): Literal {
  return { kind: 'string', at, value };
}

/** The members of `(a, b)`. Any other expression is its own one member. */
export function membersOf(node: Node): readonly Node[] {
  return node.kind === 'row' ? node.values : [node];
}
