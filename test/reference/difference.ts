/** Compares two replies to one query: status, body, number spelling and key order. */
import { type Answer, answerText, Numeral, parseAnswer } from './answer.js';
import type { Reply } from './client.js';
import { inSegmentOrder, isErrorBody, summationError, withoutVersions } from './undetermined.js';

export interface Difference {
  /** The same for differences that probably have one cause. */
  kind: string;
  path: string;
  expected: string;
  actual: string;
}

/** Gravest first. Only the gravest difference in a reply is reported. */
const ASPECTS = ['refusal', 'length', 'keys', 'value', 'last digits', 'number spelling', 'key order'] as const;

export interface Mismatch {
  aspect: (typeof ASPECTS)[number];
  /** Where in the body or, for a refusal, who refused and why. */
  path: string;
  expected: Answer;
  actual: Answer;
}

const isInteger = (numeral: Numeral) => /^-?\d+$/.test(numeral.text);

function compareNumerals(expected: Numeral, actual: Numeral, tolerance: number): Mismatch['aspect'] | undefined {
  if (expected.text === actual.text) return undefined;
  if (isInteger(expected) && isInteger(actual)) return 'value';
  const [a, b] = [Number(expected.text), Number(actual.text)];
  if (a === b) return 'number spelling';
  const error = Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b));
  if (error <= tolerance && !isInteger(expected) && !isInteger(actual)) return undefined;
  return error < 1e-6 ? 'last digits' : 'value';
}

function* mismatches(expected: Answer, actual: Answer, path: string, tolerance: number): Generator<Mismatch> {
  if (expected instanceof Numeral && actual instanceof Numeral) {
    const aspect = compareNumerals(expected, actual, tolerance);
    if (aspect) yield { aspect, path, expected, actual };
  } else if (Array.isArray(expected) && Array.isArray(actual)) {
    if (expected.length !== actual.length) return yield { aspect: 'length', path, expected, actual };
    for (const [at, item] of expected.entries()) yield* mismatches(item, actual[at], `${path}[${at}]`, tolerance);
  } else if (expected instanceof Map && actual instanceof Map) {
    const [expectedKeys, actualKeys] = [[...expected.keys()], [...actual.keys()]];
    const keys = { path, expected: expectedKeys, actual: actualKeys };
    if (expected.size !== actual.size || !expectedKeys.every((key) => actual.has(key))) {
      return yield { aspect: 'keys', ...keys };
    }
    if (expectedKeys.some((key, at) => key !== actualKeys[at])) yield { aspect: 'key order', ...keys };
    for (const [key, field] of expected) yield* mismatches(field, actual.get(key), `${path}.${key}`, tolerance);
  } else if (expected !== actual) {
    yield { aspect: 'value', path, expected, actual };
  }
}

/** An error's message without the names and numbers that vary from query to query. */
export function refusalKind({ status, text }: Reply): string {
  const message = /"errorMessage":"((?:[^"\\]|\\.)*)/.exec(text)?.[1] ?? text;
  return `${status} ${message.replace(/\[[^\]]*\]|\d+/g, '').slice(0, 90)}`;
}

function compareRefusals(expected: Reply, actual: Reply): string | undefined {
  if (actual.status === 200) return `only Druid refuses: ${refusalKind(expected)}`;
  if (expected.status === 200) return `only Druid answers: ${refusalKind(actual)}`;
  if (expected.status !== actual.status) return `refused with ${actual.status}, but by Druid with ${expected.status}`;
  return isErrorBody(parseAnswer(actual.text)) ? undefined : "a refusal lacks Druid's error body";
}

/** Every place where the replies differ. `expected` is Druid's. */
export function findMismatches(queryText: string, expected: Reply, actual: Reply): Mismatch[] {
  if (expected.status !== 200 || actual.status !== 200) {
    const path = compareRefusals(expected, actual);
    return path ? [{ aspect: 'refusal', path, expected: expected.text, actual: actual.text }] : [];
  }
  const query = JSON.parse(queryText);
  const read = (reply: Reply) => inSegmentOrder(query, parseAnswer(withoutVersions(reply.text)));
  return [...mismatches(read(expected), read(actual), 'body', summationError(queryText))];
}

export function gravestOf(queryText: string, found: Mismatch[]): Difference | undefined {
  const [gravest] = found.toSorted((a, b) => ASPECTS.indexOf(a.aspect) - ASPECTS.indexOf(b.aspect));
  if (!gravest) return undefined;
  const { aspect, path, expected, actual } = gravest;
  if (aspect === 'refusal') return { kind: path, path: 'the body', expected: `${expected}`, actual: `${actual}` };
  const kind = `${JSON.parse(queryText).queryType}: ${aspect} at ${path.replace(/\d+/g, '')}`;
  return { kind, path, expected: answerText(expected), actual: answerText(actual) };
}

export function findDifference(queryText: string, expected: Reply, actual: Reply): Difference | undefined {
  return gravestOf(queryText, findMismatches(queryText, expected, actual));
}
