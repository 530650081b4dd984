/** Takes out of a statement's text what may hold secrets or rows: the strings in the calls that name its input. */
import { tokenize } from '../syntax/tokens.js';
import { TABLE_FUNCTIONS } from './table-functions.js';

/** The task keeps the inputs beside the text, where they are redacted as any spec is. */
export function withoutInputArguments(text: string, mask = '<see inputs>'): string {
  const tokens = tokenize(text);
  let kept = '';
  let copiedTo = 0;
  let depthInCall = 0;
  tokens.forEach(({ kind, key, at, end }, index) => {
    const opensCall = () => index > 0 && TABLE_FUNCTIONS.has(tokens[index - 1].text.toUpperCase());
    if (key === '(' && (depthInCall > 0 || opensCall())) depthInCall++;
    if (key === ')' && depthInCall > 0) depthInCall--;
    if (kind !== 'string' || depthInCall === 0) return;
    kept += `${text.slice(copiedTo, at)}'${mask}'`;
    copiedTo = end;
  });
  return kept + text.slice(copiedTo);
}
