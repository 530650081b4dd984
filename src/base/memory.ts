/** Who owns shared memory: a scope until it closes, or the cache until the budget needs the room. */
import { alignedLength, allocateBlock, arenaBuffers, type Block, freeBlock } from './arena.js';
import { limitExceeded } from './errors.js';

export type TypedArray =
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | Int8Array
  | Int16Array
  | Int32Array
  | Float32Array
  | Float64Array
  | BigInt64Array;

export interface ArrayKind<T extends TypedArray = TypedArray> {
  new (buffer: SharedArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** Every kind of array that columns and generated loops use, by name. */
export const ARRAY_KINDS = {
  Uint8Array,
  Uint16Array,
  Uint32Array,
  Int8Array,
  Int16Array,
  Int32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
};
export type ArrayKindName = keyof typeof ARRAY_KINDS;

export function kindNameOf(array: TypedArray): ArrayKindName {
  return array[Symbol.toStringTag];
}

export function kindOf<T extends TypedArray>(array: T): ArrayKind<T> {
  return ARRAY_KINDS[kindNameOf(array)] as ArrayKind as ArrayKind<T>;
}

export function bytesOf(array: TypedArray): Buffer {
  return Buffer.from(array.buffer, array.byteOffset, array.byteLength);
}

interface CacheEntry {
  readonly value: unknown;
  readonly owner: Scope;
  pins: number;
}

/** One instance's budget, and its cache of things that can be loaded or built again. */
export class Memory {
  private usedBytes = 0;
  /** In order of last use. */
  private readonly cache = new Map<string, CacheEntry>();

  constructor(readonly limitBytes: number) {}

  openScope(): Scope {
    return new Scope(this);
  }

  /** Frees everything in the cache that no scope is using. */
  evictAll(): void {
    this.evictUntil(0);
  }

  /** Frees what will never be asked for again, unless a scope is using it. */
  evict(isObsolete: (key: string) => boolean): void {
    for (const [key, entry] of this.cache) {
      if (entry.pins > 0 || !isObsolete(key)) continue;
      this.cache.delete(key);
      entry.owner.close();
    }
  }

  take(bytes: number): Block {
    const room = this.limitBytes - alignedLength(bytes);
    if (this.usedBytes > room) this.evictUntil(room);
    if (this.usedBytes > room) {
      const limit = `${Math.round(this.limitBytes / 2 ** 20)} MiB`;
      throw limitExceeded(`This needs more memory than the limit of ${limit}; narrow it, or raise memoryLimit`);
    }
    const block = allocateBlock(bytes);
    this.usedBytes += block.length;
    return block;
  }

  giveBack(block: Block): void {
    this.usedBytes -= block.length;
    freeBlock(block);
  }

  /** Nothing, when the cache has no such entry. */
  pin(key: string): CacheEntry | undefined {
    const entry = this.cache.get(key);
    if (!entry) return undefined;
    this.cache.delete(key);
    this.cache.set(key, entry);
    entry.pins++;
    return entry;
  }

  /** Adds a pinned entry, unless another query has added one meanwhile. */
  keep(key: string, value: unknown, owner: Scope): CacheEntry {
    if (this.cache.has(key)) owner.close();
    else this.cache.set(key, { value, owner, pins: 0 });
    return this.pin(key) as CacheEntry;
  }

  private evictUntil(targetBytes: number): void {
    for (const [key, entry] of this.cache) {
      if (this.usedBytes <= targetBytes) return;
      if (entry.pins > 0) continue;
      this.cache.delete(key);
      entry.owner.close();
    }
  }
}

/** The arrays of one piece of work. They must not be touched after `close`, which hands their memory to others. */
export class Scope {
  /** The scope of the whole query or task. */
  readonly root: Scope;
  private readonly blocks: Block[] = [];
  private readonly pinned: CacheEntry[] = [];
  private readonly children = new Set<Scope>();

  constructor(
    private readonly memory: Memory,
    private readonly parent?: Scope,
    root?: Scope,
  ) {
    this.root = root ?? this;
  }

  /** A scope that can close early, and closes with this one at the latest. */
  child(): Scope {
    return this.adopt(new Scope(this.memory, this, this.root));
  }

  /** Like a child, but it is its own root, so its dictionaries go when it closes. */
  branch(): Scope {
    return this.adopt(new Scope(this.memory, this));
  }

  private adopt(child: Scope): Scope {
    this.children.add(child);
    return child;
  }

  /** An array that holds leftovers, for a caller that writes before it reads. */
  allocate<T extends TypedArray>(kind: ArrayKind<T>, length: number): T {
    const block = this.memory.take(length * kind.BYTES_PER_ELEMENT);
    this.blocks.push(block);
    return new kind(arenaBuffers()[block.arena], block.offset, length);
  }

  zeros<T extends TypedArray>(kind: ArrayKind<T>, length: number): T {
    const array = this.allocate(kind, length);
    bytesOf(array).fill(0);
    return array;
  }

  copy<T extends TypedArray>(array: T): T {
    const copied = this.allocate(kindOf(array), array.length);
    bytesOf(copied).set(bytesOf(array));
    return copied;
  }

  /** The value cached under `key`, built on a miss. It cannot be evicted while this scope is open. */
  cached<T>(key: string, build: (owner: Scope) => T): T {
    const entry = this.memory.pin(key);
    if (entry) return this.hold(entry);
    const owner = this.memory.openScope();
    try {
      return this.hold(this.memory.keep(key, build(owner), owner));
    } catch (error) {
      owner.close();
      throw error;
    }
  }

  /** The same for a value that threads build. */
  async cachedLater<T>(key: string, build: (owner: Scope) => Promise<T>): Promise<T> {
    const entry = this.memory.pin(key);
    if (entry) return this.hold(entry);
    const owner = this.memory.openScope();
    const value = await build(owner).catch((error) => {
      owner.close();
      throw error;
    });
    return this.hold(this.memory.keep(key, value, owner));
  }

  private hold<T>(entry: CacheEntry): T {
    this.pinned.push(entry);
    return entry.value as T;
  }

  close(): void {
    for (const child of this.children) child.close();
    for (const block of this.blocks.splice(0)) this.memory.giveBack(block);
    for (const entry of this.pinned.splice(0)) entry.pins--;
    this.parent?.children.delete(this);
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
