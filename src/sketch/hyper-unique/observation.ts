/** An observation is all that a hyperUnique sketch needs of a value: a bucket and a rank, in one positive integer. */
import type { Long, NumericType } from '../../base/types.js';
import { hashInput, putByte, putDouble, putFloat, putLong, putUtf8, putUtf16 } from '../hash-input.js';
import { type Hash128, murmur3x64_128 } from '../murmur3.js';

const BUCKET_BITS = 11;
export const BUCKETS = 1 << BUCKET_BITS;
export const HIGHEST_RANK = 64;
const SEED = 0;

/** The rank is on top, so that of two observations of one bucket the greater is the one to keep. */
export const observationOf = (bucket: number, rank: number): number => (rank << BUCKET_BITS) | bucket;
export const bucketOf = (observation: number): number => observation & (BUCKETS - 1);
export const rankOf = (observation: number): number => observation >> BUCKET_BITS;

/** Counting from 1 at the lowest bit. */
const positionOfLowestOne = (word: number): number => 32 - Math.clz32(word & -word);

function rankOfHash(hash: Hash128): number {
  if (hash[0] !== 0) return positionOfLowestOne(hash[0]);
  return hash[1] !== 0 ? 32 + positionOfLowestOne(hash[1]) : HIGHEST_RANK;
}

function observeHash(hash: Hash128): number {
  const lastTwoBytesBigEndian = ((hash[3] >>> 8) & 0xff00) | (hash[3] >>> 24);
  return observationOf(lastTwoBytesBigEndian & (BUCKETS - 1), rankOfHash(hash));
}

export function observeBytes(bytes: Uint8Array, start: number, end: number): number {
  return observeHash(murmur3x64_128(bytes, start, end, SEED));
}

/** A string as the `hyperUnique` aggregator sees it. */
export function observeUtf8(text: string): number {
  putUtf8(text);
  return observeHash(hashInput(SEED));
}

/** A string as the `cardinality` aggregator sees it. */
export function observeUtf16(text: string): number {
  putUtf16(text);
  return observeHash(hashInput(SEED));
}

export function observeLong(value: Long): number {
  putLong(value);
  return observeHash(hashInput(SEED));
}

export function observeFloat(value: number): number {
  putFloat(value);
  return observeHash(hashInput(SEED));
}

export function observeDouble(value: number): number {
  putDouble(value);
  return observeHash(hashInput(SEED));
}

export type RowFieldType = 'STRING' | NumericType;
/** A list is a multi-value string. */
export type RowField = string | Long | null | readonly (string | null)[];

/** A row as `cardinality` sees it with `byRow`. The types tell what kind of number each numeric field is. */
export function observeRow(fields: readonly RowField[], types: readonly RowFieldType[]): number {
  for (let i = 0; i < fields.length; i++) {
    if (i > 0) putByte(0);
    putField(fields[i], types[i]);
  }
  return observeHash(hashInput(SEED));
}

function putField(field: RowField, type: RowFieldType): void {
  if (field === null) return;
  if (typeof field === 'string') putUtf16(field);
  else if (typeof field === 'object') putUtf16(joinMultiValue(field));
  else if (typeof field === 'bigint' || type === 'LONG') putLong(field);
  else if (type === 'FLOAT') putFloat(field);
  else putDouble(field);
}

function joinMultiValue(values: readonly (string | null)[]): string {
  if (values.every((value) => value === null)) return '';
  const texts = values.map((value) => value ?? '\u0000');
  return texts.sort().join('\u0001');
}
