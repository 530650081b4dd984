/** JSON that is not one object a line: an array of objects, or indented objects one after another. */
import { isUtf8 } from 'node:buffer';
import { sumOf } from '../../base/collections.js';
import { DruidError, messageOf } from '../../base/errors.js';
import { type Limits, overLimit } from '../../base/limits.js';
import * as ascii from '../read/ascii.js';
import type { Chunks } from '../read/bytes.js';
import { countValidLines, NOT_UTF8, UnreadableInput } from '../read/text.js';
import type { JsonFeature } from '../spec/spec.js';
import { parseLine } from './json-lines.js';
import { parseLenientLine } from './lenient-json.js';
import type { RecordWriter } from './records.js';

const { BACKSLASH, CLOSE_BRACE, CLOSE_BRACKET, COMMA, LINE_FEED, OPEN_BRACE, OPEN_BRACKET, QUOTE, SPACE } = ascii;

export type JsonLayout = 'lines' | 'json-array-file' | 'indented-json';

const BYTES_LOOKED_AT = 2 ** 16;

/** A first line that is broken, with a whole object on the next, is a bad row and not the start of an indented one. */
export function jsonLayoutOf(head: Buffer): JsonLayout {
  const text = head.toString('utf8', 0, BYTES_LOOKED_AT).trimStart();
  if (/^\[\s*[{\]]/.test(text)) return 'json-array-file';
  const [first, second = ''] = text.split(/[\r\n]+/, 2);
  const isOpen = first.startsWith('{') && parseLine(first.trimEnd()) instanceof DruidError;
  return isOpen && /^[\s",}]/.test(second) ? 'indented-json' : 'lines';
}

/** There is no telling where the next record starts after a mistake, so a mistake stops the load. */
export async function readJsonDocuments(
  chunks: Chunks,
  writer: RecordWriter,
  features: readonly JsonFeature[],
  limits: Limits,
): Promise<void> {
  const splitter = new RecordSplitter(writer, features, limits);
  for await (const chunk of chunks) splitter.read(chunk);
  splitter.finish();
}

/** Finds where each record ends, and hands it to the exact reader. An array at the top is no record, but holds them. */
class RecordSplitter {
  /** What earlier chunks had of the current record. */
  private pieces: Buffer[] = [];
  private isInRecord = false;
  private isInTopArray = false;
  private isInString = false;
  private isEscaped = false;
  private depth = 0;
  private line = 1;

  constructor(
    private readonly writer: RecordWriter,
    private readonly features: readonly JsonFeature[],
    private readonly limits: Limits,
  ) {}

  read(chunk: Buffer): void {
    for (let at = 0; ;) {
      const start = this.isInRecord ? at : this.findStart(chunk, at);
      if (start === chunk.length) return;
      at = this.findEnd(chunk, start);
      this.pieces.push(this.isInRecord ? Buffer.from(chunk.subarray(start)) : chunk.subarray(start, at));
      if (this.isInRecord) break;
      this.addRecord();
    }
    if (sumOf(this.pieces, ({ length }) => length) > this.limits.maxLineBytes) {
      throw new UnreadableInput(overLimit(this.limits, 'maxLineBytes', 'the record is too long').message);
    }
  }

  finish(): void {
    if (this.isInRecord) this.addRecord();
    if (!this.isInTopArray) return;
    this.writer.moveToLine(this.line);
    throw new UnreadableInput('the array has no closing bracket, so the file may be cut short');
  }

  private findStart(chunk: Buffer, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === LINE_FEED) this.line++;
      else if (byte === (this.isInTopArray ? CLOSE_BRACKET : OPEN_BRACKET)) this.isInTopArray = !this.isInTopArray;
      else if (byte > SPACE && byte !== COMMA) {
        this.isInRecord = true;
        this.writer.moveToLine(this.line);
        return at;
      }
    }
    return chunk.length;
  }

  private findEnd(chunk: Buffer, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (this.isInString) {
        // No string spans lines. Ending the record here lets its reader say so.
        if (byte === LINE_FEED) return this.endAt(at);
        this.isInString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      } else if (byte === QUOTE) this.isInString = true;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) this.depth++;
      else if (this.depth === 0) {
        const endsScalar = byte === COMMA || byte === LINE_FEED || (byte === CLOSE_BRACKET && this.isInTopArray);
        if (endsScalar) return this.endAt(at);
      } else if (byte === LINE_FEED) this.line++;
      else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --this.depth === 0) return this.endAt(at + 1);
    }
    return chunk.length;
  }

  private endAt(end: number): number {
    this.isInRecord = false;
    return end;
  }

  private addRecord(): void {
    const bytes = this.pieces.length === 1 ? this.pieces[0] : Buffer.concat(this.pieces);
    this.pieces = [];
    if (!isUtf8(bytes)) throw new UnreadableInput(NOT_UTF8, countValidLines(Buffer.concat([bytes, Buffer.from('\n')])));
    const text = bytes.toString();
    const strict = parseLine(text);
    const mayBeLenient = strict instanceof DruidError && this.features.length > 0;
    const record = mayBeLenient ? parseLenientLine(text, this.features) : strict;
    if (record === undefined || record instanceof DruidError) {
      const message = messageOf(record ?? strict);
      const [, line = '1', problem = message] = /at line (\d+), column \d+: (.*)/s.exec(message) ?? [];
      throw new UnreadableInput(`the record is not valid JSON: ${problem}`, Number(line) - 1);
    }
    this.writer.addRecord(record);
  }
}
