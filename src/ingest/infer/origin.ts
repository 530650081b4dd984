/** Turns what is to be loaded, a file or rows, into one input and the `inputSource` that names it. */
import { basename } from 'node:path';
import { invalidInput } from '../../base/errors.js';
import { stringifyJson } from '../../base/json.js';
import { chunksOf } from '../read/bytes.js';
import { FileFinder } from '../source/files.js';
import type { Input, TaskOrigin } from '../source.js';
import type { InputSourceSpec } from '../spec/input.js';

/** The path of a file, or an object for each row. */
export type LoadInput = string | readonly object[];

const WORKBOOK = /\.(xls[xmb]?|ods|numbers)$/i;
const EXTENSIONS = /(\.[a-z]\w*)?(\.(gz|bz2|zip|xz|zst|sz))?$/i;

/** The datasource that a file goes to by default. */
export function dataSourceFor(file: string): string {
  return basename(file).replace(EXTENSIONS, '');
}

export async function openInput(given: LoadInput, encoding: string | undefined, origin: TaskOrigin): Promise<Input> {
  if (Array.isArray(given)) return inline('the array', given.map(jsonLine).join('\n'));
  if (typeof given !== 'string') throw invalidInput('', 'Give the path of a file, or an array of rows');
  if (WORKBOOK.test(given)) throw invalidInput(given, 'a workbook cannot be read; save the sheet as CSV');
  const file = origin.upload ?? (await findFile(given, origin));
  // A spec has no field for an encoding, so it gets the text itself.
  return encoding === undefined ? file : inline(given, await decode(file, encoding));
}

export function inputSourceOf(input: Input, { upload }: TaskOrigin): InputSourceSpec {
  if (input.kind === 'inline') return { type: 'inline', data: input.data };
  return { type: 'local', files: [upload?.name ?? input.path] };
}

async function findFile(name: string, origin: TaskOrigin): Promise<Input> {
  const finder = await FileFinder.open(origin);
  return { ...(await finder.inputAt(finder.resolve(name))), name };
}

function inline(name: string, data: string): Input {
  return { kind: 'inline', name, data, size: Buffer.byteLength(data) };
}

async function decode(file: Input, encoding: string): Promise<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let text = '';
  try {
    for await (const chunk of chunksOf(file)) text += decoder.decode(chunk, { stream: true });
    return text + decoder.decode();
  } catch (error) {
    throw error instanceof TypeError ? invalidInput(file.name, `the text is not ${encoding}`) : error;
  }
}

function jsonLine(row: unknown, index: number): string {
  return rowAsJson(row, `the array, line ${index + 1}`);
}

/** `place` says which row it is, for an error. */
export function rowAsJson(row: unknown, place: string): string {
  if (typeof row !== 'object' || row === null || Array.isArray(row)) throw invalidInput(place, 'a row is an object');
  return stringifyJson(withDatesAsText(row, place));
}

function withDatesAsText(value: unknown, place: string): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((element) => withDatesAsText(element, place));
  // Unlike `instanceof`, the tag also knows a value from another realm, such as a test runner's.
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (kind === 'Date') return (value as Date).toJSON() ?? String(value);
  if (kind !== 'Object') throw invalidInput(place, `a ${kind} cannot be stored; convert it to plain data`);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, withDatesAsText(field, place)]));
}
