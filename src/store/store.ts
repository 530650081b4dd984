/**
 * Atomic commit. New packs are written and synced first, where nothing refers to them. Renaming a new catalog over the
 * old one then makes the whole change visible at once, so a crash leaves the old state or the new. A pack's file goes
 * when neither the catalog, a running query nor a kept version refers to it.
 */

import { DruidError, messageOf } from '../base/errors.js';
import { uniqueId } from '../base/unique-id.js';
import { damagedFile, PACK_FILE_NAME, Pack, type PackRef } from '../segment/pack.js';
import type { PackEncoder } from '../segment/pack-encoder.js';
import { type Catalog, EMPTY_CATALOG, hasRows, type Segment, type SegmentEntry } from './catalog.js';
import { adoptDraft, readDocument, replaceDocument, writeDraft } from './document.js';
import { CATALOG_FILE, isDraft, isInUse } from './file-names.js';
import { MemoryStorage, type Storage } from './storage.js';
import { Timeline } from './timeline.js';

export type CatalogChange = (catalog: Catalog) => Catalog;

/** Segments that are published, and that queries cannot see yet. Only the test kit holds any back. */
export interface Lag {
  readonly published: Snapshot;
  readonly loading: ReadonlySet<SegmentEntry>;
}

/** The store as one commit left it. A query reads one snapshot from start to end. */
export class Snapshot {
  constructor(
    readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly openPacks: Map<string, Pack>,
    readonly timeline = new Timeline(catalog.segments),
    readonly lag?: Lag,
  ) {}

  /** Another catalog over the same files. */
  with(catalog: Catalog, lag?: Lag): Snapshot {
    const timeline = catalog.segments === this.catalog.segments ? this.timeline : undefined;
    return new Snapshot(catalog, this.storage, this.openPacks, timeline, lag);
  }

  packOf(segment: Segment): Pack {
    return this.openPacks.getOrInsertComputed(segment.pack, () => {
      const ref = this.catalog.packs.find(({ file }) => file === segment.pack);
      if (!ref) throw damagedFile(this.storage.describe(CATALOG_FILE));
      return new Pack(ref, this.storage);
    });
  }
}

/** How a task changes the store: it writes any number of packs, and then commits once. */
export interface Transaction {
  /** A name for a pack. */
  newFile(): string;
  write(pack: PackEncoder): Promise<void>;
  /** Writes a pack that only the task will read. */
  spill(pack: PackEncoder): Promise<SpilledPack>;
  commit(change: CatalogChange): Promise<void>;
}

export interface SpilledPack {
  readonly pack: Pack;
  remove(): Promise<void>;
}

/** Hears of the packs that are gone for good. */
type OnRemoved = (packs: ReadonlySet<string>) => void;

