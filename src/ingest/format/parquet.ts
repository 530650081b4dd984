/** Parquet, a row group at a time. Dates and timestamps become milliseconds, and lists, maps and structs become JSON. */
import { isUtf8 } from 'node:buffer';
import type { AsyncBuffer, DecodedArray, ParquetParsers, SchemaElement, SchemaTree } from 'hyparquet';
import { formatFloat } from '../../base/double.js';
import { DruidError, messageOf } from '../../base/errors.js';
import { type Json, jsonDouble } from '../../base/json.js';
import { MAX_LONG, toLong } from '../../base/long.js';
import { bytesOf } from '../../base/memory.js';
import { DAY } from '../../time/calendar.js';
import { chunksOf, wholeOf } from '../read/bytes.js';
import type { Field } from '../read/row-collector.js';
import { UnreadableInput } from '../read/text.js';
import type { Input } from '../source/input.js';
import { decimalOf } from './decimal.js';
import type { Decoding } from './decode.js';
import { type RecordWriter, SpelledDouble } from './records.js';

const ROWS_BETWEEN_CHECKPOINTS = 4096;

/** A string that stays bytes. A dictionary page makes one for each distinct value, so each is checked only once. */
class Utf8 {
  readonly bytes: Buffer;

  constructor(bytes: Uint8Array) {
    if (!isUtf8(bytes)) throw new UnreadableInput('a string is not UTF-8; read raw bytes without binaryAsString');
    this.bytes = bytesOf(bytes);
  }
}

interface Column {
  readonly name: string;
  readonly field: Field;
  readonly tree: SchemaTree;
}

export function floorDivide(count: bigint, divisor: bigint): bigint {
  return count / divisor - (count % divisor < 0n ? 1n : 0n);
}

const PARSERS: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (millis) => millis,
  timestampFromMicroseconds: (micros) => floorDivide(micros, 1000n),
  timestampFromNanoseconds: (nanos) => floorDivide(nanos, 1_000_000n),
  dateFromDays: (days) => days * DAY,
  stringFromBytes: (bytes) => bytes && new Utf8(bytes),
  jsonFromBytes: (bytes) => bytes && new Utf8(bytes),
};

/** A plain file is read by ranges. What has no positions, being compressed or a pipe, has to be held whole. */
export async function openParquet(input: Input): Promise<AsyncBuffer> {
  const { asyncBufferFromFile } = await import('hyparquet');
  return input.kind === 'plain' && input.size > 0 ? asyncBufferFromFile(input.path) : wholeOf(chunksOf(input));
}

export async function readParquet(
  { input, checkpoint, onRead }: Pick<Decoding, 'input' | 'checkpoint' | 'onRead'>,
  binaryAsString: boolean,
  records: RecordWriter,
): Promise<void> {
  const [hyparquet, { compressors }] = await Promise.all([import('hyparquet'), import('hyparquet-compressors')]);
  const { rows, flattens } = records;
  const file = await openParquet(input);
  const metadata = await explainingDamage(() => hyparquet.parquetMetadataAsync(file));
  const columns = hyparquet
    .parquetSchema(metadata)
    .children.map((tree) => ({ name: tree.element.name, field: rows.field(tree.element.name), tree }))
    .filter(({ field }) => flattens || field.isTime || field.builder);
  const schema = metadata.schema.map((element) => asDecoded(element, binaryAsString));
  const options = { file, metadata: { ...metadata, schema }, compressors, parsers: PARSERS, utf8: false };

  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowCount = Number(group.num_rows);
    const values: unknown[][] = [];
    for (const { name } of columns) {
      const pages: DecodedArray[] = [];
      const range = { columns: [name], rowStart, rowEnd: rowStart + rowCount };
      await explainingDamage(() =>
        hyparquet.parquetRead({ ...options, ...range, onChunk: ({ columnData }) => pages.push(columnData) }),
      );
      values.push(joinPages(pages));
      await checkpoint();
    }
    for (let row = 0; row < rowCount; row++) {
      if (flattens) {
        records.addRecord(
          Object.fromEntries(columns.map(({ name, tree }, at) => [name, toJson(values[at][row], tree)])),
        );
      } else writeRow(columns, values, row, records);
      if (row % ROWS_BETWEEN_CHECKPOINTS === 0) await checkpoint();
    }
    rowStart += rowCount;
    if (rowCount > 0) onRead?.(Math.round((input.size * rowStart) / Number(metadata.num_rows)));
  }
}

