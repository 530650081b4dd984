/**
 * One JSON object a line. The tokenizer expects each key to follow the same key as last time, compares it eight bytes
 * at a time, and writes plain values straight from bytes. `parseJson` takes any other value, and any line that surprises it.
 */
import { DruidError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { DATA_LIMIT, tryParseJson } from '../../base/parse-json.js';
import { EntryBuilder } from '../../segment/entry-builder.js';
import {
  BACKSLASH,
  CARRIAGE_RETURN,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  LINE_FEED,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  TAB,
} from '../read/ascii.js';
import { PlainNumber } from '../read/plain-number.js';
import type { Field, RowCollector } from '../read/row-collector.js';
import { type LineReader, paddedView } from '../read/text.js';
import { endOfCompactJson } from './compact-json.js';

/** A key as it is spelled from the end of one value to the start of the next, such as `, "page": `. */
interface Key {
  readonly field: Field;
  readonly length: number;
  /**
   * The spelling, in pieces of eight bytes read as doubles, or of four read as integers if it is shorter than eight.
   * The last piece overlaps the one before.
   */
  readonly first: number;
  readonly second: number;
  /** The pieces between the second and the last, which few keys have. */
  readonly others: readonly number[];
  readonly last: number;
  next: Key | undefined;
}

const SURPRISE = -1;
const WORD = 4;
const DOUBLE_WORD = 8;
const [NULL_WORD, TRUE_WORD, FALS_WORD] = ['null', 'true', 'fals'].map((word) => Buffer.from(word).readInt32LE());
const LETTER_E = 0x65;

/** The byte that each character stands for after a backslash, or 0. */
const SHORT_ESCAPES = new Uint8Array(256);
for (const letter of '"\\/bfnrt') SHORT_ESCAPES[letter.charCodeAt(0)] = JSON.parse(`"\\${letter}"`).charCodeAt(0);

export class JsonLineReader implements LineReader {
  private readonly spellings = new EntryBuilder();
  /** By the code of their spelling. */
  private readonly keys = new Map<number, Key>();
  private firstKey: Key | undefined;
  private readonly number = new PlainNumber();

  constructor(private readonly rows: RowCollector) {}

  read(block: Buffer): number {
    const view = paddedView(block);
    let start = 0;
    while (start < block.length) {
      const next = this.readPlainLine(block, view, start);
      start = next === SURPRISE ? this.readAnyLine(block, start) : next;
    }
    return start;
  }

  private readAnyLine(bytes: Buffer, start: number): number {
    const end = bytes.indexOf(LINE_FEED, start);
    const line = bytes.toString('utf8', start, end).trimEnd();
    this.rows.restartRow();
    if (line === '') this.rows.skipBlankLine();
    else {
      const record = parseLine(line);
      if (record instanceof DruidError) this.rows.reject(() => record.message.replace('line 1, ', ''));
      else this.rows.addRecord(record);
    }
    return end + 1;
  }

  /** Gives the start of the next line. */
  private readPlainLine(bytes: Buffer, view: DataView, start: number): number {
    const { line } = this.rows;
    let at = start;
    let previous: Key | undefined;
    for (;;) {
      let key = previous === undefined ? this.firstKey : previous.next;
      if (key === undefined || !isSpelledAt(key, view, at, bytes.length)) {
        const next = skipSpaces(bytes, at);
        if (bytes[next] === CLOSE_BRACE && previous !== undefined) return this.endLine(bytes, next + 1);
        key = bytes[next] === (previous === undefined ? OPEN_BRACE : COMMA) ? this.readKey(bytes, at, next) : undefined;
        if (key === undefined) return SURPRISE;
        if (previous === undefined) this.firstKey = key;
        else previous.next = key;
      }
      const { field } = key;
      if (field.lastLine === line) return SURPRISE;
      field.lastLine = line;
      at += key.length;
      at = bytes[at] === QUOTE ? this.readString(field, bytes, view, at) : this.readBareValue(field, bytes, view, at);
      if (at === SURPRISE) return SURPRISE;
      previous = key;
    }
  }

  private endLine(bytes: Buffer, from: number): number {
    const end = skipSpaces(bytes, from);
    if (bytes[end] !== LINE_FEED) return SURPRISE;
    this.rows.endRow();
    return end + 1;
  }

  private readKey(bytes: Buffer, start: number, separator: number): Key | undefined {
    const nameStart = skipSpaces(bytes, separator + 1);
    const nameEnd = bytes[nameStart] === QUOTE ? endOfString(bytes, nameStart) : SURPRISE;
    if (nameEnd === SURPRISE) return undefined;
    const colon = skipSpaces(bytes, nameEnd);
    if (bytes[colon] !== COLON) return undefined;
    const end = skipSpaces(bytes, colon + 1);
    const code = this.spellings.add(bytes, start, end);
    if (!this.keys.has(code)) {
      const name = tryParseJson(bytes.toString('utf8', nameStart, nameEnd));
      if (typeof name !== 'string') return undefined;
      this.keys.set(code, newKey(this.rows.field(name), bytes.subarray(start, end)));
    }
    return this.keys.get(code);
  }

  private readString(field: Field, bytes: Buffer, view: DataView, quote: number): number {
    const { text } = this.rows;
    text.begin(bytes.length - quote);
    for (let at = quote + 1; ; at += 2) {
      at = text.copyUntil(view, at, QUOTE, BACKSLASH);
      if (bytes[at] === QUOTE) {
        this.rows.setText(field);
        return at + 1;
      }
      const unescaped = bytes[at] === BACKSLASH ? SHORT_ESCAPES[bytes[at + 1]] : 0;
      if (unescaped === 0) return this.readAnyValue(field, bytes, quote);
      text.push(unescaped);
    }
  }

  private readBareValue(field: Field, bytes: Buffer, view: DataView, start: number): number {
    const word = view.getInt32(start, true);
    if (word === NULL_WORD) {
      this.rows.setNull(field);
      return start + WORD;
    }
    if (word === TRUE_WORD || (word === FALS_WORD && bytes[start + WORD] === LETTER_E)) {
      this.rows.setBoolean(field, word === TRUE_WORD);
      return word === TRUE_WORD ? start + WORD : start + WORD + 1;
    }
    const end = this.number.read(bytes, start);
    if (end < 0 || !endsValue(bytes[end])) return this.readListOrObject(field, bytes, start);
    this.rows.setNumber(field, this.number.value, this.number.isDouble);
    return end;
  }

  private readListOrObject(field: Field, bytes: Buffer, start: number): number {
    const opens = bytes[start] === OPEN_BRACKET || bytes[start] === OPEN_BRACE;
    const end = opens && !field.isTime ? endOfCompactJson(bytes, start) : SURPRISE;
    // A value takes two bytes at least, so only a longer text needs its values counted.
    if (end < 0 || end - start > 2 * DATA_LIMIT.most) return this.readAnyValue(field, bytes, start);
    this.rows.text.write(bytes, start, end);
    this.rows.setJsonText(field);
    return end;
  }

  private readAnyValue(field: Field, bytes: Buffer, start: number): number {
    const end = endOfValue(bytes, start);
    if (end === SURPRISE) return SURPRISE;
    const value = tryParseJson(bytes.toString('utf8', start, end));
    if (value instanceof DruidError) return SURPRISE;
    this.rows.setValue(field, value);
    return end;
  }
}

/** A comma may follow the object. Druid does not look past it, and its own tutorials rely on that. */
export function parseLine(line: string): Json | DruidError {
  return tryParseJson(line.endsWith(',') ? line.slice(0, -1) : line);
}

function newKey(field: Field, spelling: Buffer): Key {
  const { length } = spelling;
  const size = length < DOUBLE_WORD ? WORD : DOUBLE_WORD;
  const pieceAt = (at: number) => (size === WORD ? spelling.readInt32LE(at) : spelling.readDoubleLE(at));
  const [first, second, last] = [0, Math.min(size, length - size), length - size].map(pieceAt);
  const others: number[] = [];
  for (let at = 2 * size; at < length - size; at += size) others.push(pieceAt(at));
  return { field, length, first, second, others, last, next: undefined };
}

/** Equal doubles have equal bytes, but for the zeros, which no key spells. A key that spells a NaN is merely slow. */
function isSpelledAt(key: Key, view: DataView, start: number, blockLength: number): boolean {
  const end = start + key.length;
  if (end > blockLength) return false;
  if (key.length < DOUBLE_WORD) {
    return view.getInt32(start, true) === key.first && view.getInt32(end - WORD, true) === key.last;
  }
  if (view.getFloat64(start, true) !== key.first || view.getFloat64(end - DOUBLE_WORD, true) !== key.last) return false;
  if (key.length <= 2 * DOUBLE_WORD) return true;
  if (view.getFloat64(start + DOUBLE_WORD, true) !== key.second) return false;
  return key.length <= 3 * DOUBLE_WORD || hasOtherPieces(key, view, start);
}

function hasOtherPieces({ others }: Key, view: DataView, start: number): boolean {
  return others.every((piece, index) => view.getFloat64(start + (2 + index) * DOUBLE_WORD, true) === piece);
}

function skipSpaces(bytes: Buffer, start: number): number {
  let at = start;
  while (bytes[at] === SPACE || bytes[at] === CARRIAGE_RETURN || bytes[at] === TAB) at++;
  return at;
}

function endsValue(byte: number): boolean {
  return byte === COMMA || byte === CLOSE_BRACE;
}

function endOfString(bytes: Buffer, quote: number): number {
  for (let at = quote + 1; bytes[at] !== LINE_FEED; at++) {
    if (bytes[at] === QUOTE) return at + 1;
    if (bytes[at] === BACKSLASH && bytes[at + 1] !== LINE_FEED) at++;
  }
  return SURPRISE;
}

/** Finds where a value ends by counting brackets, and leaves it to `parseJson` to check what is between. */
function endOfValue(bytes: Buffer, start: number): number {
  let depth = 0;
  let at = start;
  while (at !== SURPRISE && bytes[at] !== LINE_FEED) {
    const byte = bytes[at];
    if (depth === 0 && endsValue(byte)) return at;
    if (byte === OPEN_BRACE || byte === OPEN_BRACKET) depth++;
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) depth--;
    at = byte === QUOTE ? endOfString(bytes, at) : at + 1;
  }
  return SURPRISE;
}
