/** Puts one SQL statement to both systems, and sorts what differs into the explained and the unexplained. */
import { type Answer, answerText, parseAnswer } from '../answer.js';
import { findMismatches, gravestOf, type Mismatch } from '../difference.js';
import { type Fragment, textOf, without, withoutEachPart } from '../generate/sql/fragment.js';
import { type Statement, statementText } from '../generate/sql/statement.js';
import type { Verdict } from '../judge.js';
import type { Ask } from '../system.js';
import { DETAILS, OPEN_ORDERS, REFUSALS, type SqlComparison, type Symptoms } from './explained.js';
import { FAULTS, type Fault } from './faults.js';
import { SECOND_OPINIONS } from './second-opinions.js';

/** The statement as it is asked to avoid some known causes of a difference. */
interface Attempt {
  statement: Statement;
  /** The names of the faults whose parts are gone from `statement`, and of the second opinions to apply to it. */
  causes: string[];
}

const MOST_CAUSES = 5;
const MOST_ATTEMPTS = 120;

/** Tries to avoid one cause, then two, and so on, until the systems agree. */
export async function judgeSql(statement: Statement, askDruid: Ask, askSubject: Ask): Promise<Verdict> {
  const attempts: Attempt[] = [{ statement, causes: [] }];
  const asked = new Set<string>();
  let first: Verdict | undefined;
  for (const attempt of attempts) {
    const { theirs, ours } = requestsOf(attempt);
    if (asked.has(theirs)) continue;
    if (asked.add(theirs).size > MOST_ATTEMPTS) break;
    const [expected, actual] = await Promise.all([askDruid(theirs), askSubject(ours)]);
    const request = JSON.parse(theirs);
    const comparison = { sql: request.query, request, expected, actual };
    const { difference, rules } = explain(comparison);
    first ??= { expected, difference, rules };
    // A rewrite that Druid refuses shows nothing.
    const isEvidence = attempt.causes.length === 0 || expected.status === 200;
    if (!difference && isEvidence) return { expected: first.expected, rules: [...attempt.causes, ...rules] };
    if (attempt.causes.length < MOST_CAUSES) attempts.push(...(await nextAttempts(attempt, comparison, askDruid)));
  }
  return first;
}

/** We are asked a rewritten statement only if it means something else. */
function requestsOf({ statement, causes }: Attempt): { theirs: string; ours: string } {
  const original = statementText(statement);
  const request = JSON.parse(original);
  const opinions = causes.flatMap((cause) => SECOND_OPINIONS[cause] ?? []);
  for (const { rewrite, context } of opinions) {
    if (rewrite) request.query = rewrite(request.query);
    if (context) request.context = { ...request.context, ...context };
  }
  const theirs = opinions.length > 0 ? JSON.stringify(request) : original;
  return { theirs, ours: opinions.some(({ changesAnswer }) => changesAnswer) ? theirs : original };
}

async function nextAttempts(attempt: Attempt, comparison: SqlComparison, askDruid: Ask): Promise<Attempt[]> {
  const { statement, causes } = attempt;
  const next: Attempt[] = [];
  for (const [name, opinion] of Object.entries(SECOND_OPINIONS)) {
    if (causes.includes(name) || !isShown(opinion, comparison)) continue;
    if (opinion.rewrite?.(comparison.sql) !== comparison.sql) next.push({ statement, causes: [...causes, name] });
  }
  for (const [name, fault] of Object.entries(FAULTS)) {
    if (!isShown(fault, comparison) || (!fault.crash && comparison.expected.status !== 200)) continue;
    const select = fault.part ? without(statement.select, fault.part) : await withoutCrash(attempt, fault, askDruid);
    if (select && textOf(select) !== textOf(statement.select)) {
      next.push({ statement: { ...statement, select }, causes: [...causes, name] });
    }
  }
  return next;
}

function isShown({ within, crash, answers }: Symptoms, { sql, expected, actual }: SqlComparison): boolean {
  if (crash && (expected.status === 200 || !crash.test(expected.text))) return false;
  return (!within || within.test(sql)) && (!answers || answers.test(expected.text + actual.text));
}

/** The statement with the least taken out that gets past the crash. */
async function withoutCrash(attempt: Attempt, { crash }: Fault, askDruid: Ask): Promise<Fragment | undefined> {
  for (const select of withoutEachPart(attempt.statement.select)) {
    const { status, text } = await askDruid(
      requestsOf({ ...attempt, statement: { ...attempt.statement, select } }).theirs,
    );
    if (status === 200 || (status === 500 && !crash.test(text))) return select;
  }
}

function explain(comparison: SqlComparison): Verdict {
  const inOrder = explainDetails(comparison);
  if (!inOrder.difference) return inOrder;
  if (comparison.expected.status !== 200 || comparison.actual.status !== 200) {
    const refusal = firstRule(REFUSALS, comparison);
    return refusal ? { rules: [refusal] } : inOrder;
  }
  const openOrder = firstRule(OPEN_ORDERS, comparison);
  return openOrder ? explainDetails(withSortedRows(comparison), openOrder) : inOrder;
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
