/** Ignoring case as Java does: each character stands for the lower case of its upper case, and never for several. */

/** The one letter whose lower case in JavaScript is two characters. */
const DOTTED_CAPITAL_I = '\u0130';

export function foldCase(text: string): string {
  // What lower-casing alone may leave unfolded, such as the final sigma and the dotless i. It is slow to compile.
  const stillCased = /[\p{Changes_When_Casefolded}\u0131\u1fbe]/gu;
  return text.replaceAll(DOTTED_CAPITAL_I, 'i').toLowerCase().replace(stillCased, foldCharacter);
}

function foldCharacter(character: string): string {
  const upper = character.toUpperCase();
  return upper.length === character.length ? upper.toLowerCase() : character;
}
