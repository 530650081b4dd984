/** Avro's records. As in Druid, a date is its number of days and a decimal is bytes, unless `logicalTypes` is set. */
import { isUtf8 } from 'node:buffer';
import type avro from 'avsc';
import { formatFloat } from '../../base/double.js';
import { DruidError, invalidInput, messageOf } from '../../base/errors.js';
import { type Json, jsonDouble } from '../../base/json.js';
import type { Limits } from '../../base/limits.js';
import { toLong } from '../../base/long.js';
import { withinMillis } from '../../base/time-limit.js';
import type { Chunks } from '../read/bytes.js';
import { UnreadableInput } from '../read/text.js';
import type { AvroFormat } from '../spec/spec.js';
import { type Avro, type AvroBlock, avroBlocks, millisToDecode } from './avro-container.js';
import { type LogicalReader, logicalReaderOf } from './avro-logical.js';
import { type RecordWriter, SpelledDouble } from './records.js';

export async function readAvro(
  chunks: Chunks,
  format: AvroFormat,
  records: RecordWriter,
  limits: Limits,
  checkpoint: () => Promise<void>,
): Promise<void> {
  const { default: library } = await import('avsc');
  let decode: ((block: AvroBlock) => Json[]) | undefined;
  try {
    for await (const block of avroBlocks(library, chunks, limits)) {
      decode ??= blockDecoder(library, block.schema, format);
      for (const record of decode(block)) records.addRecord(record);
      await checkpoint();
    }
  } catch (error) {
    if (error instanceof DruidError) throw error;
    throw new UnreadableInput(`the file is damaged or is not Avro (${messageOf(error)})`);
  }
}

function blockDecoder(library: Avro, writerSchema: string, format: AvroFormat) {
  const writer = typeOf(library, writerSchema);
  const { type, resolver } = readerOf(library, writer, format.readerSchema);
  // The library would fill a list as long as a damaged count says. Passing over the records first finds that with no memory.
  const nothing = library.Type.forSchema({ type: 'record', name: writer.name ?? '', fields: [] });
  const skipper = nothing.createResolver(writer);
  return (block: AvroBlock) => {
    withinMillis(millisToDecode(block.bytes), () => decodeAll(block, nothing, skipper));
    return decodeAll(block, type, resolver).map((value) => toJson(value, type, format));
  };
}

function decodeAll({ count, bytes }: AvroBlock, type: avro.Type, resolver: avro.Resolver | undefined): unknown[] {
  const values: unknown[] = [];
  let position = 0;
  while (values.length < count && position >= 0 && position < bytes.length) {
    const { value, offset } = type.decode(bytes, position, resolver);
    values.push(value);
    position = offset;
  }
  if (values.length !== count || position !== bytes.length) throw new Error('a block has the wrong length');
  return values;
}

function readerOf(library: Avro, writer: avro.Type, schema: string | undefined) {
  if (schema === undefined) return { type: writer, resolver: undefined };
  try {
    const type = typeOf(library, schema);
    return { type, resolver: type.createResolver(writer) };
  } catch (error) {
    throw invalidInput('inputFormat.schema', `${messageOf(error)}; correct it, or remove it to use the file's own`);
  }
}

const logicalReaders = new WeakMap<avro.Type, LogicalReader>();

/** Longs keep all their 64 bits, and a union says which of its types a value has. */
function typeOf({ Type, types }: Avro, schema: string): avro.Type {
  const exactLong = () =>
    types.LongType.__with({
      fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
      toBuffer: (long: bigint) => Buffer.from(BigInt64Array.of(long).buffer),
      fromJSON: BigInt,
      toJSON: Number,
      isValid: (value: unknown) => typeof value === 'bigint',
      compare: (a: bigint, b: bigint) => Math.sign(Number(a - b)),
    });
  const isLong = (part: avro.Schema) => part === 'long' || (part as { type?: unknown }).type === 'long';
  const typeHook: avro.ForSchemaOptions['typeHook'] = (part, options) => {
    const read = typeof part === 'object' ? logicalReaderOf(part) : undefined;
    if (!read) return isLong(part) ? exactLong() : undefined;
    const type = Type.forSchema(Object.assign({}, part, { logicalType: undefined }), options);
    logicalReaders.set(type, read);
    return type;
  };
  return Type.forSchema(JSON.parse(schema), { typeHook, wrapUnions: true, omitRecordMethods: true });
}

type Fields = Readonly<Record<string, unknown>>;

function toJson(value: unknown, type: avro.Type, format: AvroFormat): Json {
  if (value === null) return null;
  const readLogical = format.logicalTypes && logicalReaders.get(type);
  if (readLogical) return readLogical(value as number | bigint | Buffer);
  switch (type.typeName) {
    case 'abstract:long':
      return toLong(value as bigint);
    case 'float':
      return new SpelledDouble(value as number, () => formatFloat(value as number));
    case 'double':
      return jsonDouble(Number(value));
    case 'bytes':
    case 'fixed':
      return bytesAsText(value as Buffer, format);
    case 'array':
      return (value as unknown[]).map((item) => toJson(item, (type as avro.types.ArrayType).itemsType, format));
    case 'map': {
      const valuesType = (type as avro.types.MapType).valuesType as avro.Type;
      const entries = Object.entries(value as Fields);
      return Object.fromEntries(entries.map(([key, entry]) => [key, toJson(entry, valuesType, format)]));
    }
    case 'record':
    case 'error': {
      const { fields } = type as avro.types.RecordType;
      return Object.fromEntries(fields.map(({ name, type }) => [name, toJson((value as Fields)[name], type, format)]));
    }
    case 'union:wrapped':
      return unionToJson(value as Fields, type as avro.types.WrappedUnionType, format);
    default:
      return value as string | number | boolean;
  }
}

/** With `extractUnionsByType`, a union of more than one type besides null is an object with the type as its key. */
function unionToJson(wrapped: Fields, { types }: avro.types.WrappedUnionType, format: AvroFormat): Json {
  const [[branchName, value]] = Object.entries(wrapped);
  const branch = types.find((type) => type.branchName === branchName) as avro.Type;
  const json = toJson(value, branch, format);
  const isKeyed = format.extractUnionsByType && types.filter(({ typeName }) => typeName !== 'null').length > 1;
  return isKeyed ? { [branchName.slice(branchName.lastIndexOf('.') + 1)]: json } : json;
}

function bytesAsText(bytes: Buffer, { binaryAsString }: AvroFormat): string {
  if (!binaryAsString) return bytes.toString('base64');
  if (!isUtf8(bytes)) throw new UnreadableInput('a value is not UTF-8; read raw bytes without binaryAsString');
  return bytes.toString();
}
