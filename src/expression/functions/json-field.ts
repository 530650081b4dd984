/**
 * Pulls one field out of every entry of a JSON column's dictionary, as a dictionary of its own. Entries are compact JSON
 * text, so the field is found by skipping over bytes, and no document is ever parsed.
 */
import type { Scope } from '../../base/memory.js';
import { JSON_TYPE } from '../../base/types.js';
import { ByteDictionary, NULL_CODE } from '../../segment/dictionary.js';
import { EntryBuilder } from '../../segment/entry-builder.js';
import type { CodedVector } from '../../segment/vector.js';
import type { JsonPath } from '../syntax/json-path.js';

const [QUOTE, BACKSLASH, COMMA, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY, START_OF_NULL] =
  Buffer.from('"\\,{}[]n');
const MISSING = -1;

/** `path` must not be empty. The result is kept for later queries. */
export function fieldOf(documents: ByteDictionary, path: JsonPath, scope: Scope): CodedVector {
  const name = `field ${JSON.stringify(path)}`;
  return documents.index(name, scope, (owner): CodedVector => {
    const { size, offsets, bytes } = documents;
    const steps = path.map((part) => (typeof part === 'number' ? part : Buffer.from(`${JSON.stringify(part)}:`)));
    const builder = new EntryBuilder();
    const codes = owner.zeros(Int32Array, size);
    for (let code = NULL_CODE + 1; code < size; code++) {
      const start = find(bytes, offsets[code], steps);
      if (start === MISSING || bytes[start] === START_OF_NULL) continue;
      codes[code] = builder.add(bytes, start, endOfValue(bytes, start));
    }
    const { entries, newCodes } = builder.finish();
    for (let code = 0; code < size; code++) codes[code] = newCodes[codes[code]];
    const shared = { offsets: owner.copy(entries.offsets), bytes: owner.copy(entries.bytes) };
    const dictionary = new ByteDictionary(JSON_TYPE, shared, `${name} of ${documents.cacheKey}`);
    return { kind: 'coded', type: JSON_TYPE, codes, dictionary };
  });
}

/** Where the value starts. A step is an index, or the bytes of a field's name with its quotes and colon. */
function find(bytes: Uint8Array, start: number, steps: readonly (number | Uint8Array)[]): number {
  let at = start;
  for (const step of steps) {
    at = typeof step === 'number' ? findElement(bytes, at, step) : findField(bytes, at, step);
    if (at === MISSING) break;
  }
  return at;
}

function findField(bytes: Uint8Array, start: number, label: Uint8Array): number {
  if (bytes[start] !== OPEN_OBJECT || bytes[start + 1] === CLOSE_OBJECT) return MISSING;
  let at = start;
  do {
    let matched = 0;
    while (matched < label.length && bytes[at + 1 + matched] === label[matched]) matched++;
    if (matched === label.length) return at + 1 + matched;
    at = endOfValue(bytes, at + 1);
  } while (bytes[at] === COMMA);
  return MISSING;
}

function findElement(bytes: Uint8Array, start: number, index: number): number {
  if (bytes[start] !== OPEN_ARRAY || bytes[start + 1] === CLOSE_ARRAY) return MISSING;
  const starts: number[] = [];
  let at = start;
  do {
    if (starts.length === index) return at + 1;
    starts.push(at + 1);
    at = endOfValue(bytes, at + 1);
  } while (bytes[at] === COMMA);
  return starts.at(index) ?? MISSING;
}

/** The comma or bracket that follows a value, or a name and its value, inside an array or an object. */
function endOfValue(bytes: Uint8Array, start: number): number {
  let depth = 0;
  for (let at = start; ; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) depth--;
    if (depth < 0 || (depth === 0 && byte === COMMA)) return at;
  }
}
