/** Puts one query to both systems, and sorts what differs into the explained and the unexplained. */
import { stringifyJson } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import type { Reply } from './client.js';
import { type Difference, findMismatches, gravestOf } from './difference.js';
import { type Comparison, DETAILS, followsFrom, UNASKED, WHOLE_ANSWERS } from './explained.js';
import type { Table } from './generate/table.js';
import { REWRITES } from './rewrites.js';
import type { Ask } from './system.js';

export interface Verdict {
  /** Absent when Druid was not asked. */
  expected?: Reply;
  /** The gravest difference that no rule explains. */
  difference?: Difference;
  /** The names of the rules that were needed. */
  rules: string[];
}

export async function judge(text: string, table: Table, askDruid: Ask, askSubject: Ask): Promise<Verdict> {
  const query = JSON.parse(text);
  const reason = Object.keys(UNASKED).find((name) => UNASKED[name](query, table));
  if (reason) return { rules: [reason] };
  const [expected, actual] = await Promise.all([askDruid(text), askSubject(text)]);
  const comparison = { query, text, table, expected, actual };
  const verdict = explain(comparison);
  if (!verdict.difference) return verdict;
  const names = Object.keys(REWRITES).filter((name) => REWRITES[name].fields(query, table));
  for (const tried of subsetsOf(names, MOST_REWRITES)) {
    const theirs = rewritten(text, tried, table);
    const ours = rewritten(
      text,
      tried.filter((name) => REWRITES[name].asks === 'both'),
      table,
    );
    const second = explain({
      query: JSON.parse(ours),
      text: ours,
      table,
      expected: await askDruid(theirs),
      actual: ours === text ? actual : await askSubject(ours),
    });
    if (!second.difference) return { expected, rules: [...tried, ...second.rules] };
  }
  return verdict;
}

/** Each is another request, and a query seldom meets more causes than this. */
const MOST_REWRITES = 3;

/** The smallest come first. */
function subsetsOf<T>(items: T[], largest: number): T[][] {
  const subsets: T[][] = [[]];
  for (const item of items) subsets.push(...subsets.map((subset) => [...subset, item]));
  return subsets.filter(({ length }) => length > 0 && length <= largest).sort((a, b) => a.length - b.length);
}

export function explain(comparison: Comparison): Verdict {
  const { text, expected, actual } = comparison;
  const rules = new Set<string>();
  const mismatches = findMismatches(text, expected, actual);
  const excused = mismatches.filter((mismatch) => {
    const rule = Object.keys(DETAILS).find((name) => DETAILS[name](mismatch, comparison));
    if (rule) rules.add(rule);
    return rule;
  });
  const unexplained = mismatches.filter(
    (mismatch) => !excused.some((cause) => cause === mismatch || followsFrom(cause, mismatch, comparison)),
  );
  if (unexplained.length === 0) return { expected, rules: [...rules] };
  const rule = Object.keys(WHOLE_ANSWERS).find((name) => WHOLE_ANSWERS[name](comparison));
  return rule ? { expected, rules: [rule] } : { expected, rules: [], difference: gravestOf(text, unexplained) };
}

/** The exact reader keeps big longs and `1.0`. */
function rewritten(text: string, names: string[], table: Table): string {
  if (names.length === 0) return text;
  const apply = (query, name: string) => ({ ...query, ...REWRITES[name].fields(query, table) });
  return stringifyJson(names.reduce(apply, parseJson(text)));
}
