import { isJsonObject, stringifyJson } from '../../../src/base/json.js';

/** The name by which generated tasks and queries refer to their table. */
export const TABLE = 'the_table';
export const ALL_TIME = '1900-01-01/2100-01-01';

/** Expression text that remembers its subexpressions, so that it can be shrunk. */
export class Expression {
  constructor(readonly parts: (string | Expression)[]) {}

  toString(): string {
    return this.parts.join('');
  }
}

function withExpressionText(value) {
  if (value instanceof Expression) return String(value);
  if (Array.isArray(value)) return value.map(withExpressionText);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withExpressionText(field)]));
}

export function requestText(request: object): string {
  return stringifyJson(withExpressionText(request));
}
