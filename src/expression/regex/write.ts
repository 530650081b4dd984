/** Writes a parsed regular expression for RE2, or for `RegExp`. Every character is an escape. */
import type { Anchor, ParsedRegex, RegexNode, SetMember } from './tree.js';

export type Dialect = 're2' | 'javascript';

const BREAK = String.raw`[\n\r\x85\u2028\u2029]`;
const NOT_INSIDE_CRLF = String.raw`(?!(?<=\r)\n)`;

/** RE2's line anchors are Java's only in text without line breaks, where they mean the ends of the text. */
const ANCHORS: Readonly<Record<Anchor, Record<Dialect, string>>> = {
  start: { re2: '^', javascript: '^' },
  end: { re2: '$', javascript: '$' },
  lastLineEnd: { re2: '$', javascript: String.raw`(?=(?:\r\n|${BREAK})?$)${NOT_INSIDE_CRLF}` },
  lineStart: { re2: '^', javascript: `(?<=^|${BREAK})(?!$)${NOT_INSIDE_CRLF}` },
  lineEnd: { re2: '$', javascript: `(?=${BREAK}|$)${NOT_INSIDE_CRLF}` },
  wordEdge: { re2: String.raw`\b`, javascript: String.raw`\b` },
  notWordEdge: { re2: String.raw`\B`, javascript: String.raw`\B` },
};

/** The texts in which RE2 would misread an anchor. */
const MISREAD_TEXTS: Partial<Record<Anchor, string>> = {
  lastLineEnd: `${BREAK}$`,
  lineStart: `${BREAK}|^$`,
  lineEnd: BREAK,
};

export interface WrittenRegex {
  readonly source: string;
  /** For `RegExp`. Only `v` allows sets inside sets, but it is several times slower than `u`. */
  readonly unicodeFlag: 'u' | 'v';
  /** It uses something that RE2 lacks. */
  readonly needsBacktracking: boolean;
  /** Finds the texts for which only `RegExp` gives Java's answer. */
  readonly misreadByRe2?: RegExp;
  /** For each group, the number of its capture. They differ, since an atomic group adds a capture of its own. */
  readonly captures: readonly number[];
}

export function writeRegex({ root, groupCount }: ParsedRegex, dialect: Dialect): WrittenRegex {
  const misread = new Set<string>();
  let needsBacktracking = false;
  let unicodeFlag: 'u' | 'v' = 'u';
  const captures = [0];
  let captureCount = 0;

  function beyondRe2(source: string): string {
    needsBacktracking = true;
    return source;
  }

  function write(node: RegexNode): string {
    switch (node.kind) {
      case 'set':
        return `[${node.isNegated ? '^' : ''}${node.members.map(writeMember).join('')}]`;
      case 'sequence':
        return node.items.map(write).join('');
      case 'choice':
        return `(?:${node.items.map(write).join('|')})`;
      case 'capture':
        captures[node.group] = ++captureCount;
        return `(${write(node.body)})`;
      case 'repeat': {
        // As a choice, an optional group that matches nothing still captures that, as in Java.
        if (node.least === 0 && node.most === 1 && node.body.kind !== 'set') {
          return node.isLazy ? `(?:|${write(node.body)})` : `(?:${write(node.body)}|)`;
        }
        const counts = `{${node.least},${Number.isFinite(node.most) ? node.most : ''}}`;
        return `(?:${write(node.body)})${counts}${node.isLazy ? '?' : ''}`;
      }
      case 'anchor': {
        const texts = MISREAD_TEXTS[node.at];
        if (texts) misread.add(texts);
        return ANCHORS[node.at][dialect];
      }
      case 'lookaround':
        return beyondRe2(`(${node.operator}${write(node.body)})`);
      case 'atomic': {
        const capture = ++captureCount;
        return beyondRe2(`(?=(${write(node.body)}))\\${capture}`);
      }
      case 'backreference':
        return beyondRe2(node.group > groupCount ? '[]' : `\\${captures[node.group]}`);
    }
  }

  function writeMember(member: SetMember): string {
    switch (member.kind) {
      case 'range':
        return `${writeCharacter(member.first)}-${writeCharacter(member.last)}`;
      case 'property':
        return `\\${member.isNegated ? 'P' : 'p'}{${dialect === 're2' ? member.name.replace('Script=', '') : member.name}}`;
      case 'set':
        unicodeFlag = 'v';
        return beyondRe2(write(member));
      case 'intersection':
        unicodeFlag = 'v';
        return beyondRe2(`[${member.sets.map(write).join('&&')}]`);
    }
  }

  function writeCharacter(code: number): string {
    return `\\${dialect === 're2' ? 'x' : 'u'}{${code.toString(16)}}`;
  }

  let source = write(root);
  // A backreference may come before its group, whose capture is known only now.
  captureCount = 0;
  if (needsBacktracking) source = write(root);
  const misreadByRe2 = misread.size > 0 ? new RegExp([...misread].join('|')) : undefined;
  return { source, unicodeFlag, needsBacktracking, misreadByRe2, captures };
}
