/** Snapshots and forks. Catalogs and packs never change, so a snapshot only keeps references, and copies no rows. */

import { DruidError, invalidInput, suggest } from '../base/errors.js';
import { overLimit } from '../base/limits.js';
import { show } from '../base/schema.js';
import { nextTurn } from '../base/timer.js';
import { Database } from '../database/database.js';
import type { KeptResult } from '../database/kept-results.js';
import { forkParts } from '../database/parts.js';
import type { TaskRecord } from '../database/task-history.js';
import { EMPTY_CATALOG } from '../store/catalog.js';
import type { Snapshot } from '../store/store.js';
import type { Clock } from './clock.js';
import type { Faults } from './faults.js';
import type { Journal } from './journal.js';
import { kitOf } from './kit.js';
import type { Streams } from './streams.js';
import { Topics } from './topics.js';

/** The snapshot that a fork begins with. */
const FORK_START = 'fork';

interface State {
  readonly stored: Snapshot;
  /** Those that have ended, oldest first. */
  readonly tasks: readonly TaskRecord[];
  readonly results: ReadonlyMap<string, KeptResult>;
  readonly topics: Topics;
  readonly clockSetting: number | undefined;
}

interface HeldState extends State {
  /** Lets the store remove the files that only this state needs. */
  readonly release: () => Promise<void>;
}

interface Restored {
  readonly clock: Clock;
  readonly faults: Faults;
  readonly streams: Streams;
  readonly journal: Journal;
}

export class Snapshots {
  /** Oldest first. */
  private readonly byName = new Map<string, HeldState>();
  private lastNumber = 0;
  /** An instance shares this with all that are forked from it. */
  private family = { openForks: 0 };

  constructor(
    private readonly database: Database,
    private readonly kit: Restored,
  ) {
    database.lifetime.onClose(() => Promise.all(this.names().map((name) => this.drop(name))));
  }

  names(): string[] {
    return [...this.byName.keys()];
  }

  /** It replaces any snapshot of the same name. */
  async take(givenName?: unknown): Promise<string> {
    const name = givenName === undefined ? this.newName() : checkedName(givenName);
    return this.withPresentState(async (state) => {
      const { limits } = this.database.settings;
      const replaced = this.byName.get(name);
      if (!replaced && this.byName.size >= limits.maxSnapshots) {
        throw overLimit(limits, 'maxSnapshots', 'There are too many snapshots; drop some, or use a name again');
      }
      this.byName.delete(name);
      this.keep(name, state);
      await replaced?.release();
      return name;
    });
  }

  async drop(name: unknown): Promise<void> {
    const { release } = this.named(name);
    this.byName.delete(name as string);
    await release();
  }

  /** Without a name, it is the latest. */
  async restore(name: unknown = this.latestName()): Promise<void> {
    await this.returnTo(this.named(name));
  }

  reset(): Promise<void> {
    const stored = this.database.snapshot.with(EMPTY_CATALOG);
    return this.returnTo({ stored, tasks: [], results: new Map(), topics: Topics.NONE, clockSetting: undefined });
  }

  /** A new instance that starts as a snapshot, or else as this instance is now. It closes with this one. */
  async fork(name?: unknown): Promise<Database> {
    return name === undefined ? this.withPresentState((state) => this.forkOf(state)) : this.forkOf(this.named(name));
  }

  /** The tasks that were submitted earlier end first, and none starts while `use` runs. */
  private async withPresentState<T>(use: (state: State) => Promise<T>): Promise<T> {
    const { database, kit } = this;
    await database.lifetime.writesEnded();
    return database.inTurn(() => {
      database.checkOpen();
      const ended = database.tasks.list().filter(({ endedAt }) => endedAt !== undefined);
      return use({
        stored: database.snapshot,
        tasks: ended.reverse(),
        results: database.results.list(),
        topics: kit.streams.topics,
        clockSetting: kit.clock.setting,
      });
    });
  }

  private keep(name: string, state: State): void {
    this.byName.set(name, { ...state, release: this.database.parts.store.hold(state.stored) });
  }

  private async returnTo(state: State): Promise<void> {
    const { database, kit } = this;
    const { store, history } = database.parts;
    // What one test left running must not reach the next.
    const reason = new DruidError('CANCELED', 'The instance was restored to an earlier state', 'canceled');
    kit.faults.abandon(reason);
    database.abandonTasks(reason);
    const through = history.newestNumber;
    // The snapshot may be dropped while this waits its turn.
    const release = store.hold(state.stored);
    const install = async () => {
      const { stored, tasks } = state;
      if (database.settings.dataDir === undefined) this.freeLater();
      await history.restore(tasks, through, (keptTasks) =>
        store.restore(stored.with({ ...stored.catalog, keptTasks })),
      );
      this.adopt(state);
      kit.journal.clear();
    };
    await database.inTurn(install).finally(release);
  }

  /** Freeing the present data takes longer the more there is, so in memory a restore leaves it to the next turn. */
  private freeLater(): void {
    const release = this.database.parts.store.hold();
    void this.database.lifetime.addWriter(nextTurn().then(release));
  }

  /** Takes on the parts of a state that are in memory only. */
  private adopt({ results, topics, clockSetting }: State): void {
    this.database.results.replaceAll(results);
    this.kit.streams.topics = topics;
    this.kit.clock.setting = clockSetting;
  }

  private async forkOf(state: State): Promise<Database> {
    const { database, family } = this;
    const { settings } = database;
    if (family.openForks >= settings.limits.maxForks) {
      throw overLimit(settings.limits, 'maxForks', 'Too many forks are open; close those that are done');
    }
    family.openForks++;
    const fork = new Database(
      { ...settings, dataDir: undefined },
      forkParts(database.parts, state.stored, state.tasks),
    );
    const forget = database.lifetime.onClose(() => fork.close());
    fork.lifetime.onClose(() => {
      family.openForks--;
      // The parent keeps its files until the fork's last task has ended.
      void fork.close().finally(forget);
    });
    const { snapshots } = await kitOf(fork).tools();
    snapshots.family = family;
    snapshots.adopt(state);
    snapshots.keep(FORK_START, { ...state, stored: fork.snapshot });
    return fork;
  }

  private named(name: unknown): HeldState {
    const state = this.byName.get(checkedName(name));
    if (state) return state;
    const problem = `There is no snapshot ${show(name)}; ${suggest(String(name), this.names())}`;
    throw new DruidError('NOT_FOUND', problem, 'notFound');
  }

  private latestName(): string {
    const name = this.names().at(-1);
    if (name !== undefined) return name;
    throw new DruidError('NOT_FOUND', 'There is no snapshot to restore; take one first, or use reset', 'notFound');
  }

  private newName(): string {
    const name = `snapshot-${++this.lastNumber}`;
    return this.byName.has(name) ? this.newName() : name;
  }
}

function checkedName(name: unknown): string {
  if (typeof name === 'string' && name !== '') return name;
  throw invalidInput('name', `expected the name of a snapshot but got ${show(name)}`);
}
