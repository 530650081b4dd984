/**
 * Parses Druid's native expressions. Two rules differ from most languages: a sign binds tighter than `^`, so `-2^2` is
 * 4, and `&&` binds no tighter than `||`, so `a || b && c` is `(a || b) && c`.
 */
import { DruidError } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { call, column, doubleLiteral, type Expr, NULL, not, stringLiteral } from '../expr.js';
import { checkArity, publicFunctionNamed } from '../functions/index.js';
import { arrayLiteral, parseLongLiteral } from './literals.js';
import { syntaxError, type Token, tokenize } from './tokens.js';

/** The binder and the generator recurse over the tree, so its depth is what keeps them within the stack. */
export const MAX_EXPRESSION_DEPTH = 400;

/** From the loosest to the tightest. */
const LEVELS = [['&&', '||'], ['<', '<=', '>', '>=', '==', '!='], ['+', '-'], ['*', '/', '%'], ['^']];
const PRECEDENCE = new Map(LEVELS.flatMap((symbols, level) => symbols.map((symbol) => [symbol, level] as const)));
const ELEMENT_KINDS: readonly Token['kind'][] = ['string', 'long', 'double', 'null'];

export function parseExpression(text: string, variables: readonly string[] = []): Expr {
  return new Parser(text, variables).parseAll();
}

class Parser {
  private readonly tokens: Token[];
  private position = 0;
  private nesting = 0;
  /** A chain such as `a + b + c` deepens the tree without nesting the text. */
  private readonly heights = new Map<Expr, number>();

  constructor(
    private readonly source: string,
    private variables: readonly string[],
  ) {
    this.tokens = tokenize(source);
  }

  parseAll(): Expr {
    const expr = this.parseOperators();
    if (this.peek().kind !== 'end') throw this.unexpected('an operator or the end');
    return expr;
  }

  private parseOperators(leastLevel = 0): Expr {
    this.checkDepth(++this.nesting);
    let left = this.parseOperand();
    for (let level = this.nextLevel(); level >= leastLevel; level = this.nextLevel()) {
      const symbol = this.take().text;
      const operands = [left, this.parseOperators(symbol === '^' ? level : level + 1)];
      // A long list of conditions stays one flat call.
      while (level === 0 && this.accept(symbol)) operands.push(this.parseOperators(level + 1));
      left = this.measured(call(symbol, operands), operands);
    }
    this.nesting--;
    return left;
  }

  private nextLevel(): number {
    const { kind, text } = this.peek();
    return kind === 'symbol' ? (PRECEDENCE.get(text) ?? -1) : -1;
  }

  private parseOperand(): Expr {
    if (this.accept('-')) return this.parseNegation();
    if (this.accept('!')) {
      const operand = this.parseOperators(LEVELS.length);
      return this.measured(not(operand), [operand]);
    }
    if (this.accept('(')) {
      const inner = this.parseOperators();
      this.expect(')');
      return inner;
    }
    if (this.isAt('[')) return this.parseArray(undefined);
    if (this.peek().kind === 'symbol' || this.peek().kind === 'end') throw this.unexpected('a value');
    return this.parseWord(this.take());
  }

  /** The least long has no positive twin, so the sign is read as part of a number. */
  private parseNegation(): Expr {
    const token = this.peek();
    if (token.kind === 'long') return this.at(token, () => parseLongLiteral(`-${this.take().text}`));
    const operand = this.parseOperators(LEVELS.length);
    return this.measured(call('negate', [operand]), [operand]);
  }

  private parseWord(token: Token): Expr {
    const { kind, text } = token;
    if (kind === 'null') return NULL;
    if (kind === 'string') return stringLiteral(text);
    if (kind === 'long') return this.at(token, () => parseLongLiteral(text));
    if (kind === 'double') return doubleLiteral(Number(text));
    if (kind === 'arrayType') return this.parseArray(text);
    if (this.accept('(')) return this.parseCall(token);
    return this.variables.includes(text) ? { kind: 'variable', name: text } : column(text);
  }

  private parseArray(prefix: string | undefined): Expr {
    const start = this.peek();
    this.expect('[');
    const elements = this.parseList(']', () => {
      if (ELEMENT_KINDS.includes(this.peek().kind)) return this.take();
      throw this.unexpected('a string, a number without a sign or null (array(...) takes any value)');
    });
    return this.at(start, () => arrayLiteral(prefix, elements));
  }

  private parseCall(name: Token): Expr {
    const definition = this.at(name, () => publicFunctionNamed(name.text));
    const takesLambda = 'lambdaParameters' in definition;
    const args = this.parseList(')', (index) =>
      takesLambda && index === 0 ? this.parseLambda() : this.parseOperators(),
    );
    this.at(name, () => checkArity(definition, args.length));
    this.at(name, () => definition.checkSyntax?.(args));
    return this.measured(call(definition.name, args), args);
  }

  private parseLambda(): Expr {
    const takeName = () => {
      if (this.peek().kind === 'name') return this.take().text;
      throw this.unexpected('a lambda such as (x) -> x + 1');
    };
    const parameters = this.accept('(') ? this.parseList(')', takeName) : [takeName()];
    this.expect('->');
    const outer = this.variables;
    this.variables = [...outer, ...parameters];
    const body = this.parseOperators();
    this.variables = outer;
    return this.measured({ kind: 'lambda', parameters, body }, [body]);
  }

  private parseList<Item>(closer: string, parseItem: (index: number) => Item): Item[] {
    const items: Item[] = [];
    if (this.accept(closer)) return items;
    do items.push(parseItem(items.length));
    while (this.accept(','));
    this.expect(closer);
    return items;
  }

  private measured(expr: Expr, children: readonly Expr[]): Expr {
    const height = 1 + children.reduce((tallest, child) => Math.max(tallest, this.heights.get(child) ?? 0), 0);
    this.checkDepth(height);
    this.heights.set(expr, height);
    return expr;
  }

  private checkDepth(depth: number): void {
    if (depth <= MAX_EXPRESSION_DEPTH) return;
    const problem = `it is nested more than ${MAX_EXPRESSION_DEPTH} deep; make it flatter`;
    throw syntaxError(this.source, this.peek().offset, problem);
  }

  private peek(): Token {
    return this.tokens[this.position];
  }

  private take(): Token {
    return this.tokens[this.position++];
  }

  private isAt(symbol: string): boolean {
    return this.peek().kind === 'symbol' && this.peek().text === symbol;
  }

  private accept(symbol: string): boolean {
    if (!this.isAt(symbol)) return false;
    this.position++;
    return true;
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol)) throw this.unexpected(`"${symbol}"`);
  }

  private unexpected(expected: string): DruidError {
    const { kind, text, offset } = this.peek();
    return syntaxError(this.source, offset, `expected ${expected} but got ${kind === 'end' ? 'the end' : show(text)}`);
  }

  /** Adds the position of `token` to any mistake that `action` reports. */
  private at<Result>(token: Token, action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw error instanceof DruidError ? syntaxError(this.source, token.offset, error.message) : error;
    }
  }
}