export class Store {
  private readonly holds = new Set<{ readonly catalog: Catalog }>();
  /** Packs that the catalog on disk does not refer to, and that may still be on disk. */
  private readonly deadPacks = new Set<string>();
  /** Catalogs whose commits failed, and that may be on disk all the same until another is. */
  private readonly inDoubt = new Set<{ readonly catalog: Catalog }>();
  private current: Snapshot;
  private lastCommit: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly storage: Storage,
    /** In memory, nothing would ever read the catalog's file, so none is written. */
    private readonly isDurable: boolean,
    private readonly onRemoved: OnRemoved,
    { catalog, timeline }: { catalog: Catalog; timeline?: Timeline },
    private readonly openPacks = new Map<string, Pack>(),
  ) {
    this.current = new Snapshot(catalog, storage, openPacks, timeline);
  }

  /** The catalog is only in memory, and so are the packs unless they are given another `storage`. */
  static inMemory(onRemoved: OnRemoved, storage: Storage = new MemoryStorage()): Store {
    return new Store(storage, false, onRemoved, { catalog: EMPTY_CATALOG });
  }

  /** The caller must hold the folder's lock. */
  static async open(storage: Storage, onRemoved: OnRemoved = () => {}): Promise<Store> {
    const files = await storage.list();
    if (!isInUse(files)) {
      const store = new Store(storage, true, onRemoved, { catalog: EMPTY_CATALOG });
      await store.commit((catalog) => catalog);
      return store;
    }
    const catalog = { ...EMPTY_CATALOG, ...readDocument<Catalog>(storage, CATALOG_FILE) };
    const committed = new Set(catalog.packs.map(({ file }) => file));
    const leftovers = files.filter((file) => isDraft(file) || (PACK_FILE_NAME.test(file) && !committed.has(file)));
    await removeLeftovers(storage, leftovers);
    return new Store(storage, true, onRemoved, { catalog });
  }

  get snapshot(): Snapshot {
    return this.current;
  }

  /** Keeps the files of a snapshot, which is current or already held, until the function that it returns is called. */
  hold({ catalog } = this.current): () => Promise<void> {
    const hold = { catalog };
    this.holds.add(hold);
    return async () => {
      this.holds.delete(hold);
      if (catalog !== this.current.catalog) await this.removeDeadPacks();
    };
  }

  async holding<T>(work: () => Promise<T>): Promise<T> {
    const release = this.hold();
    try {
      return await work();
    } finally {
      await release();
    }
  }

  /** Applies `change` to the latest catalog. The result is on disk and visible when this resolves. */
  commit(change: CatalogChange, newPacks: readonly PackRef[] = []): Promise<void> {
    return this.inTurn(async () => {
      const earlier = this.current.catalog;
      const changed = change(earlier);
      const inUse = new Set(changed.segments.filter(hasRows).map(({ pack }) => pack));
      const packs = [...earlier.packs, ...newPacks].filter(({ file }) => inUse.has(file));
      if (newPacks.length > 0) await this.storage.syncNames();
      await this.install(this.current.with({ ...changed, packs }));
    });
  }

  /** Commits a snapshot whose files are held. In memory, it does not so much as look at the segments. */
  restore(snapshot: Snapshot): Promise<void> {
    return this.inTurn(() => this.install(snapshot));
  }

  /** A store that starts as a held snapshot of this one, reads its files, and keeps what it writes in memory. */
  fork(snapshot: Snapshot): { store: Store; release(): Promise<void> } {
    const storage = new MemoryStorage(this.storage);
    const store = new Store(storage, false, this.onRemoved, snapshot, new Map(this.openPacks));
    const releaseBase = this.hold(snapshot);
    // The files that it borrows are never its to remove.
    store.hold();
    const release = async () => {
      const own = await storage.list();
      await Promise.all(own.map((file) => storage.remove(file)));
      this.onRemoved(new Set(own));
      await releaseBase();
    };
    return { store, release };
  }

  /** Packs that `work` writes and does not commit are removed when it ends. */
  async transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const files: string[] = [];
    const written: PackRef[] = [];
    // On disk, a name must also differ from those of every other process.
    const newFile = () => `${this.isDurable ? crypto.randomUUID() : uniqueId()}.pack`;
    const write = async (pack: PackEncoder) => {
      files.push(pack.file);
      await this.storage.write(pack.file, pack.batches());
      written.push(pack.ref);
    };
    const spill = async (pack: PackEncoder) => {
      const { file } = pack;
      files.push(file);
      await this.storage.write(file, pack.batches({ isScratch: true }), { isScratch: true });
      return { pack: new Pack(pack.ref, this.storage), remove: () => this.discardUncommitted([file]) };
    };
    try {
      return await work({ newFile, write, spill, commit: (change) => this.commit(change, written) });
    } finally {
      await this.discardUncommitted(files);
    }
  }

  private inTurn(commit: () => Promise<void>): Promise<void> {
    const committed = this.lastCommit.then(commit);
    this.lastCommit = committed.catch(() => {});
    return committed;
  }

  private async install(snapshot: Snapshot): Promise<void> {
    const earlier = this.current.catalog;
    if (this.isDurable) await this.save(snapshot.catalog);
    this.current = snapshot;
    // A restore brings back packs that only a hold had kept.
    for (const { file } of snapshot.catalog.packs) this.deadPacks.delete(file);
    await this.discardUncommitted(earlier.packs.map(({ file }) => file));
  }

  /** A failure leaves the current catalog on disk, or says that it may not have. */
  private async save(catalog: Catalog): Promise<void> {
    await writeDraft(this.storage, CATALOG_FILE, catalog);
    this.inDoubt.add({ catalog });
    try {
      await adoptDraft(this.storage, CATALOG_FILE);
      await this.settle();
    } catch (error) {
      await this.putBackCurrent().catch(() => {
        const doubt = 'The change is not visible, but could not be undone on disk, and may show after a restart';
        throw new DruidError('RUNTIME_FAILURE', `${messageOf(error)}. ${doubt}`, 'inDoubt');
      });
      throw error;
    }
  }

  private async putBackCurrent(): Promise<void> {
    await replaceDocument(this.storage, CATALOG_FILE, this.current.catalog);
    await this.settle();
  }

  private async settle(): Promise<void> {
    await this.storage.syncNames();
    this.inDoubt.clear();
  }

  private discardUncommitted(files: readonly string[]): Promise<void> {
    const committed = new Set(this.current.catalog.packs.map(({ file }) => file));
    for (const file of files) if (!committed.has(file)) this.deadPacks.add(file);
    return this.removeDeadPacks();
  }

  /** A file that cannot be removed now is tried again the next time, and when the folder is next opened. */
  private async removeDeadPacks(): Promise<void> {
    const unheld = new Set(this.deadPacks);
    for (const { catalog } of [...this.holds, ...this.inDoubt]) {
      if (unheld.size > 0) for (const { file } of catalog.packs) unheld.delete(file);
    }
    if (unheld.size === 0) return;
    const remove = async (file: string) => {
      await this.storage.remove(file);
      this.openPacks.delete(file);
      this.deadPacks.delete(file);
    };
    await Promise.allSettled([...unheld].map(remove));
    this.onRemoved(unheld);
  }
}

/**
 * Removes files that the catalog on disk has no use for, when a folder is opened. If a killed process left that catalog
 * unsynced, a power cut could bring back one that needs them. What cannot be removed waits for the next opening.
 */
export async function removeLeftovers(storage: Storage, files: readonly string[]): Promise<void> {
  if (files.length === 0) return;
  const removal = storage.syncNames().then(() => Promise.allSettled(files.map((file) => storage.remove(file))));
  await Promise.allSettled([removal]);
}
