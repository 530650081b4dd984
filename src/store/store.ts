/**
 * Atomic commit. New packs are written and synced first, where nothing refers to them. Renaming a new catalog over the
 * old one then makes the whole change visible at once, so a crash leaves the old state or the new.
 */
import { getOrCreate } from '../base/collections.js';
import { damagedFile, type EncodedPack, PACK_FILE_NAME, Pack } from '../segment/pack.js';
import { type Catalog, decodeCatalog, EMPTY_CATALOG, encodeCatalog, type Segment } from './catalog.js';
import type { Storage } from './storage.js';
import { Timeline } from './timeline.js';

const CATALOG_FILE = 'mini-druid.catalog';
const NEXT_CATALOG_FILE = 'mini-druid.catalog.next';

/** The store as one commit left it. A query reads one snapshot from start to end. */
export class Snapshot {
  readonly timeline: Timeline;

  constructor(
    readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly openPacks: Map<string, Pack>,
  ) {
    this.timeline = new Timeline(catalog);
  }

  packOf(segment: Segment): Pack {
    return getOrCreate(this.openPacks, segment.pack, () => {
      const ref = this.catalog.packs.find(({ file }) => file === segment.pack);
      if (!ref) throw damagedFile(this.storage.describe(CATALOG_FILE));
      return new Pack(ref, this.storage);
    });
  }
}

export class Store {
  private readonly openPacks = new Map<string, Pack>();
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
    const catalog = decodeCatalog(await storage.readAll(CATALOG_FILE), storage.describe(CATALOG_FILE));
    const committed = new Set(catalog.packs.map(({ file }) => file));
    await Promise.all(packFiles.filter((file) => !committed.has(file)).map((file) => storage.remove(file)));
    return new Store(storage, catalog);
  }

  get snapshot(): Snapshot {
    return this.current;
  }

  /** Applies `change` to the latest catalog and adds `packs`. The result is on disk and visible when this resolves. */
  commit(change: (catalog: Catalog) => Catalog, packs: readonly EncodedPack[] = []): Promise<void> {
    const committed = this.lastCommit.then(() => this.commitInTurn(change, packs));
    this.lastCommit = committed.catch(() => {});
    return committed;
  }

  private async commitInTurn(change: (catalog: Catalog) => Catalog, packs: readonly EncodedPack[]): Promise<void> {
    const changed = change(this.current.catalog);
    const catalog = { ...changed, packs: [...changed.packs, ...packs.map(({ ref }) => ref)] };
    try {
      for (const { ref, chunks } of packs) await this.storage.write(ref.file, chunks);
      await this.storage.write(NEXT_CATALOG_FILE, encodeCatalog(catalog));
      if (packs.length > 0) await this.storage.syncNames();
    } catch (error) {
      await Promise.allSettled(packs.map(({ ref }) => this.storage.remove(ref.file)));
      throw error;
    }
    await this.storage.rename(NEXT_CATALOG_FILE, CATALOG_FILE);
    this.current = new Snapshot(catalog, this.storage, this.openPacks);
    await this.storage.syncNames();
  }
}
