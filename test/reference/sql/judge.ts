/** Puts one SQL statement to both systems, and sorts what differs into the explained and the unexplained. */
import { type Answer, answerText, parseAnswer } from '../answer.js';
import { findMismatches, gravestOf, type Mismatch } from '../difference.js';
import type { Verdict } from '../judge.js';
import type { Ask } from '../system.js';
import { DETAILS, LAST_RESORTS, OPEN_ORDERS, SECOND_OPINIONS, type SqlComparison, WHOLE_ANSWERS } from './explained.js';

export async function judgeSql(text: string, askDruid: Ask, askSubject: Ask): Promise<Verdict> {
  const original = JSON.parse(text);
  const [expected, actual] = await Promise.all([askDruid(text), askSubject(text)]);
  const comparison = { sql: original.query, request: original, expected, actual };
  const verdict = explain(comparison);
  if (!verdict.difference) return verdict;

  /** Whether the systems agree once the named causes are avoided, and by which further rules. */
  async function rulesAvoiding(names: string[]): Promise<string[] | undefined> {
    let request = original;
    let changesAnswer = false;
    for (const name of names) {
      const rewrite = SECOND_OPINIONS[name](request.query) || {};
      request = {
        ...request,
        query: rewrite.query ?? request.query,
        context: { ...request.context, ...rewrite.context },
      };
      changesAnswer ||= Boolean(rewrite.changesAnswer);
    }
    const again = JSON.stringify(request);
    const [theirs, ours] = await Promise.all([askDruid(again), changesAnswer ? askSubject(again) : actual]);
    const second = explain({ sql: request.query, request, expected: theirs, actual: ours });
    return ours.status === 200 && !second.difference ? [...names, ...second.rules] : undefined;
  }

  const causes = Object.keys(SECOND_OPINIONS).filter((name) => {
    const rewrite = SECOND_OPINIONS[name](original.query);
    return rewrite && rewrite.query !== original.query;
  });
  const pairs = causes.flatMap((first, at) => causes.slice(at + 1).map((second) => [first, second]));
  for (const names of [...causes.map((name) => [name]), ...pairs]) {
    const rules = await rulesAvoiding(names);
    if (rules) return { expected, rules };
  }
  const rule = firstRule(LAST_RESORTS, comparison);
  return rule ? { expected, rules: [rule] } : verdict;
}

function explain(comparison: SqlComparison): Verdict {
  const inOrder = explainDetails(comparison);
  if (!inOrder.difference) return inOrder;
  const { expected, actual } = comparison;
  const openOrder = firstRule(OPEN_ORDERS, comparison);
  const isAnswered = expected.status === 200 && actual.status === 200;
  const verdict = openOrder && isAnswered ? explainDetails(withSortedRows(comparison), openOrder) : inOrder;
  const rule = verdict.difference && firstRule(WHOLE_ANSWERS, comparison);
  return rule ? { expected, rules: [rule] } : { ...verdict, expected };
}

function firstRule<Args extends unknown[]>(rules: Record<string, (...args: Args) => unknown>, ...args: Args) {
  return Object.keys(rules).find((name) => rules[name](...args));
}

function explainDetails(comparison: SqlComparison, ...rulesSoFar: string[]): Verdict {
  const { request, expected, actual } = comparison;
  const text = JSON.stringify({ queryType: 'sql', ...request });
  const rules = new Set(rulesSoFar);
  const isUnexplained = (mismatch: Mismatch) => {
    const rule = firstRule(DETAILS, mismatch, comparison);
    if (rule) rules.add(rule);
    return !rule;
  };
  const difference = gravestOf(text, findMismatches(text, expected, actual).filter(isUnexplained));
  return { expected, difference, rules: difference ? [] : [...rules] };
}

function withSortedRows(comparison: SqlComparison): SqlComparison {
  const headerRows = comparison.request.resultFormat.startsWith('object') ? 1 : 3;
  const [expected, actual] = [comparison.expected, comparison.actual].map((reply) => {
    const rows = (parseAnswer(reply.text) as Answer[]).map(answerText);
    return { ...reply, text: `[${[...rows.slice(0, headerRows), ...rows.slice(headerRows).sort()]}]` };
  });
  return { ...comparison, expected, actual };
}
