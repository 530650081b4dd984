/** The distinct values of a column. Code 0 is always null, so a coded column needs no null mask. */
import { bytesOf, type Scope } from '../base/memory.js';
import type { ColumnType, Value } from '../base/types.js';
import { type Codec, codecOf } from './codec.js';

export const NULL_CODE = 0;

/** Entry `code` is the bytes from `offsets[code]` up to `offsets[code + 1]`. The null entry is empty. */
export interface Entries {
  readonly offsets: Int32Array;
  readonly bytes: Uint8Array;
}

/** The stored form. Entries are sorted, so for strings the order of codes is Java's order of values. */
export class ByteDictionary implements Entries {
  readonly offsets: Int32Array;
  readonly bytes: Buffer;
  private readonly codec: Codec;

  /** `cacheKey` names a dictionary that outlives the query, so that indexes built from it can be kept. */
  constructor(
    readonly type: ColumnType,
    entries: Entries,
    readonly cacheKey?: string,
  ) {
    this.offsets = entries.offsets;
    this.bytes = bytesOf(entries.bytes);
    this.codec = codecOf(type);
  }

  get size(): number {
    return this.offsets.length - 1;
  }

  get(code: number): Value {
    return code === NULL_CODE ? null : this.codec.decode(this.bytes, this.offsets[code], this.offsets[code + 1]);
  }

  /** Something computed from the entries alone, and kept for later queries when the dictionary is. */
  index<T>(name: string, scope: Scope, build: (owner: Scope) => T): T {
    return this.cacheKey === undefined ? build(scope) : scope.cached(`${name} of ${this.cacheKey}`, build);
  }
}

/** Values that a query computed, in no order. Only sketches may repeat. */
export class ValueDictionary {
  constructor(readonly values: readonly Value[]) {}

  get size(): number {
    return this.values.length;
  }

  get(code: number): Value {
    return this.values[code];
  }
}

export type Dictionary = ByteDictionary | ValueDictionary;

/** Moves entries into shared memory. A dictionary lives as long as its query, since results refer to it. */
export function shareEntries(type: ColumnType, { offsets, bytes }: Entries, scope: Scope): ByteDictionary {
  return new ByteDictionary(type, { offsets: scope.root.copy(offsets), bytes: scope.root.copy(bytes) });
}
