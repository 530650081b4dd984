/**
 * Atomic commit. New packs are written and synced first, where nothing refers to them. Renaming a new catalog over the
 * old one then makes the whole change visible at once, so a crash leaves the old state or the new. A pack's file goes
 * when neither the catalog nor a running query refers to it.
 */
import { getOrCreate } from '../base/collections.js';
import { DruidError, messageOf } from '../base/errors.js';
import { damagedFile, type EncodedPack, PACK_FILE_NAME, Pack, type PackRef } from '../segment/pack.js';
import { type Catalog, EMPTY_CATALOG, hasRows, type Segment } from './catalog.js';
import { readDocument, replaceDocument } from './document.js';
import type { Storage } from './storage.js';
import { Timeline } from './timeline.js';

const CATALOG_FILE = 'mini-druid.catalog';

export type CatalogChange = (catalog: Catalog) => Catalog;

/** The store as one commit left it. A query reads one snapshot from start to end. */
export class Snapshot {
  readonly timeline: Timeline;

  constructor(
    readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly openPacks: Map<string, Pack>,
  ) {
    this.timeline = new Timeline(catalog.segments);
  }

  packOf(segment: Segment): Pack {
    return getOrCreate(this.openPacks, segment.pack, () => {
      const ref = this.catalog.packs.find(({ file }) => file === segment.pack);
      if (!ref) throw damagedFile(this.storage.describe(CATALOG_FILE));
      return new Pack(ref, this.storage);
    });
  }
}

/** How a task changes the store: it writes any number of packs, and then commits once. */
export interface Transaction {
  write(pack: EncodedPack): Promise<void>;
  commit(change: CatalogChange): Promise<void>;
}

export class Store {
  private readonly openPacks = new Map<string, Pack>();
  private readonly holds = new Set<{ readonly catalog: Catalog }>();
  /** Packs that the catalog on disk does not refer to, and that may still be on disk. */
  private readonly deadPacks = new Set<string>();
  private current: Snapshot;
  private lastCommit: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly storage: Storage,
    catalog: Catalog,
  ) {
    this.current = new Snapshot(catalog, storage, this.openPacks);
  }

  /** The caller must hold the folder's lock. */
  static async open(storage: Storage): Promise<Store> {
    const files = await storage.list();
    const packFiles = files.filter((file) => PACK_FILE_NAME.test(file));
    if (!files.includes(CATALOG_FILE)) {
      // A catalog is written before any pack, so these packs are not the leftovers of a crash.
      if (packFiles.length > 0) throw damagedFile(storage.describe(CATALOG_FILE));
      const store = new Store(storage, EMPTY_CATALOG);
      await store.commit((catalog) => catalog);
      return store;
    }
    const store = new Store(storage, readDocument<Catalog>(storage, CATALOG_FILE));
    await store.discardUncommitted(packFiles);
    return store;
  }

  get snapshot(): Snapshot {
    return this.current;
  }

  /** Keeps the files of the current snapshot until the function that it returns is called. */
  hold(): () => Promise<void> {
    const hold = { catalog: this.current.catalog };
    this.holds.add(hold);
    return () => {
      this.holds.delete(hold);
      return this.removeDeadPacks();
    };
  }

  /** Applies `change` to the latest catalog. The result is on disk and visible when this resolves. */
  commit(change: CatalogChange, newPacks: readonly PackRef[] = []): Promise<void> {
    const committed = this.lastCommit.then(() => this.commitInTurn(change, newPacks));
    this.lastCommit = committed.catch(() => {});
    return committed;
  }

  /** Packs that `work` writes and does not commit are removed when it ends. */
  async transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const written: PackRef[] = [];
    const write = ({ ref, chunks }: EncodedPack) => {
      written.push(ref);
      return this.storage.write(ref.file, chunks);
    };
    try {
      return await work({ write, commit: (change) => this.commit(change, written) });
    } finally {
      await this.discardUncommitted(written.map(({ file }) => file));
    }
  }

  private async commitInTurn(change: CatalogChange, newPacks: readonly PackRef[]): Promise<void> {
    const earlier = this.current.catalog;
    const changed = change(earlier);
    const inUse = new Set(changed.segments.filter(hasRows).map(({ pack }) => pack));
    const catalog = { ...changed, packs: [...earlier.packs, ...newPacks].filter(({ file }) => inUse.has(file)) };
    if (newPacks.length > 0) await this.storage.syncNames();
    await replaceDocument(this.storage, CATALOG_FILE, catalog);
    this.current = new Snapshot(catalog, this.storage, this.openPacks);
    await this.storage.syncNames().catch((error) => {
      const problem = `The change is visible, but a power cut could undo it: ${messageOf(error)}`;
      throw new DruidError('RUNTIME_FAILURE', problem, 'notSynced');
    });
    await this.discardUncommitted(earlier.packs.map(({ file }) => file));
  }

  private discardUncommitted(files: readonly string[]): Promise<void> {
    const committed = new Set(this.current.catalog.packs.map(({ file }) => file));
    for (const file of files) if (!committed.has(file)) this.deadPacks.add(file);
    return this.removeDeadPacks();
  }

  /** A file that cannot be removed now is tried again the next time, and when the folder is next opened. */
  private async removeDeadPacks(): Promise<void> {
    if (this.deadPacks.size === 0) return;
    const held = new Set([...this.holds].flatMap(({ catalog }) => catalog.packs.map(({ file }) => file)));
    const remove = async (file: string) => {
      await this.storage.remove(file);
      this.openPacks.delete(file);
      this.deadPacks.delete(file);
    };
    await Promise.allSettled([...this.deadPacks].filter((file) => !held.has(file)).map(remove));
  }
}
