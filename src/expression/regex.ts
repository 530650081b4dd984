/** Regular expressions in Java's syntax. No pattern can run for ever. */
import { invalidInput } from '../base/errors.js';
import { show } from '../base/schema.js';
import { once } from '../segment/table.js';
import { quickTextLimit } from './regex/cost.js';
import { backtrackingEngine, type Engine, linearEngine, type Match, timeLimited } from './regex/engines.js';
import { type RequiredText, requiredText } from './regex/literals.js';
import { parseRegex } from './regex/parse.js';
import type { ParsedRegex, RegexNode } from './regex/tree.js';
import { writeRegex } from './regex/write.js';

export interface Regex {
  readonly groupCount: number;
  readonly required: RequiredText;
  /** Whether there is a match. */
  test(text: string): boolean;
  /** The first match and then each of its groups, or null. A group that took no part is null. */
  groups(text: string): Match['groups'] | null;
  /** In `replacement`, `$1` and `${name}` are groups, and a backslash makes the next character plain. */
  replaceAll(text: string, replacement: string): string;
  /** The text around the matches. As in Java, an empty match at the very start makes no piece. */
  split(text: string): string[];
}

/** Whether a match may be any part of a text, or has to be all of it. */
export type Extent = 'part' | 'whole';

/** Throws `invalidInput` for a pattern that Java would refuse. */
export function compileRegex(pattern: string, extent: Extent = 'part'): Regex {
  const parsed = extent === 'whole' ? anchored(parseRegex(pattern)) : parseRegex(pattern);
  const engineFor = engineChooser(parsed, pattern);
  return {
    groupCount: parsed.groupCount,
    required: requiredText(parsed),
    test: (text) => engineFor(text).test(text),
    groups: (text) => engineFor(text).matches(text, 1)[0]?.groups ?? null,
    replaceAll(text, replacement) {
      let result = '';
      let copiedTo = 0;
      for (const { start, groups } of engineFor(text).matches(text, Number.POSITIVE_INFINITY)) {
        result += text.slice(copiedTo, start) + fillIn(replacement, groups, parsed);
        copiedTo = start + groups[0].length;
      }
      return result + text.slice(copiedTo);
    },
    split(text) {
      const matches = engineFor(text).matches(text, Number.POSITIVE_INFINITY);
      const cuts = matches.filter(({ start, groups }) => start + groups[0].length > 0);
      const starts = [0, ...cuts.map(({ start, groups }) => start + groups[0].length)];
      return starts.map((start, index) => text.slice(start, cuts.at(index)?.start));
    },
  };
}

function anchored(parsed: ParsedRegex): ParsedRegex {
  const items: RegexNode[] = [{ kind: 'anchor', at: 'start' }, parsed.root, { kind: 'anchor', at: 'end' }];
  return { ...parsed, root: { kind: 'sequence', items } };
}

function engineChooser(parsed: ParsedRegex, pattern: string): (text: string) => Engine {
  const written = writeRegex(parsed, 'javascript');
  const backtracking = backtrackingEngine(written, parsed.groupCount, pattern);
  const limited = timeLimited(backtracking, pattern);
  const quickLimit = quickTextLimit(parsed.root);
  const linear = once(() => linearEngine(writeRegex(parsed, 're2').source, parsed.groupCount) ?? limited);
  return (text) => {
    if (text.length < quickLimit) return backtracking;
    return written.needsBacktracking || written.misreadByRe2?.test(text) ? limited : linear();
  };
}

const REPLACEMENT_TOKEN = /\\(.)|\$(\d+)|\$\{(\w+)\}|[\\$]/gs;

function fillIn(replacement: string, groups: Match['groups'], { groupCount, groupNames }: ParsedRegex): string {
  return replacement.replace(REPLACEMENT_TOKEN, (token, escaped?: string, digits?: string, name?: string) => {
    if (escaped !== undefined) return escaped;
    // With one group, `$10` is that group and a zero.
    let length = 1;
    while (digits && length < digits.length && Number(digits.slice(0, length + 1)) <= groupCount) length++;
    const group = digits ? Number(digits.slice(0, length)) : groupNames.get(name ?? '');
    if (group !== undefined && group <= groupCount) return (groups[group] ?? '') + (digits?.slice(length) ?? '');
    const cure = `write \\${token[0]} for the character itself`;
    throw invalidInput('', `"${token}" in the replacement ${show(replacement)} names no group; ${cure}`);
  });
}
