/** Finds the part of a query that the server's message is about. */
import { jsonLanguage } from '@codemirror/lang-json';
import type { Text } from '@codemirror/state';
import { languageOf } from './languages.js';

interface Range {
  readonly from: number;
  readonly to: number;
}

type SyntaxNode = ReturnType<typeof jsonLanguage.parser.parse>['topNode'];

const PLACE_IN_SQL = /\(line \[(\d+)], column \[(\d+)]\)$/;
const PLACE_IN_JSON = /^Invalid JSON at line (\d+), column (\d+)/;
/** Such as `aggregations[0].fieldName: `. */
const FIELD_PATH = /^[\w.[\]]+(?=: )/;
const TOKEN = /^("[^"]*"|'[^']*'|[\p{L}\p{N}_]+|.)/u;

export function locateError(message: string, doc: Text): Range | undefined {
  const text = doc.toString();
  const isJson = languageOf(text) === 'json';
  const place = (isJson ? PLACE_IN_JSON : PLACE_IN_SQL).exec(message);
  if (place) return tokenAt(doc, Number(place[1]), Number(place[2]));
  if (!isJson) return undefined;
  // SQL inside JSON is one string, and its lines are not the editor's.
  const path = PLACE_IN_SQL.test(message) ? 'query' : FIELD_PATH.exec(message)?.[0];
  return path === undefined ? undefined : fieldAt(text, path.match(/\w+/g) ?? []);
}

/** Where the text ends too soon, this is its last word. */
function tokenAt(doc: Text, lineNumber: number, column: number): Range {
  const line = doc.line(Math.min(lineNumber, doc.lines));
  const from = Math.min(line.from + column - 1, line.to);
  if (doc.sliceString(from).trim() === '') {
    const written = doc.toString().trimEnd();
    return { from: written.search(/(\w+|.)$/u), to: written.length };
  }
  return { from, to: from + (TOKEN.exec(doc.sliceString(from, line.to))?.[0].length ?? 0) };
}

/** For a field that is missing, this is the start of the object that lacks it. */
function fieldAt(text: string, steps: readonly string[]): Range | undefined {
  let node = jsonLanguage.parser.parse(text).topNode.firstChild;
  for (const step of steps) {
    if (!node) return undefined;
    const child = childOf(node, step, text);
    if (!child) return { from: node.from, to: node.from + 1 };
    node = child;
  }
  return node ? { from: node.from, to: node.to } : undefined;
}

function childOf(node: SyntaxNode, step: string, text: string): SyntaxNode | null | undefined {
  if (node.name === 'Object') {
    return node.getChildren('Property').find(({ from }) => text.startsWith(`"${step}"`, from))?.lastChild;
  }
  const elements = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (/^\w/.test(child.name)) elements.push(child);
  }
  return elements[Number(step)];
}
