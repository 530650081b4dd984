/** The patterns of LIKE: `%` is any text and `_` is any one character. */
import { invalidInput } from '../base/errors.js';
import { show } from '../base/schema.js';

/** The pattern split at each `%`, and each of those pieces at each `_`. So `a_b%c` is `[['a', 'b'], ['c']]`. */
export type LikePattern = readonly (readonly string[])[];

export function parseLike(pattern: string, escapeCharacter: string | null): LikePattern {
  if (escapeCharacter !== null && escapeCharacter.length !== 1) {
    throw invalidInput('', `the escape must be null or a single character, but is ${show(escapeCharacter)}`);
  }
  const pieces = [['']];
  let isEscaped = false;
  for (const character of pattern) {
    const piece = pieces[pieces.length - 1];
    const isPlain: boolean = isEscaped;
    isEscaped = !isPlain && character === escapeCharacter;
    if (isEscaped) continue;
    if (!isPlain && character === '%') pieces.push(['']);
    else if (!isPlain && character === '_') piece.push('');
    else piece[piece.length - 1] += character;
  }
  return pieces;
}

const NO_MATCH = -1;

/** A piece has a fixed number of characters, so its earliest place is always the best, and nothing backtracks. */
export function matchesLike(text: string, pieces: LikePattern): boolean {
  let end = endOfPieceAt(text, pieces[0], 0);
  for (let i = 1; i < pieces.length && end !== NO_MATCH; i++) {
    end = endOfNextPiece(text, pieces[i], end, i === pieces.length - 1);
  }
  return end === text.length;
}

function endOfNextPiece(text: string, piece: readonly string[], from: number, isLast: boolean): number {
  if (isLast && piece.length === 1) {
    return text.length - piece[0].length >= from && text.endsWith(piece[0]) ? text.length : NO_MATCH;
  }
  for (let start = from; start <= text.length; start = afterCharacter(text, start)) {
    start = text.indexOf(piece[0], start);
    if (start < 0) break;
    const end = endOfPieceAt(text, piece, start);
    if (isLast ? end === text.length : end !== NO_MATCH) return end;
  }
  return NO_MATCH;
}

function endOfPieceAt(text: string, piece: readonly string[], start: number): number {
  let at = start;
  for (let i = 0; i < piece.length; i++) {
    if (i > 0) at = afterCharacter(text, at);
    if (at > text.length || !text.startsWith(piece[i], at)) return NO_MATCH;
    at += piece[i].length;
  }
  return at;
}

export function afterCharacter(text: string, at: number): number {
  return at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
}
