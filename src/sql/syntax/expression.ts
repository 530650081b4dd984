/**
 * Operators, by precedence climbing. The order is Calcite's, which has two surprises: `||` binds as tightly as `*`,
 * and `a = b IS NULL` tests `a = b`.
 */
import type { Cursor } from './cursor.js';
import { junction, negatedIf, operation } from './nodes.js';
import { parseQuery, seesParenthesizedQuery } from './query.js';
import { parseTerm } from './term.js';
import type { Node } from './tree.js';

/** From the loosest to the tightest. */
const LEVEL = { or: 1, and: 2, not: 3, is: 4, comparison: 5, membership: 6, sum: 7, product: 8, sign: 9 } as const;

interface Infix {
  readonly level: number;
  /** Starts at the operator. */
  readonly parse: (cursor: Cursor, left: Node, level: number) => Node;
}

const INFIXES = new Map<string, Infix>(
  (
    [
      [['OR'], LEVEL.or, parseJunction],
      [['AND'], LEVEL.and, parseJunction],
      [['IS'], LEVEL.is, parseIs],
      [['=', '<>', '!=', '<', '<=', '>', '>='], LEVEL.comparison, parseComparison],
      [['NOT', 'IN', 'BETWEEN', 'LIKE', 'SIMILAR'], LEVEL.membership, parseMembership],
      [['+', '-'], LEVEL.sum, parseBinary],
      [['*', '/', '||'], LEVEL.product, parseBinary],
    ] as const
  ).flatMap(([keys, level, parse]) => keys.map((key) => [key, { level, parse }] as const)),
);

const DISTINCTNESS: Infix = { level: LEVEL.comparison, parse: parseDistinctness };
const OPPOSITES: Readonly<Record<string, string>> = { '=': '<>', '<': '>=', '<=': '>', '>': '<=', '>=': '<' };
const NO_ILIKE = 'Druid has no ILIKE: write LOWER(value) LIKE a pattern in lower case';

export function parseExpression(cursor: Cursor): Node {
  return parseAbove(cursor, 0);
}

export function parseExpressions(cursor: Cursor): Node[] {
  return cursor.list(parseExpression);
}

/** An expression that stops before IN and before every comparison. */
export function parseArithmetic(cursor: Cursor): Node {
  return parseAbove(cursor, LEVEL.membership);
}

export function parseSignedTerm(cursor: Cursor): Node {
  return parseAbove(cursor, LEVEL.sign);
}

/** An expression whose operators all bind more tightly than `level`. */
function parseAbove(cursor: Cursor, level: number): Node {
  return cursor.nested(() => {
    let left = parsePrefixed(cursor);
    for (let infix = infixAt(cursor); infix && infix.level > level; infix = infixAt(cursor)) {
      cursor.grow();
      left = infix.parse(cursor, left, infix.level);
    }
    return left;
  });
}

function infixAt(cursor: Cursor): Infix | undefined {
  const { key } = cursor.peek();
  if (key === 'IS' && (cursor.sees('IS', 'DISTINCT') || cursor.sees('IS', 'NOT', 'DISTINCT'))) return DISTINCTNESS;
  if (cursor.sees('ILIKE') && cursor.peek(1).kind === 'string') throw cursor.unexpected(NO_ILIKE);
  if (cursor.sees(':', ':')) throw cursor.unexpected('write CAST(value AS type)');
  return INFIXES.get(key);
}

function parsePrefixed(cursor: Cursor): Node {
  const { at } = cursor;
  if (cursor.accept('NOT')) return operation(at, 'NOT', parseAbove(cursor, LEVEL.not));
  if (cursor.accept('+')) return parseSignedTerm(cursor);
  if (!cursor.accept('-')) return parseTerm(cursor);
  const operand = parseSignedTerm(cursor);
  if (operand.kind !== 'number') return operation(at, 'NEGATE', operand);
  return { kind: 'number', at, text: operand.text.startsWith('-') ? operand.text.slice(1) : `-${operand.text}` };
}

