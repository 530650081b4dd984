/** Stops each kind of change at each of its steps, on a simulated disk, and checks what is found afterwards. */
import { expect, onTestFinished, vi } from 'vitest';
import { Memory } from '../../src/base/memory.js';
import { type DruidError, MiniDruid } from '../../src/index.js';
import { DiskStorage } from '../../src/store/storage.js';
import { verify } from '../../src/store/verify.js';
import { jsonLines, nativeTask, temporaryFolder } from '../ingest/support.js';
import { compactTask, daily, killTask, THREE_DAYS } from '../manage/support.js';
import { SimulatedDisk, systemError } from './storage-disk.js';

const named = (id, task) => ({ ...task, id });
const APPEND = { io: { appendToExisting: true } };
const MANY_ROWS = Array.from({ length: 2400 }, (_, n) => ({
  t: `2024-01-0${1 + (n % 3)}`,
  a: `${n}`.padEnd(120, '.'),
}));

/** `before` are the tasks that make the old state. `prepare` runs in the process that makes the change. */
export const CHANGES = {
  'the first ingest': { before: [], task: THREE_DAYS },
  'an append': { before: [THREE_DAYS], task: daily([[1, 'alder']], APPEND) },
  'a spilled ingest': {
    before: [THREE_DAYS],
    task: nativeTask(jsonLines(MANY_ROWS), { dimensions: ['a'] }),
    memoryLimit: '1MB',
    // It is slow, so by default only some of its steps are tried.
    stride: Number(process.env.SPILL_STRIDE ?? 7),
  },
  'a replace': { before: [THREE_DAYS], task: daily([[2, 'birch']]) },
  'a compaction': { before: [THREE_DAYS, daily([[1, 'alder']], APPEND)], task: compactTask() },
  // One pack goes, and one is written again without a day.
  'a kill': { before: [THREE_DAYS, daily([[2, 'birch']]), daily([[2, 'box']])], task: killTask() },
  // The restore brings back a task and a pack, and drops one of each.
  'a restore': {
    before: [THREE_DAYS],
    async prepare(druid) {
      await druid.snapshot('earlier');
      await druid.reset();
      await druid.ingest(named('undone', daily([[5, 'elder']])));
    },
    run: (druid) => druid.restore('earlier'),
  },
};

/** Until the test ends, the function that this gives opens a simulated disk in place of a folder's files. */
export function simulatedFolder() {
  const dataDir = temporaryFolder();
  let current: SimulatedDisk;
  for (const method of ['describe', 'list', 'read', 'readAll', 'write', 'rename', 'remove', 'syncNames']) {
    const spy = vi.spyOn(DiskStorage.prototype, method).mockImplementation((...args) => {
      // A spy remembers its arguments.
      spy.mockClear();
      return current[method](...args);
    });
    onTestFinished(() => spy.mockRestore());
  }
  return (disk, options = {}) => {
    current = disk;
    return MiniDruid.open({ dataDir, threads: 1, ...options });
  };
}

/** The rows, and what shows a compaction, a kill or a restore. */
async function stateOf(druid, disk) {
  const scan = { queryType: 'scan', dataSource: 'd', intervals: ['2024/2025'], resultFormat: 'compactedList' };
  const rows = (await druid.query(scan)).flatMap(({ events }) => events.map(String)).sort();
  const succeeded = await druid.sql("SELECT task_id FROM sys.tasks WHERE status = 'SUCCESS' ORDER BY 1");
  const { segments, damage } = await verify(disk, new Memory(2 ** 24));
  expect(damage).toEqual([]);
  return { rows: rows.join(' '), storedSegments: segments.length, succeeded: succeeded.map(Object.values).join() };
}

async function expectNoStrayFile(druid, disk) {
  const { segments } = await verify(disk, new Memory(2 ** 24));
  const [{ tasks }] = await druid.sql('SELECT COUNT(*) AS tasks FROM sys.tasks');
  const packs = new Set(segments.map(({ pack }) => pack));
  const others = [...disk.names.keys()].filter((name) => !packs.has(name) && name !== 'mini-druid.catalog');
  expect(others).toEqual(Array(tasks).fill(expect.stringMatching(/^mini-druid\.task-\d+$/)));
}

/** One change, with the states before and after it. */
class Trial {
  open = simulatedFolder();
  start = new SimulatedDisk();
  /** The state that each disk of a power cut had, so that none is opened twice. */
  known = new Map();

  static async of(change) {
    const trial = Object.assign(new Trial(), { change });
    {
      await using druid = await trial.open(trial.start);
      for (const [index, task] of change.before.entries()) await druid.ingest(named(`before-${index}`, task));
    }
    await trial.attempt(async (druid, disk) => {
      trial.old = await stateOf(druid, disk);
    });
    await trial.attempt(async (druid, disk) => {
      trial.steps = [];
      disk.onStep = (step) => trial.steps.push(step);
      await trial.run(druid);
      disk.onStep = () => {};
      trial.new = await stateOf(druid, disk);
    });
    expect({ ...trial.new, succeeded: '' }).not.toEqual({ ...trial.old, succeeded: '' });
    return trial;
  }

