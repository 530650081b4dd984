/** JSON that is not one object a line: an array of objects, or indented objects one after another. */
import { pipeline } from 'node:stream/promises';
import type { Token } from 'stream-json/parser.js';
import { DruidError, messageOf } from '../../base/errors.js';
import { type Json, type JsonObject, setField } from '../../base/json.js';
import { MAX_JSON_DEPTH, parseJsonNumber } from '../../base/parse-json.js';
import type { Chunks } from '../read/bytes.js';
import { NOT_UTF8, UnreadableInput } from '../read/text.js';
import { parseLine } from './json-lines.js';
import type { RecordWriter } from './records.js';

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
export async function readJsonDocuments(chunks: Chunks, writer: RecordWriter): Promise<void> {
  const { parser } = await import('stream-json/parser.js');
  const tokens = parser.asStream({ jsonStreaming: true, streamValues: false, maxDepth: MAX_JSON_DEPTH });
  const records = new RecordAssembler(writer);
  let failure: unknown;
  tokens.on('data', (token: Token) => {
    try {
      if (failure === undefined) records.take(token);
    } catch (error) {
      failure = error;
      tokens.destroy();
    }
  });
  async function* decoded() {
    try {
      yield* decode(chunks);
    } catch (error) {
      failure = error;
      throw error;
    }
  }
  await pipeline(decoded, tokens).catch((error) => {
    throw failure ?? new UnreadableInput(`the record is not valid JSON (${messageOf(error)})`);
  });
  if (failure !== undefined) throw failure;
}

async function* decode(chunks: Chunks): AsyncIterable<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const textOf = (chunk?: Buffer) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new UnreadableInput(NOT_UTF8);
    }
  };
  for await (const chunk of chunks) yield textOf(chunk);
  yield textOf();
}

/** Builds each record from tokens, with exact numbers. An array at the top is no record, but holds them. */
class RecordAssembler {
  private readonly open: (Json[] | JsonObject)[] = [];
  private isInTopArray = false;
  private key = '';

  constructor(private readonly writer: RecordWriter) {}

  take(token: Token): void {
    switch (token.name) {
      case 'keyValue':
        this.key = token.value;
        break;
      case 'startArray':
        if (this.open.length === 0 && !this.isInTopArray) this.isInTopArray = true;
        else this.begin([]);
        break;
      case 'startObject':
        this.begin({});
        break;
      case 'endArray':
      case 'endObject':
        this.end();
        break;
      case 'numberValue':
        this.add(parseJsonNumber(token.value));
        break;
      case 'stringValue':
      case 'trueValue':
      case 'falseValue':
      case 'nullValue':
        this.add(token.value);
    }
  }

  private begin(container: Json[] | JsonObject): void {
    if (this.open.length > 0) this.add(container);
    this.open.push(container);
  }

  private end(): void {
    const container = this.open.pop();
    if (container === undefined) this.isInTopArray = false;
    else if (this.open.length === 0) this.writer.addRecord(container);
  }

  private add(value: Json): void {
    const parent = this.open.at(-1);
    if (parent === undefined) this.writer.addRecord(value);
    else if (Array.isArray(parent)) parent.push(value);
    else setField(parent, this.key, value);
  }
}