function parseBinary(cursor: Cursor, left: Node, level: number): Node {
  return operation(left.at, cursor.next().key, left, parseAbove(cursor, level));
}

function parseJunction(cursor: Cursor, left: Node, level: number): Node {
  const name = level === LEVEL.and ? 'AND' : 'OR';
  const args = [left];
  while (cursor.accept(name)) args.push(parseAbove(cursor, level));
  return junction(name, args);
}

function parseIs(cursor: Cursor, left: Node): Node {
  cursor.expect('IS');
  const isNegated = cursor.accept('NOT');
  const state = cursor.expectOneOf('NULL', 'TRUE', 'FALSE', 'UNKNOWN');
  return negatedIf(isNegated, operation(left.at, `IS ${state}`, left));
}

function parseDistinctness(cursor: Cursor, left: Node, level: number): Node {
  cursor.expect('IS');
  const isNegated = cursor.accept('NOT');
  cursor.expect('DISTINCT', 'FROM');
  return negatedIf(isNegated, operation(left.at, 'IS DISTINCT FROM', left, parseAbove(cursor, level)));
}

function parseComparison(cursor: Cursor, left: Node, level: number): Node {
  const { key, at } = cursor.next();
  const name = key === '!=' ? '<>' : key;
  if (cursor.sees('=')) throw cursor.unexpected('write a single = to compare');
  const quantifier = cursor.acceptOneOf('ANY', 'SOME', 'ALL');
  if (!quantifier) return operation(left.at, name, left, parseAbove(cursor, level));
  const isAll = quantifier === 'ALL';
  if (name === (isAll ? '<>' : '=')) return negatedIf(isAll, parseIn(cursor, left));
  if (seesParenthesizedQuery(cursor)) {
    const operator = isAll ? OPPOSITES[name] : name;
    return negatedIf(isAll, { kind: 'inQuery', at, value: left, query: cursor.parenthesized(parseQuery), operator });
  }
  const comparisons = cursor.parenthesized(parseExpressions).map((right) => operation(left.at, name, left, right));
  return junction(isAll ? 'AND' : 'OR', comparisons);
}

function parseMembership(cursor: Cursor, left: Node): Node {
  const isNegated = cursor.accept('NOT');
  if (cursor.sees('ILIKE')) throw cursor.unexpected(NO_ILIKE);
  const keyword = cursor.expectOneOf('IN', 'BETWEEN', 'LIKE', 'SIMILAR');
  if (keyword === 'IN') return negatedIf(isNegated, parseIn(cursor, left));
  if (keyword === 'BETWEEN') return negatedIf(isNegated, parseBetween(cursor, left));
  if (keyword === 'SIMILAR') cursor.expect('TO');
  const args = [left, parseArithmetic(cursor)];
  if (cursor.accept('ESCAPE')) args.push(parseArithmetic(cursor));
  return negatedIf(isNegated, operation(left.at, keyword === 'LIKE' ? 'LIKE' : 'SIMILAR TO', ...args));
}

function parseIn(cursor: Cursor, value: Node): Node {
  const { at } = value;
  if (seesParenthesizedQuery(cursor)) return { kind: 'inQuery', at, value, query: cursor.parenthesized(parseQuery) };
  return { kind: 'inList', at, value, list: cursor.parenthesized(parseExpressions) };
}

function parseBetween(cursor: Cursor, value: Node): Node {
  const isSymmetric = cursor.acceptOneOf('SYMMETRIC', 'ASYMMETRIC') === 'SYMMETRIC';
  const low = parseArithmetic(cursor);
  cursor.expect('AND');
  const high = parseArithmetic(cursor);
  const between = operation(value.at, 'BETWEEN', value, low, high);
  return isSymmetric ? junction('OR', [between, operation(value.at, 'BETWEEN', value, high, low)]) : between;
}
