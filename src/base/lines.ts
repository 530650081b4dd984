/** Where an offset is in a text, counting from 1. It makes no list of the lines, of which there may be millions. */
export function lineAndColumn(text: string, at: number): { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  for (let index = 0; index < at; index++) {
    const endsLine = text[index] === '\n' || (text[index] === '\r' && text[index + 1] !== '\n');
    if (!endsLine) continue;
    line++;
    lineStart = index + 1;
  }
  return { line, column: at - lineStart + 1 };
}
