/** The exact JSON reader, for requests and data alike. */
import { DruidError, limitExceeded } from './errors.js';
import { type Json, type JsonObject, jsonDouble, setField } from './json.js';
import { lineAndColumn } from './lines.js';
import { parseLong } from './long.js';

export const MAX_JSON_DEPTH = 500;

const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these characters inside a string.
const END_OF_PLAIN_TEXT = /["\\\u0000-\u001f]/g;
const LITERALS = [true, false, null];

/** Three bytes of text can make an object of twenty times that size, so a limit on bytes does not protect the heap. */
export interface ValueLimit {
  readonly most: number;
  refusal(): DruidError;
}

/** For a row, or for JSON in a string. */
export const DATA_LIMIT: ValueLimit = {
  most: 2_000_000,
  refusal: () => limitExceeded(`The JSON has more than ${DATA_LIMIT.most} values; split it`),
};

/** Throws a `jsonParse` error that gives the line and the column. */
export function parseJson(text: string, limit?: ValueLimit): Json {
  const reader = new JsonReader(text, limit);
  const value = reader.readValue(0);
  reader.expectEnd();
  return value;
}

/** Gives the error, where the text is not JSON. Text that is past the limit is no mistake to skip, so that throws. */
export function tryParseJson(text: string): Json | DruidError {
  try {
    return parseJson(text, DATA_LIMIT);
  } catch (error) {
    if (error instanceof DruidError && error.code !== 'resourceLimit') return error;
    throw error;
  }
}

/** The value of a JSON number's text. An integer past 64 bits becomes a double. */
function parseJsonNumber(text: string): Json {
  return parseLong(text) ?? jsonDouble(Number(text));
}

class JsonReader {
  private at = 0;
  private valueCount = 0;

  constructor(
    private readonly text: string,
    private readonly limit: ValueLimit | undefined,
  ) {}

  readValue(depth: number): Json {
    if (this.limit && ++this.valueCount > this.limit.most) throw this.limit.refusal();
    if (depth > MAX_JSON_DEPTH) throw this.error(`values are nested more than ${MAX_JSON_DEPTH} deep`);
    const first = this.peek();
    if (first === '"') return this.readString();
    if (first === '{') return this.readObject(depth);
    if (first === '[') return this.readArray(depth);
    NUMBER.lastIndex = this.at;
    if (NUMBER.test(this.text)) return parseJsonNumber(this.takeUpTo(NUMBER.lastIndex));
    const literal = LITERALS.find((candidate) => this.text.startsWith(String(candidate), this.at));
    if (literal === undefined) throw this.unexpected('a value');
    this.at += String(literal).length;
    return literal;
  }

  expectEnd(): void {
    if (this.peek() !== undefined) throw this.unexpected('the end of the text');
  }

  private readObject(depth: number): JsonObject {
    const object: JsonObject = {};
    this.at++;
    if (this.accept('}')) return object;
    do {
      if (this.peek() !== '"') throw this.unexpected('a field name in double quotes');
      const key = this.readString();
      if (!this.accept(':')) throw this.unexpected('":"');
      setField(object, key, this.readValue(depth + 1));
    } while (this.accept(','));
    if (!this.accept('}')) throw this.unexpected('"," or "}"');
    return object;
  }

  private readArray(depth: number): Json[] {
    const array: Json[] = [];
    this.at++;
    if (this.accept(']')) return array;
    do {
      array.push(this.readValue(depth + 1));
    } while (this.accept(','));
    if (!this.accept(']')) throw this.unexpected('"," or "]"');
    return array;
  }

  private readString(): string {
    const start = this.at;
    let hasEscapes = false;
    END_OF_PLAIN_TEXT.lastIndex = start + 1;
    for (;;) {
      this.at = END_OF_PLAIN_TEXT.test(this.text) ? END_OF_PLAIN_TEXT.lastIndex - 1 : this.text.length;
      if (this.text[this.at] !== '\\') break;
      hasEscapes = true;
      END_OF_PLAIN_TEXT.lastIndex = this.at + 2;
    }
    if (this.text[this.at] !== '"') throw this.unexpected('the closing quote of a string');
    this.at++;
    if (!hasEscapes) return this.text.slice(start + 1, this.at - 1);
    try {
      return JSON.parse(this.text.slice(start, this.at));
    } catch {
      this.at = start;
      throw this.error('this string has an invalid escape; write a backslash as \\\\');
    }
  }

  private takeUpTo(end: number): string {
    const taken = this.text.slice(this.at, end);
    this.at = end;
    return taken;
  }

  /** The next character that is not white space. */
  private peek(): string | undefined {
    let next = this.text[this.at];
    while (next === ' ' || next === '\n' || next === '\r' || next === '\t') next = this.text[++this.at];
    return next;
  }

  private accept(character: string): boolean {
    const found = this.peek() === character;
    if (found) this.at++;
    return found;
  }

  private unexpected(expected: string): DruidError {
    const found = this.at < this.text.length ? JSON.stringify(this.text[this.at]) : 'the end of the text';
    return this.error(`expected ${expected} but found ${found}`);
  }

  private error(problem: string): DruidError {
    const { line, column } = lineAndColumn(this.text, this.at);
    return new DruidError('INVALID_INPUT', `Invalid JSON at line ${line}, column ${column}: ${problem}`, 'jsonParse');
  }
}
