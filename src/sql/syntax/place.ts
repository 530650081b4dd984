/** Points at a place in a statement, as Druid's messages do. */
import { type DruidError, invalidInput } from '../../base/errors.js';
import { lineAndColumn } from '../../base/lines.js';

/** `(line [1], column [8])`, for an offset into `text`. */
function placeIn(text: string, at: number): string {
  const { line, column } = lineAndColumn(text, at);
  return `(line [${line}], column [${column}])`;
}

/** The place that a message ends with, if any. */
export function placeOf(message: string): { line: string; column: string } | undefined {
  const match = /\(line \[(\d+)], column \[(\d+)]\)$/.exec(message);
  return match ? { line: match[1], column: match[2] } : undefined;
}

/** The user's mistake at offset `at`. `problem` names the cure. */
export function sqlError(text: string, at: number, problem: string): DruidError {
  return invalidInput('', `${problem} ${placeIn(text, at)}`);
}
