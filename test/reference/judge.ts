/** Puts one query to both systems, and sorts what differs into the explained and the unexplained. */
import type { Reply } from './client.js';
import { type Difference, findMismatches, gravestOf } from './difference.js';
import { type Comparison, DETAILS, SECOND_OPINIONS, UNASKED, WHOLE_ANSWERS } from './explained.js';
import type { Table } from './generate/table.js';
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
  for (const [name, fieldsFor] of Object.entries(SECOND_OPINIONS)) {
    const fields = fieldsFor(query);
    if (!fields) continue;
    const second = explain({ ...comparison, expected: await askDruid(withFields(text, fields)) });
    if (!second.difference) return { expected, rules: [name, ...second.rules] };
  }
  return verdict;
}

function explain(comparison: Comparison): Verdict {
  const { text, expected, actual } = comparison;
  const rules = new Set<string>();
  const unexplained = findMismatches(text, expected, actual).filter((mismatch) => {
    const rule = Object.keys(DETAILS).find((name) => DETAILS[name](mismatch, comparison));
    if (rule) rules.add(rule);
    return !rule;
  });
  if (unexplained.length === 0) return { expected, rules: [...rules] };
  const rule = Object.keys(WHOLE_ANSWERS).find((name) => WHOLE_ANSWERS[name](comparison));
  return rule ? { expected, rules: [rule] } : { expected, rules: [], difference: gravestOf(text, unexplained) };
}

/** Works on the text, which keeps big longs exact. Of two fields with one name, Druid takes the last. */
function withFields(text: string, fields: object): string {
  return `${text.slice(0, -1)},${JSON.stringify(fields).slice(1)}`;
}
