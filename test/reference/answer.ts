/** Reads a response body without losing the order of its keys or the spelling of its numbers. */

export class Numeral {
  constructor(readonly text: string) {}
}

export type Answer = null | boolean | string | Numeral | Answer[] | Map<string, Answer>;

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

/** A character above U+FFFF can be written as it is or as two escapes, and the two must not read as equal. */
const keepEscapes = (token: string) =>
  token.replace(/\\\\|\\u[dD][89a-fA-F]/g, (match) => (match.length > 2 ? `\\${match}` : match));

export function parseAnswer(text: string): Answer {
  // A mark in front of each string tells it from a quoted number, and stops keys such as "1" from moving forward.
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token[0] === '"' ? `"s${keepEscapes(token).slice(1)}` : `"n${token}"`,
  );
  return JSON.parse(marked, (_, value) => {
    if (typeof value === 'string') return value[0] === 'n' ? new Numeral(value.slice(1)) : value.slice(1);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return new Map(Object.entries(value).map(([key, field]) => [key.slice(1), field]));
  });
}

export function answerText(answer: Answer | undefined): string {
  if (answer instanceof Numeral) return answer.text;
  if (Array.isArray(answer)) return `[${answer.map(answerText).join(',')}]`;
  if (!(answer instanceof Map)) return JSON.stringify(answer) ?? 'nothing';
  return `{${[...answer].map(([key, field]) => `${JSON.stringify(key)}:${answerText(field)}`).join(',')}}`;
}
