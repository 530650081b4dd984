/** The values of `resultFormat`. Each ends in a way that lets a client tell a whole result from one cut short. */
import { csvField } from '../base/csv.js';
import { escapeSurrogates, type Json, stringifyJson } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { asJsonText, asJsonTexts, type Renderer } from '../query/render.js';

export interface ResultFormat {
  readonly hasObjectRows: boolean;
  /** Some rows, with `separator` between them. */
  readonly render: Renderer<string>;
  readonly start: string;
  readonly separator: string;
  readonly end: string;
  /** The whole of a result that has no rows. */
  readonly empty: string;
}

const asJsonLines: Renderer<string> = (rows) => escapeSurrogates(asJsonTexts(rows).join('\n'));

const JSON_ARRAY = { render: asJsonText, start: '[', separator: ',', end: ']\n', empty: '[]\n' };
const JSON_LINES = { render: asJsonLines, start: '', separator: '\n', end: '\n\n', empty: '\n\n' };

export const RESULT_FORMATS = {
  object: { ...JSON_ARRAY, hasObjectRows: true },
  array: { ...JSON_ARRAY, hasObjectRows: false },
  objectLines: { ...JSON_LINES, hasObjectRows: true },
  arrayLines: { ...JSON_LINES, hasObjectRows: false },
  csv: {
    ...JSON_LINES,
    render: (rows) => asJsonTexts(rows).map(csvOfJsonArray).join('\n'),
    empty: '\n',
    hasObjectRows: false,
  },
} satisfies Record<string, ResultFormat>;

export type ResultFormatName = keyof typeof RESULT_FORMATS;
export const RESULT_FORMAT_NAMES = Object.keys(RESULT_FORMATS) as ResultFormatName[];

/** The text of a result, from the pieces that `format.render` made. A failure leaves it without its end. */
export async function* resultText(pieces: AsyncIterable<string>, format: ResultFormat): AsyncGenerator<string, void> {
  let isFirst = true;
  for await (const piece of pieces) {
    yield (isFirst ? format.start : format.separator) + piece;
    isFirst = false;
  }
  yield isFirst ? format.empty : format.end;
}

function csvOfJsonArray(text: string): string {
  return (parseJson(text) as Json[]).map((cell) => (cell === null ? '' : csvField(javaText(cell)))).join(',');
}

/** A list is spelled as Java prints one: `[a, null]`. */
function javaText(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(javaText).join(', ')}]`;
  return typeof value === 'string' ? value : stringifyJson(value);
}
