/**
 * A disk in memory that keeps only what a file system promises. A power cut may damage any file that was not synced, and
 * undo any of the changes to the folder's names since their last sync, whatever their order.
 */

/** Its bytes never change: writing a file again makes other contents. */
let contentsCount = 0;
const contentsOf = (bytes, isSynced) => ({ bytes, isSynced, number: contentsCount++ });

const FATES_OF_UNSYNCED = {
  dropped: () => Buffer.alloc(0),
  torn: (bytes) => bytes.subarray(0, bytes.length >> 1),
  zeroed: (bytes) => Buffer.from(bytes).fill(0, bytes.length >> 2, bytes.length >> 1),
  whole: (bytes) => bytes,
};

export function systemError(code, syscall) {
  return Object.assign(new Error(`${code}: simulated, ${syscall}`), { code, syscall });
}

export class SimulatedDisk {
  /** Is called before each operation and after each that changes something, and fails it by throwing. */
  onStep = (_step) => {};
  /** The file of each name, as programs see it, and as the last sync left it. */
  names = new Map();
  syncedNames = new Map();
  /** Each may add a name, remove one, or do both at once. */
  unsyncedChanges = [];

  /** What a new process finds if this one is killed now. */
  copy() {
    const { names, syncedNames, unsyncedChanges } = this;
    const copies = new Map();
    const copyOf = (file) => file && copies.getOrInsertComputed(file, () => ({ ...file }));
    const copyAll = (files) => new Map([...files].map(([name, file]) => [name, copyOf(file)]));
    return Object.assign(new SimulatedDisk(), {
      names: copyAll(names),
      syncedNames: copyAll(syncedNames),
      unsyncedChanges: unsyncedChanges.map((change) => ({ ...change, file: copyOf(change.file) })),
    });
  }

  /** What a power cut may leave now. Equal disks have equal keys. */
  afterPowerCut() {
    const disks = new Map();
    for (const lasting of selectionsOf(this.unsyncedChanges)) {
      const names = new Map(this.syncedNames);
      for (const change of lasting) apply(change, names);
      for (const [fate, damage] of Object.entries(FATES_OF_UNSYNCED)) {
        const marks = [...names].map(([name, { contents }]) => [name, contents.number, contents.isSynced || fate]);
        disks.getOrInsertComputed(marks.sort().join(), () => settledDisk(names, damage));
      }
    }
    return disks;
  }

  describe(name) {
    return `/disk/${name}`;
  }

  async list() {
    this.onStep('list');
    return [...this.names.keys()];
  }

  read(name, position, target) {
    return this.readAll(name).subarray(position).copy(target);
  }

  readAll(name) {
    this.onStep('read');
    if (!this.names.has(name)) throw systemError('ENOENT', 'open');
    return this.names.get(name).contents.bytes;
  }

  async write(name, batches, { isScratch = false } = {}) {
    this.onStep('write');
    if (!this.names.has(name)) this.change({ added: name, file: {} });
    const file = this.names.get(name);
    file.contents = contentsOf(Buffer.alloc(0), false);
    for await (const chunks of batches) {
      file.contents = contentsOf(Buffer.concat([file.contents.bytes, ...chunks]), false);
      this.onStep('written');
    }
    file.contents = { ...file.contents, isSynced: !isScratch };
  }

  async rename(from, to) {
    this.onStep('rename');
    this.change({ removed: from, added: to, file: this.names.get(from) });
    this.onStep('renamed');
  }

  async remove(name) {
    this.onStep('remove');
    if (this.names.has(name)) this.change({ removed: name });
  }

  async syncNames() {
    this.onStep('sync');
    this.syncedNames = new Map(this.names);
    this.unsyncedChanges = [];
    this.onStep('synced');
  }

  change(change) {
    apply(change, this.names);
    this.unsyncedChanges.push(change);
  }
}

function apply({ removed, added, file }, names) {
  names.delete(removed);
  if (added) names.set(added, file);
}

function settledDisk(names, damage) {
  const disk = new SimulatedDisk();
  for (const [name, { contents }] of names) {
    disk.names.set(name, { contents: contents.isSynced ? contents : contentsOf(damage(contents.bytes), true) });
  }
  disk.syncedNames = new Map(disk.names);
  return disk;
}

const MOST_CHANGES_TO_COMBINE = 4;

/** Every subset of a few changes. Of many, it gives none, all, and every subset of the latest after none or all others. */
function selectionsOf(changes) {
  const earlier = changes.slice(0, -MOST_CHANGES_TO_COMBINE);
  const latest = changes.slice(earlier.length);
  const subsets = [[]];
  for (const change of latest) subsets.push(...subsets.map((subset) => [...subset, change]));
  return earlier.length === 0 ? subsets : [...subsets, ...subsets.map((subset) => [...earlier, ...subset])];
}
