/** Damages each file of the fixture in turn, and checks that this is noticed and does no other harm. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Memory } from '../../src/base/memory.js';
import { MiniDruid } from '../../src/index.js';
import { explainingFailures } from '../../src/store/failures.js';
import { DiskStorage } from '../../src/store/storage.js';
import { verify } from '../../src/store/verify.js';
import { copyOfFixture, rowsOf } from './storage-support.js';

const CATALOG = 'mini-druid.catalog';
/** Together they read every column. */
const QUERIES = {
  kinds: "SELECT *, JSON_VALUE(mixed, '$' RETURNING BIGINT) FROM kinds",
  large: 'SELECT * FROM "large" LIMIT 2',
  trees: 'SELECT * FROM trees',
};

/** Up to `places` bytes, the first and the last among them, are each flipped and each left out. */
function* damagedVersions(bytes, places) {
  const count = Math.min(places, bytes.length);
  for (let place = 0; place < count; place++) {
    const at = Math.round((place * (bytes.length - 1)) / (count - 1));
    yield bytes.with(at, bytes[at] ^ (1 << (place % 8)));
    yield Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 1)]);
  }
  yield Buffer.alloc(0);
}

/** A query that fails gives its error. */
async function answersIn(dataDir) {
  await using druid = await MiniDruid.open({ dataDir, threads: 1 });
  const answers = {};
  for (const [name, query] of Object.entries(QUERIES)) answers[name] = await druid.sql(query).catch((error) => error);
  const columns = await rowsOf(druid, 'SELECT TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS');
  const segments = await rowsOf(druid, 'SELECT datasource, segment_id, dimensions FROM sys.segments');
  const tasks = await rowsOf(druid, 'SELECT task_id, status, error_msg FROM sys.tasks');
  return { answers, listings: [...columns, ...segments], tasks };
}

/** Gives how many damaged folders it tried. */
export async function damageEachFile(places, isChosen = () => true) {
  const dataDir = copyOfFixture();
  const files = readdirSync(dataDir).filter(isChosen);
  const sound = await answersIn(dataDir);
  expect(Object.values(sound.answers).every(Array.isArray)).toBe(true);
  let count = 0;
  for (const file of files) {
    const path = join(dataDir, file);
    const bytes = readFileSync(path);
    for (const damaged of damagedVersions(bytes, places)) {
      writeFileSync(path, damaged);
      await expectReported(dataDir, file, sound);
      count++;
    }
    rmSync(path);
    // Nothing lists the tasks' files, since a history may be pruned.
    if (!file.includes('.task-')) await expectReported(dataDir, file, sound);
    writeFileSync(path, bytes);
  }
  expect(await answersIn(dataDir)).toEqual(sound);
  return count;
}

async function expectReported(dataDir, file, sound) {
  const namingFile = expect.stringContaining(join(dataDir, file));
  const failure = { name: 'DruidError', message: namingFile };
  const verifying = verify(explainingFailures(new DiskStorage(dataDir)), new Memory(2 ** 26));
  if (file === CATALOG) {
    await expect(verifying).rejects.toMatchObject(failure);
    return expect(answersIn(dataDir)).rejects.toMatchObject(failure);
  }
  const { damage } = await verifying;
  expect(damage).toMatchObject([{ problem: namingFile }]);
  const harmed = damage[0].segments[0]?.dataSource;

  const { answers, listings, tasks } = await answersIn(dataDir);
  for (const [name, answer] of Object.entries(answers)) {
    if (name === harmed) expect(answer).toMatchObject(failure);
    else expect(answer).toEqual(sound.answers[name]);
  }
  const ofOthers = (rows) => rows.filter(([name]) => name !== harmed);
  expect(ofOthers(listings)).toEqual(ofOthers(sound.listings));
  const changed = tasks.filter((task, index) => task.join() !== sound.tasks[index].join());
  expect([tasks.length, changed]).toEqual([sound.tasks.length, harmed ? [] : [[file, 'FAILED', namingFile]]]);
}