  /** Gives the disk as `work` left it. */
  async attempt(work) {
    const disk = this.start.copy();
    await using druid = await this.open(disk, { memoryLimit: this.change.memoryLimit });
    await this.change.prepare?.(druid);
    await work(druid, disk);
    return disk.copy();
  }

  run(druid, id = 'change') {
    return this.change.run?.(druid) ?? druid.ingest(named(id, this.change.task));
  }

  /** Fails unless the state is wholly one of the two. */
  nameOf(state) {
    expect([this.old, this.new]).toContainEqual(state);
    return state.succeeded === this.old.succeeded ? 'old' : 'new';
  }

  async reopen(disk) {
    await using druid = await this.open(disk);
    await expectNoStrayFile(druid, disk);
    return this.nameOf(await stateOf(druid, disk));
  }

  /** The states that a power cut may leave. */
  async cutPower(disk) {
    const states = new Set();
    for (const [key, remains] of disk.afterPowerCut()) {
      if (!this.known.has(key)) this.known.set(key, await this.reopen(remains));
      states.add(this.known.get(key));
    }
    return [...states].sort();
  }
}

/** At each step it cuts the power. It also kills the process there, starts another, and cuts the power then. */
export async function cutPowerAtEachStep(change) {
  const trial = await Trial.of(change);
  const moments = [];
  const acknowledged = await trial.attempt(async (druid, disk) => {
    disk.onStep = (step) => step === 'read' || moments.push(disk.copy());
    await trial.run(druid);
    disk.onStep = () => {};
  });
  const seen = new Set();
  for (const disk of moments.filter((_, index) => index % (change.stride ?? 1) === 0)) {
    for (const state of await trial.cutPower(disk)) seen.add(state);
    await trial.reopen(disk);
    await trial.cutPower(disk);
  }
  expect([...seen]).toEqual(['old', 'new']);
  expect(await trial.cutPower(acknowledged)).toEqual(['new']);
  return { steps: trial.steps.length, disks: trial.known.size };
}

const NEEDS_ROOM = ['write', 'written'];
const ENDS_COMMIT = ['renamed', 'sync'];

/** Whether a step fails, given how many have come since the first that did. */
const FAULTS = {
  once: { code: 'EIO', fails: (_, later) => later === 0 },
  'from then on': { code: 'EIO', fails: () => true },
  'and so does undoing it': {
    code: 'EIO',
    fails: (step, later) => (later === 0 ? ENDS_COMMIT.includes(step) : later <= 2 && step === 'write'),
  },
  'full disk': { code: 'ENOSPC', fails: (step) => NEEDS_ROOM.includes(step) },
};

export async function failEachStep(change) {
  const trial = await Trial.of(change);
  let runs = 0;
  for (const [first, firstStep] of trial.steps.entries()) {
    if (first % (change.stride ?? 1) !== 0) continue;
    for (const [faultName, { code, fails }] of Object.entries(FAULTS)) {
      if (!fails(firstStep, 0)) continue;
      runs++;
      await failOnce(trial, (step, index) => index >= first && fails(step, index - first) && code).catch((error) => {
        throw new Error(`Step ${first} (${firstStep}) fails: ${faultName}`, { cause: error });
      });
    }
  }
  return { steps: trial.steps.length, runs };
}

async function failOnce(trial, codeAt) {
  let error: DruidError | undefined;
  let afterwards: SimulatedDisk;
  await trial.attempt(async (druid, disk) => {
    const filesBefore = dataFilesOf(disk);
    const codes = [];
    disk.onStep = (step) => {
      codes.push(codeAt(step, codes.length));
      if (codes.at(-1)) throw systemError(codes.at(-1), step);
    };
    await trial.run(druid).catch((failure) => {
      error = failure;
    });
    disk.onStep = () => {};
    afterwards = disk.copy();
    expect(codes.some(Boolean)).toBe(true);
    if (error)
      expect(error).toMatchObject({ name: 'DruidError', message: expect.stringMatching(/^Cannot \w+ \/disk\//) });
    if (error?.code !== 'inDoubt') expect(trial.nameOf(await stateOf(druid, disk))).toBe(error ? 'old' : 'new');
    if (!error) return;

    // A full disk gets its room back at once, and the same process can try again.
    if (codes.includes('ENOSPC')) expect(dataFilesOf(disk)).toEqual(filesBefore);
    await trial.run(druid, 'again');
    expect({ ...(await stateOf(druid, disk)), succeeded: '' }).toEqual({ ...trial.new, succeeded: '' });
  });
  const possible = error?.code === 'inDoubt' ? ['old', 'new'] : [error ? 'old' : 'new'];
  for (const state of await trial.cutPower(afterwards)) expect(possible).toContain(state);
  expect(possible).toContain(await trial.reopen(afterwards));
}

function dataFilesOf(disk) {
  return [...disk.names.keys()].filter((name) => !/task-\d+$/.test(name)).sort();
}
