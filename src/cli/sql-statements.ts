/** Cuts text into SQL statements. */
import { messageOf } from '../base/errors.js';
import { tokenize } from '../sql/syntax/tokens.js';

/** The statements that a semicolon has ended. SET goes with the query after it, as Druid keeps no session. */
export function splitStatements(text: string): { statements: string[]; rest: string } {
  const statements: string[] = [];
  let start = 0;
  let firstKey: string | undefined;
  try {
    for (const { key, end } of tokenize(text)) {
      firstKey ??= key;
      if (key !== ';') continue;
      if (firstKey !== 'SET') {
        if (firstKey !== ';') statements.push(text.slice(start, end).trim());
        start = end;
      }
      firstKey = undefined;
    }
  } catch (error) {
    // An open quote or comment may go on in the next line. Running the text reports any other fault.
    const isOver = !messageOf(error).includes('never closed') && text.trimEnd().endsWith(';');
    if (isOver) return { statements: [text], rest: '' };
  }
  return { statements, rest: text.slice(start) };
}