function writeRow(columns: readonly Column[], values: readonly unknown[][], row: number, records: RecordWriter): void {
  const { rows } = records;
  for (let index = 0; index < columns.length; index++) {
    const { name, field, tree } = columns[index];
    const value = values[index][row];
    if (value instanceof Utf8) {
      rows.text.write(value.bytes);
      rows.setText(field);
    } else {
      const json = toJson(value, tree);
      if (json instanceof SpelledDouble || Array.isArray(json)) records.setValue(name, json);
      else rows.setValue(field, json);
    }
  }
  rows.endRow();
}

/** The library would round a decimal to a double, so it is not told of them. It is told what is text. */
function asDecoded(element: SchemaElement, binaryAsString: boolean): SchemaElement {
  if (scaleOf(element) !== undefined) return { ...element, converted_type: undefined, logical_type: undefined };
  const isRaw = element.type === 'BYTE_ARRAY' && !element.converted_type && !element.logical_type;
  const isEnum = element.converted_type === 'ENUM' || element.logical_type?.type === 'ENUM';
  return isEnum || (isRaw && binaryAsString) ? { ...element, converted_type: 'UTF8' } : element;
}

/** Absent unless the element is a decimal. */
export function scaleOf({
  converted_type: annotation,
  logical_type: logical,
  scale,
}: SchemaElement): number | undefined {
  if (logical?.type === 'DECIMAL') return logical.scale;
  return annotation === 'DECIMAL' ? (scale ?? 0) : undefined;
}

/** `concat` is many times faster than `flatMap`, and spreads only true arrays. */
function joinPages(pages: readonly DecodedArray[]): unknown[] {
  return ([] as unknown[]).concat(...pages.map((page) => (Array.isArray(page) ? page : Array.from<unknown>(page))));
}

function explainingDamage<T>(read: () => Promise<T>): Promise<T> {
  return read().catch((error) => {
    if (error instanceof DruidError) throw error;
    if (error.syscall) throw new UnreadableInput(`the file cannot be read: ${messageOf(error)}`);
    throw new UnreadableInput(`the file is damaged or is not Parquet (${messageOf(error)})`);
  });
}

/** `tree` describes the value, or a list that holds it. It tells the double 1.0 from the long 1. */
function toJson(value: unknown, tree: SchemaTree): Json {
  if (value === null || value === undefined) return null;
  if (typeof value === 'bigint' || typeof value === 'number' || value instanceof Uint8Array) {
    return scalarToJson(value, leafOf(tree));
  }
  if (typeof value !== 'object') return value as string | boolean;
  if (value instanceof Utf8) return value.bytes.toString();
  if (Array.isArray(value)) return value.map((element) => toJson(element, tree));
  const fields = Object.entries(value).map(([key, field]) => [key, toJson(field, childOf(tree, key))] as const);
  return fields.length === 1 && isOldListOfStructs(tree) ? fields[0][1] : Object.fromEntries(fields);
}

/** Old writers repeat the struct itself, and the library gives such a list as the one field of an object. */
function isOldListOfStructs({ element, children }: SchemaTree): boolean {
  return element.converted_type === 'LIST' && children[0].children.length > 1;
}

/** The last child of a list or a map leads to its values. */
function childOf(tree: SchemaTree, key: string): SchemaTree {
  const last = tree.children.at(-1);
  if (!last) return tree;
  const { converted_type: annotation, logical_type: logical } = tree.element;
  if (annotation?.startsWith('MAP') || logical?.type === 'MAP') return last.children.at(-1) ?? last;
  return tree.children.find(({ element }) => element.name === key) ?? childOf(last, key);
}

function leafOf({ children, element }: SchemaTree): SchemaElement {
  return children.length > 0 ? leafOf(children[children.length - 1]) : element;
}

function scalarToJson(value: number | bigint | Uint8Array, element: SchemaElement): Json {
  const scale = scaleOf(element);
  if (scale !== undefined) return decimalOf(value, scale);
  if (typeof value === 'bigint') return value > MAX_LONG ? Number(value) : toLong(value);
  if (typeof value !== 'number') return bytesOf(value).toString('base64');
  if (element.type === 'FLOAT') return new SpelledDouble(value, () => formatFloat(value));
  return element.type === 'DOUBLE' ? jsonDouble(value) : value;
}
