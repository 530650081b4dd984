/** The two ways to run a pattern: RE2, in linear time, and `RegExp`, which can do more but has to be stoppable. */
import { limitExceeded, messageOf } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { withinMillis } from '../../base/time-limit.js';
import { afterCharacter } from '../like.js';
import loadRe2 from './load-re2.cjs';
import { badPattern } from './parse.js';
import type { WrittenRegex } from './write.js';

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

/** It can take exponential time, so it is only for texts that are known to be quick, or under `timeLimited`. */
export function backtrackingEngine(written: WrittenRegex, groupCount: number, pattern: string): Engine {
  const compiled = nativeRegex(written, pattern);
  return {
    test(text) {
      compiled.lastIndex = 0;
      return compiled.test(text);
    },
    matches(text, most) {
      const found: Match[] = [];
      compiled.lastIndex = 0;
      while (found.length < most) {
        const match = compiled.exec(text);
        if (!match) break;
        const { index, 0: whole } = match;
        const groups = groupsOf(groupCount, whole, (group) => match[written.captures[group]] ?? null);
        found.push({ start: index, groups });
        if (whole === '') compiled.lastIndex = afterCharacter(text, index);
      }
      return found;
    },
  };
}

function groupsOf(count: number, whole: string, read: (group: number) => string | null): Match['groups'] {
  const groups: [string, ...(string | null)[]] = [whole];
  for (let group = 1; group <= count; group++) groups.push(read(group));
  return groups;
}

function nativeRegex({ source, unicodeFlag }: WrittenRegex, pattern: string): RegExp {
  try {
    return new RegExp(source, `g${unicodeFlag}`);
  } catch (error) {
    const message = messageOf(error);
    throw badPattern(pattern, message.slice(message.lastIndexOf(': ') + 2).toLowerCase());
  }
}

const MOST_MILLIS = 1000;
const MILLIS_PER_TEXT = 0.1;
const MILLIS_PER_CHARACTER = 0.001;

/**
 * Each text earns the pattern a little time, and it can save up a second. So any amount of ordinary work is allowed,
 * while one runaway match, or many slow ones, are stopped.
 */
export function timeLimited(engine: Engine, pattern: string): Engine {
  let savedMillis = MOST_MILLIS;
  const tooSlow = () =>
    limitExceeded(`The regular expression ${show(pattern)} backtracks too much; avoid a repeat inside a repeat`);
  function withinBudget<T>(text: string, work: () => T): T {
    if (savedMillis < 0) throw tooSlow();
    const earned = MILLIS_PER_TEXT + text.length * MILLIS_PER_CHARACTER;
    const timedWork = () => {
      const start = performance.now();
      const result = work();
      savedMillis = Math.min(MOST_MILLIS, savedMillis + earned - (performance.now() - start));
      return result;
    };
    try {
      return withinMillis(MOST_MILLIS + earned, timedWork);
    } catch {
      // Either the time or V8's room for the pattern ran out.
      throw tooSlow();
    }
  }
  return {
    test: (text) => withinBudget(text, () => engine.test(text)),
    matches: (text, most) => withinBudget(text, () => engine.matches(text, most)),
  };
}
