/** The parser's position among the tokens, and the small steps that every rule of the grammar is made of. */
import type { DruidError } from '../../base/errors.js';
import { sqlError } from './place.js';
import { RESERVED_WORDS } from './reserved.js';
import { type Token, tokenize } from './tokens.js';

/** The height of the tallest syntax tree. Everything that walks a tree recurses, and has to fit the stack. */
const MAX_DEPTH = 400;
const TOO_DEEP = `The statement is nested more than ${MAX_DEPTH} levels deep; split it into smaller ones`;
const LONGEST_TOKEN_SHOWN = 40;

export class Cursor {
  parameterCount = 0;
  private readonly tokens: readonly Token[];
  private readonly closers: ReadonlyMap<number, number>;
  private index = 0;
  /** The levels around the rule being read, and the levels that it has built so far. */
  private depth = 0;
  private height = 0;

  constructor(readonly text: string) {
    this.tokens = tokenize(text);
    this.closers = matchParentheses(text, this.tokens);
  }

  get at(): number {
    return this.peek().at;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? this.tokens[this.tokens.length - 1];
  }

  /** The token after the parentheses that open `ahead` tokens from here. */
  peekPastParentheses(ahead: number): Token {
    const closer = this.closers.get(this.index + ahead) ?? this.tokens.length;
    return this.peek(closer + 1 - this.index);
  }

  next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  /** Whether these keywords and symbols come next, in this order. */
  sees(...keys: string[]): boolean {
    return this.areNext(keys);
  }

  accept(...keys: string[]): boolean {
    const isThere = this.areNext(keys);
    if (isThere) this.index += keys.length;
    return isThere;
  }

  /** The grammar asks this many times for each token, and mostly before V8 has optimized anything. */
  private areNext(keys: readonly string[]): boolean {
    for (let ahead = 0; ahead < keys.length; ahead++) if (this.peek(ahead).key !== keys[ahead]) return false;
    return true;
  }

  acceptOneOf<const Key extends string>(...keys: Key[]): Key | undefined {
    return keys.includes(this.peek().key as Key) ? (this.next().key as Key) : undefined;
  }

  expect(...keys: string[]): void {
    for (const key of keys) this.expectOneOf(key);
  }

  expectOneOf<const Key extends string>(...keys: Key[]): Key {
    const key = this.acceptOneOf(...keys);
    if (key === undefined) throw this.unexpected(`expected ${keys.join(' or ')}`);
    return key;
  }

  expectString(): string {
    if (this.peek().kind !== 'string') throw this.unexpected('expected text in single quotes');
    return this.next().text;
  }

  seesName(ahead = 0): boolean {
    const { kind, key } = this.peek(ahead);
    return kind === 'quotedName' || (kind === 'word' && !RESERVED_WORDS.has(key));
  }

  name(): string {
    const { kind } = this.peek();
    if (this.seesName()) return this.next().text;
    if (kind === 'word') throw this.reservedWord();
    throw this.unexpected(kind === 'string' ? 'a name goes in double quotes, not single ones' : 'expected a name');
  }

  /** `a.b.c`. It stops before the dot of `a.*`. */
  path(): string[] {
    const path = [this.name()];
    while (!this.sees('.', '*') && this.accept('.')) path.push(this.name());
    return path;
  }

  /** `(a, b)`. */
  names(): string[] {
    return this.parenthesized(() => this.list(() => this.name()));
  }

  /** One item or more, with commas between them. */
  list<Item>(readItem: (cursor: Cursor) => Item): Item[] {
    const items = [readItem(this)];
    while (this.accept(',')) items.push(readItem(this));
    return items;
  }

  parenthesized<Inner>(read: (cursor: Cursor) => Inner): Inner {
    this.expect('(');
    const inner = read(this);
    this.expect(')');
    return inner;
  }

  /** Reads one level further down the tree. Every cycle in the grammar passes through here. */
  nested<Inner>(read: () => Inner): Inner {
    const heightOfSiblings = this.height;
    this.height = 0;
    this.depth++;
    this.checkDepth();
    const inner = read();
    this.depth--;
    this.height = Math.max(heightOfSiblings, this.height + 1);
    return inner;
  }

  /** Counts a node that is put on top of what was just read, as each `+` of `a + b + c` is. */
  grow(): void {
    this.height++;
    this.checkDepth();
  }

  error(at: number, problem: string): DruidError {
    return sqlError(this.text, at, problem);
  }

  unexpected(cure: string): DruidError {
    const { kind, at, end } = this.peek();
    const written = kind === 'end' ? '<EOF>' : this.text.slice(at, Math.min(end, at + LONGEST_TOKEN_SHOWN));
    return this.error(at, `Received an unexpected token [${written}]; ${cure}`);
  }

  /** `expected` says what would be right if the word was not meant as a name. */
  reservedWord(expected = 'a name'): DruidError {
    const { key, text } = this.peek();
    return this.unexpected(
      `expected ${expected}. ${key} is a reserved word: to use it as a name, quote it as "${text}"`,
    );
  }

  private checkDepth(): void {
    if (this.depth + this.height > MAX_DEPTH) throw this.error(this.at, TOO_DEEP);
  }
}

/** The index of each `)`, by the index of its `(`. */
function matchParentheses(text: string, tokens: readonly Token[]): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach(({ key, at }, index) => {
    if (key === '(') open.push(index);
    if (open.length > MAX_DEPTH) throw sqlError(text, at, TOO_DEEP);
    const opener = key === ')' ? open.pop() : undefined;
    if (opener !== undefined) closers.set(opener, index);
  });
  return closers;
}
