/** Reads Java's syntax for regular expressions. */
import { type DruidError, invalidInput, notSupported } from '../../base/errors.js';
import { getField } from '../../base/json.js';
import { MAX_REQUEST_DEPTH, show } from '../../base/schema.js';
import { codeRange, dotClass, escapedClass, LAST_CODE_POINT, namedClass, otherCases } from './classes.js';
import type { Anchor, CharacterSet, ParsedRegex, RegexNode, SetMember } from './tree.js';

const ESCAPED_ANCHORS: Readonly<Record<string, Anchor>> = {
  A: 'start',
  z: 'end',
  Z: 'lastLineEnd',
  b: 'wordEdge',
  B: 'notWordEdge',
};
const CONTROL_CHARACTERS: Readonly<Record<string, number>> = { t: 9, n: 10, f: 12, r: 13, a: 7, e: 27 };
const ANY_LINE_BREAK = String.raw`\r\n|\v`;
const QUOTED_OR_ESCAPED = /\\Q(.*?)(?:\\E|$)|\\./gs;

export function parseRegex(pattern: string): ParsedRegex {
  return new Parser(pattern).parse();
}

export function badPattern(pattern: string, problem: string): DruidError {
  return invalidInput('', `${show(pattern)} is not a valid regular expression: ${problem}`);
}

/** Turns `\Qa.b\E` into escapes, so that the parser meets quoting nowhere. */
function unquote(pattern: string): string {
  const escapeAll = (text: string) => text.replace(/./gsu, (one) => `\\x{${one.codePointAt(0)?.toString(16)}}`);
  return pattern.replace(QUOTED_OR_ESCAPED, (whole, quoted?: string) =>
    quoted === undefined ? whole : escapeAll(quoted),
  );
}

class Parser {
  private readonly text: string;
  private position = 0;
  private depth = 0;
  /** The letters of the flags in force. */
  private flags = '';
  private groupCount = 0;
  private readonly groupNames = new Map<string, number>();
  private ignoresCase = false;

  constructor(private readonly pattern: string) {
    this.text = unquote(pattern);
  }

  parse(): ParsedRegex {
    const root = this.choice();
    if (this.position < this.text.length) this.fail('a ")" closes nothing; write \\) for the character itself');
    return { root, groupCount: this.groupCount, groupNames: this.groupNames, ignoresCase: this.ignoresCase };
  }

  private choice(): RegexNode {
    const items = [this.sequence()];
    while (this.take(/\|/y)) items.push(this.sequence());
    return items.length === 1 ? items[0] : { kind: 'choice', items };
  }

