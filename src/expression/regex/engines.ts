/** The two ways to run a pattern: RE2, in linear time, and `RegExp`, which can do more but has to be stoppable. */
import { createContext, Script } from 'node:vm';
import { limitExceeded, messageOf } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { once } from '../../segment/table.js';
import { quickTextLimit } from './cost.js';
import loadRe2 from './load-re2.cjs';
import { badPattern } from './parse.js';
import type { ParsedRegex, RegexNode } from './tree.js';
import { groupName } from './write.js';

export interface Match {
  readonly start: number;
  /** The whole match, and then each group. A group that took no part is null. */
  readonly groups: readonly [string, ...(string | null)[]];
}

export interface Engine {
  test(text: string): boolean;
  /** The first `most` matches. */
  matches(text: string, most: number): Match[];
}

/** Gives nothing for a pattern that RE2 refuses, such as one that counts past 1,000. */
export function linearEngine(source: string, groupCount: number): Engine | undefined {
  const { RE2JS, RE2JSException } = loadRe2();
  try {
    const compiled = RE2JS.compile(source);
    return {
      test: (text) => compiled.test(text),
      matches(text, most) {
        const matcher = compiled.matcher(text);
        const found: Match[] = [];
        while (found.length < most && matcher.find()) {
          const groups = groupsOf(groupCount, matcher.group() as string, (group) => matcher.group(group));
          found.push({ start: matcher.start(), groups });
        }
        return found;
      },
    };
  } catch (error) {
    if (error instanceof RE2JSException) return undefined;
    throw error;
  }
}

export function backtrackingEngine(source: string, { root, groupCount }: ParsedRegex, pattern: string): Engine {
  const compiled = nativeRegex(source, pattern);
  const withinBudget = timeBudget(root, pattern);
  const matches = (text: string, most: number) => {
    const found: Match[] = [];
    for (const { index, 0: whole, groups } of text.matchAll(compiled)) {
      found.push({ start: index, groups: groupsOf(groupCount, whole, (group) => groups?.[groupName(group)] ?? null) });
      if (found.length === most) break;
    }
    return found;
  };
  return {
    test: (text) => withinBudget(text, () => text.search(compiled) >= 0),
    matches: (text, most) => withinBudget(text, () => matches(text, most)),
  };
}

function groupsOf(count: number, whole: string, read: (group: number) => string | null): Match['groups'] {
  const groups: [string, ...(string | null)[]] = [whole];
  for (let group = 1; group <= count; group++) groups.push(read(group));
  return groups;
}

function nativeRegex(source: string, pattern: string): RegExp {
  try {
    return new RegExp(source, 'gv');
  } catch (error) {
    const message = messageOf(error);
    throw badPattern(pattern, message.slice(message.lastIndexOf(': ') + 2).toLowerCase());
  }
}

const MOST_MILLIS = 1000;
const MILLIS_PER_TEXT = 0.1;
const MILLIS_PER_CHARACTER = 0.001;

/** Only a script can be given a timeout. This one is fixed, and calls whatever `work` is at the time. */
const stoppable = once(() => ({ script: new Script('work()'), context: createContext() }));

/**
 * Each text earns the pattern a little time, and it can save up a second. So any amount of ordinary work is allowed,
 * while one runaway match, or many slow ones, are stopped.
 */
function timeBudget(root: RegexNode, pattern: string): <T>(text: string, work: () => T) => T {
  let savedMillis = MOST_MILLIS;
  const quickLimit = once(() => quickTextLimit(root));
  const tooSlow = () =>
    limitExceeded(`The regular expression ${show(pattern)} backtracks too much; avoid a repeat inside a repeat`);
  return (text, work) => {
    if (savedMillis < 0) throw tooSlow();
    const earned = MILLIS_PER_TEXT + text.length * MILLIS_PER_CHARACTER;
    const timedWork = () => {
      const start = performance.now();
      const result = work();
      savedMillis = Math.min(MOST_MILLIS, savedMillis + earned - (performance.now() - start));
      return result;
    };
    try {
      // A timeout starts a thread, which costs far more than most matches do.
      return text.length < quickLimit() ? timedWork() : runWithTimeout(timedWork, MOST_MILLIS + earned);
    } catch {
      // Either the time or V8's room for the pattern ran out.
      throw tooSlow();
    }
  };
}

function runWithTimeout<T>(work: () => T, millis: number): T {
  const { script, context } = stoppable();
  context.work = work;
  return script.runInContext(context, { timeout: Math.ceil(millis) });
}
