/** What the schema of a Parquet or Avro file says of its columns, and their values would not show. */
import type { Limits } from '../../base/limits.js';
import { avroBlocks } from '../format/avro-container.js';
import { isAvroTime } from '../format/avro-logical.js';
import { openParquet } from '../format/parquet/file.js';
import { scaleOf } from '../format/parquet/json.js';
import { chunksOf } from '../read/bytes.js';
import type { Input } from '../source.js';

export interface Declared {
  /** Dates and timestamps, which are read as milliseconds. */
  readonly times: readonly string[];
  readonly decimals: readonly string[];
  /** Bytes of no stated meaning. Some writers store text so. */
  readonly binaries: readonly string[];
}

export const NOTHING_DECLARED: Declared = { times: [], decimals: [], binaries: [] };

type Kind = keyof Declared | undefined;

export async function declaredIn(input: Input, type: 'parquet' | 'avro_ocf', limits: Limits): Promise<Declared> {
  // The survey meets any damage again, and reports it.
  const kinds = await (type === 'parquet' ? parquetKinds(input) : avroKinds(input, limits)).catch(() => []);
  const namesOf = (wanted: Kind) => kinds.filter(([, kind]) => kind === wanted).map(([name]) => name);
  return { times: namesOf('times'), decimals: namesOf('decimals'), binaries: namesOf('binaries') };
}

async function parquetKinds(input: Input): Promise<[string, Kind][]> {
  await using file = await openParquet(input);
  return file.columns.map(({ element }) => {
    const { name, type, converted_type: converted, logical_type: logical, repetition_type: repetition } = element;
    const annotation = logical?.type ?? converted;
    if (repetition === 'REPEATED') return [name, undefined];
    if (type === 'INT96' || /^(DATE|TIMESTAMP)/.test(annotation ?? '')) return [name, 'times'];
    if (scaleOf(element) !== undefined) return [name, 'decimals'];
    return [name, type === 'BYTE_ARRAY' && annotation === undefined ? 'binaries' : undefined];
  });
}

type AvroSchema = string | { readonly type: string; readonly logicalType?: string };

async function avroKinds(input: Input, limits: Limits): Promise<[string, Kind][]> {
  const { default: library } = await import('avsc');
  for await (const { schema } of avroBlocks(library, chunksOf(input), limits)) {
    const fields: { name: string; type: AvroSchema | AvroSchema[] }[] = JSON.parse(schema).fields;
    return fields.map(({ name, type }) => {
      const branches = [type].flat().filter((branch) => branch !== 'null');
      return [name, branches.length === 1 ? avroKind(branches[0]) : undefined];
    });
  }
  return [];
}

function avroKind(schema: AvroSchema): Kind {
  const { type, logicalType = '' } = typeof schema === 'string' ? { type: schema } : schema;
  if (isAvroTime(logicalType)) return 'times';
  if (logicalType === 'decimal') return 'decimals';
  return type === 'bytes' ? 'binaries' : undefined;
}