  private sequence(): RegexNode {
    const items: RegexNode[] = [];
    while (!this.take(/(?=[|)]|$)/y)) items.push(this.repeated(this.atom()));
    return { kind: 'sequence', items };
  }

  private repeated(body: RegexNode): RegexNode {
    const quantifier = this.take(/(?:([?*+])|\{(\d+)(,?)(\d*)\})([?+]?)/y);
    if (!quantifier) return body;
    const [, symbol, from, comma, to, mode] = quantifier;
    const least = symbol ? Number(symbol === '+') : Number(from);
    const isOpen = symbol ? symbol !== '?' : comma !== '' && to === '';
    const most = isOpen ? Number.POSITIVE_INFINITY : Number(symbol ? 1 : to || from);
    const repeat: RegexNode = { kind: 'repeat', body, least, most, isLazy: mode === '?' };
    return mode === '+' ? { kind: 'atomic', body: repeat } : repeat;
  }

  private atom(): RegexNode {
    if (this.take(/\(/y)) return this.nested(() => this.group());
    if (this.take(/\[/y)) return this.nested(() => this.bracketed());
    if (this.take(/\./y)) return { kind: 'set', members: dotClass(this.flags.includes('s')) };
    if (this.take(/\^/y)) return { kind: 'anchor', at: this.flags.includes('m') ? 'lineStart' : 'start' };
    if (this.take(/\$/y)) return { kind: 'anchor', at: this.flags.includes('m') ? 'lineEnd' : 'lastLineEnd' };
    if (this.take(/\\R/y)) return parseRegex(ANY_LINE_BREAK).root;
    const stray = this.take(/[?*+{]/y)?.[0];
    if (stray) this.fail(`a "${stray}" repeats nothing; write \\${stray} for the character itself`);
    const anchor = this.take(/\\([AzZbB])/y);
    if (anchor) return { kind: 'anchor', at: ESCAPED_ANCHORS[anchor[1]] };
    const group = this.referencedGroup();
    if (group !== undefined) return { kind: 'backreference', group };
    const members = this.namedMembers();
    if (members) return { kind: 'set', members };
    const code = this.character();
    return { kind: 'set', members: this.range(code, code), literal: String.fromCodePoint(code) };
  }

  private group(): RegexNode {
    const outerFlags = this.flags;
    const change = this.take(/\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])/y);
    if (change) this.changeFlags(change[1], change[2] ?? '');
    if (change?.[3] === ')') return { kind: 'sequence', items: [] };
    const node = change ? this.choice() : this.groupContent();
    if (!this.take(/\)/y)) this.fail('a "(" is never closed; write \\( for the character itself');
    this.flags = outerFlags;
    return node;
  }

  private groupContent(): RegexNode {
    if (this.take(/\?>/y)) return { kind: 'atomic', body: this.choice() };
    const operator = this.take(/\?<?[=!]/y)?.[0];
    if (operator) return { kind: 'lookaround', operator, body: this.choice() };
    const group = ++this.groupCount;
    const name = this.take(/\?<([a-zA-Z][a-zA-Z\d]*)>/y)?.[1];
    if (name && this.groupNames.has(name)) this.fail(`two groups are named ${name}`);
    if (name) this.groupNames.set(name, group);
    if (!name && this.take(/\?/y)) this.fail('a "(?" starts no kind of group that Java has');
    return { kind: 'capture', group, body: this.choice() };
  }

  private changeFlags(added: string, removed: string): void {
    const lacking = /[dUc]/.exec(added)?.[0];
    if (lacking) throw notSupported(`The flag (?${lacking}) in a regular expression`);
    if (/[^imsuxdUc]/.test(added + removed)) this.fail('the flags are i, m, s, u and x');
    this.flags = [...new Set(this.flags + added)].filter((flag) => !removed.includes(flag)).join('');
    this.ignoresCase ||= this.flags.includes('i');
  }

  private referencedGroup(): number | undefined {
    const reference = this.take(/\\(?:([1-9])|k<(\w+)>)/y);
    if (!reference) return undefined;
    if (this.flags.includes('i')) throw notSupported('A backreference that ignores case');
    const [, digit, name] = reference;
    if (name) return this.groupNames.get(name) ?? this.fail(`no group is named ${name}`);
    let group = Number(digit);
    // Another digit belongs to the reference only while there is such a group.
    while (Number(`${group}${/\d/.exec(this.text.charAt(this.position))?.[0]}`) <= this.groupCount) {
      group = group * 10 + Number(this.text[this.position++]);
    }
    return group;
  }

  private bracketed(): CharacterSet {
    const isNegated = this.take(/\^/y) !== null;
    const operands: SetMember[][] = [[]];
    // A "]" that comes first is a member.
    do {
      if (this.take(/$/y)) this.fail('a "[" is never closed; write \\[ for the character itself');
      if (this.take(/&&/y)) operands.push([]);
      else operands[operands.length - 1].push(...this.member());
    } while (!this.take(/\]/y));
    const sets = operands.filter(({ length }) => length > 0).map((members): CharacterSet => ({ kind: 'set', members }));
    return { kind: 'set', isNegated, members: operands.length === 1 ? operands[0] : [{ kind: 'intersection', sets }] };
  }

  private member(): readonly SetMember[] {
    if (this.take(/\[/y)) return [this.nested(() => this.bracketed())];
    const named = this.namedMembers();
    if (named) return named;
    const first = this.character();
    const last = this.take(/-(?=[^[\]])/y) ? this.character() : first;
    if (last < first) this.fail('a range of characters runs backwards');
    return this.range(first, last);
  }

  private namedMembers(): SetMember[] | undefined {
    const letter = this.take(/\\([dwshv])/iy)?.[1];
    if (letter) return escapedClass(letter);
    const property = this.take(/\\([pP])(?:\{([\w=]+)\}|([A-Z]))/y);
    if (!property) return undefined;
    return namedClass(property[2] ?? property[3], property[1] === 'P', this.flags.includes('i'));
  }

  private range(first: number, last: number): SetMember[] {
    const range = codeRange(first, last);
    if (!this.flags.includes('i')) return [range];
    return [range, ...otherCases(range, this.flags.includes('u') ? 'unicode' : 'ascii')];
  }

  /** The code point of one character, however it is spelled. */
  private character(): number {
    const plain = this.take(/([^\\])|\\([^a-zA-Z\d])/uy);
    if (plain) return (plain[1] ?? plain[2]).codePointAt(0) as number;
    const pair = this.take(/\\u([dD][89abAB]\p{AHex}{2})\\u([dD][c-fC-F]\p{AHex}{2})/uy);
    if (pair) return String.fromCharCode(...pair.slice(1).map(fromHex)).codePointAt(0) as number;
    const hex = this.take(/\\(?:x\{(\p{AHex}+)\}|x(\p{AHex}{2})|u(\p{AHex}{4}))/uy);
    if (hex && fromHex(hex[1] ?? '0') > LAST_CODE_POINT) this.fail(`${hex[0]} is not a character`);
    if (hex) return fromHex(hex[1] ?? hex[2] ?? hex[3]);
    const octal = this.take(/\\0([0-3][0-7]{2}|[0-7]{1,2})/y);
    if (octal) return Number.parseInt(octal[1], 8);
    const control = this.take(/\\c(.)/y);
    if (control) return control[1].charCodeAt(0) ^ 0x40;
    const letter = this.take(/\\(.)/y)?.[1] ?? '';
    if (/[GXN]/.test(letter)) throw notSupported(`The escape \\${letter} in a regular expression`);
    return getField(CONTROL_CHARACTERS, letter) ?? this.fail(`"\\${letter}" means nothing; write \\\\ for a backslash`);
  }

  private nested<T>(read: () => T): T {
    if (++this.depth > MAX_REQUEST_DEPTH) this.fail(`it is nested more than ${MAX_REQUEST_DEPTH} deep`);
    const node = read();
    this.depth--;
    return node;
  }

  /** Moves past `token` if it comes next. Under the flag `x`, white space and comments may come before it. */
  private take(token: RegExp): RegExpExecArray | null {
    if (this.flags.includes('x')) while (this.advance(/[ \t-\r]+|#.*/y));
    return this.advance(token);
  }

  private advance(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.position;
    const match = token.exec(this.text);
    if (match) this.position = token.lastIndex;
    return match;
  }

  private fail(problem: string): never {
    throw badPattern(this.pattern, problem);
  }
}

function fromHex(digits: string): number {
  return Number.parseInt(digits, 16);
}
