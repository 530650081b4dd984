import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ALL_TIME, EDITS, inlineSpec, open, temporaryFolder } from '../database/support.js';
import DRUID_FILES from './druid-33-segment.json' with { type: 'json' };
import { everyKindQueries, everyKindSpec, FEW_ROWS, manyRows } from './every-kind.js';
import { readSegment, unzip } from './read-segment.js';
import { answers, command, descriptorsIn, folderWith } from './support.js';

async function exported(tasks, ...flags) {
  const [dataDir, out] = [await folderWith(...tasks), join(temporaryFolder(), 'out')];
  const run = () => command('export', tasks[0].spec.dataSchema.dataSource, '--data', dataDir, '--out', out, ...flags);
  return { dataDir, out, run };
}

function autoSpec(rows, metricsSpec = []) {
  const task = inlineSpec(rows);
  Object.assign(task.spec.dataSchema, { dimensionsSpec: { useSchemaDiscovery: true }, metricsSpec });
  return task;
}

describe('as segments', () => {
  test('writes what Druid writes for the same rows', async () => {
    const { out, run } = await exported([everyKindSpec(FEW_ROWS)]);
    expect(await run()).toBe(`Wrote 1 segment below ${out}\n`);
    const [descriptor] = descriptorsIn(out);
    const files = await unzip(descriptor.loadSpec.path);
    expect(descriptor).toMatchObject({
      identifier: `kinds_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z_${descriptor.version}`,
      dimensions: 's,m,nul,l,f,d',
      metrics: 'n,hu,th,hl,q',
      shardSpec: { type: 'numbered', partitionNum: 0, partitions: 1 },
      binaryVersion: 9,
      size: Buffer.concat(Object.values(files)).length,
    });

    const theirs = readSegment(
      Object.fromEntries(Object.entries(DRUID_FILES).map(([name, text]) => [name, Buffer.from(text, 'base64')])),
    );
    // Druid writes an empty sketch of these two kinds as no bytes, and reads their full forms as well.
    theirs.columns.th.values[2] = 'AQMDAAAeAAA=';
    theirs.columns.q.values[1] = 'AQMIHoAAAAA=';
    theirs.metadata.ordering.length = 1;
    expect(readSegment(files)).toEqual(theirs);
  });

  test('writes large segments with their own dictionaries, and a bitmap for each value', {
    timeout: 120_000,
  }, async () => {
    const input = manyRows(80_000);
    const task = everyKindSpec(input);
    task.spec.dataSchema.metricsSpec = [];
    task.spec.dataSchema.granularitySpec.queryGranularity = 'none';
    const { out, run } = await exported([task]);
    await run();
    const days = [...Map.groupBy(input, ({ t }) => Math.floor(t / 86_400_000)).values()];
    expect(descriptorsIn(out)).toHaveLength(2);
    for (const [day, { loadSpec }] of descriptorsIn(out).entries()) {
      const { columns } = readSegment(await unzip(loadSpec.path));
      const sortedList = (list) =>
        list ? list.toSorted((a, b) => Number(b === null) * 2 - Number(a === null) * 2 || (a < b ? -1 : 1)) : [null];
      // Comparing text is many times quicker than comparing such long arrays.
      const cellsAt = (row) => ['__time', 's', 'm', 'l', 'f', 'd'].map((name) => columns[name].values[row]);
      const text = (rows) => JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? Number(value) : value));
      const expected = days[day].map(({ t, s, m, l, f, d }) => [t, s, sortedList(m), l, f, d]);
      expect(text(columns.s.values.map((_, row) => cellsAt(row))) === text(expected)).toBe(true);

      for (const { dictionary, values, bitmaps } of [columns.s, columns.m]) {
        const pairs = values.flatMap((cell, row) => {
          const distinct = [...new Set([cell].flat())];
          return (distinct.length > 0 ? distinct : [null]).map((value) => ({ value, row }));
        });
        const byValue = Map.groupBy(pairs, ({ value }) => value);
        expect(text(dictionary)).toBe(text([null, ...[...byValue.keys()].filter((value) => value !== null).sort()]));
        expect(text(bitmaps)).toBe(text(dictionary.map((value) => byValue.get(value).map(({ row }) => row))));
      }
    }
  });

  test.each([
    [[{ time: 0, list: [1, 2] }], [], 'The column "list" is of type ARRAY<LONG>'],
    [[{ time: 0, nested: { a: 1 } }], [], 'The column "nested" is of type COMPLEX<json>'],
    [
      [{ time: 0, n: 1 }],
      [{ type: 'longLast', name: 'last', fieldName: 'n' }],
      'The column "last" is of type COMPLEX<',
    ],
    [[{ time: 0, 'a,b': 1 }], [], 'The column "a,b" has a name'],
  ])('refuses %j by name, and writes nothing', async (rows, metrics, message) => {
    const { out, run } = await exported([autoSpec(rows, metrics)]);
    await expect(run()).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  });

  test('never replaces a file', async () => {
    const { out, run } = await exported([inlineSpec(EDITS, 'a b\\..')]);
    await run();
    const before = readdirSync(out, { recursive: true });
    expect(before[0]).toBe('a%20b%5C..');
    await expect(run()).rejects.toThrow('index.zip exists, and is never replaced');
    expect(readdirSync(out, { recursive: true })).toEqual(before);
  });
});

describe('as Parquet', () => {
  async function roundTrip(tasks) {
    const { dataDir, out, run } = await exported(tasks, '--format', 'parquet');
    const printed = await run();
    const copy = await open({ strict: true });
    await copy.ingest(JSON.parse(readFileSync(join(out, 'spec.json'), 'utf8')));
    return { printed, copy, original: await open({ dataDir }) };
  }

  test('its spec loads the same rows, types and sketches, with those of an append apart', async () => {
    const append = everyKindSpec(manyRows(5));
    append.spec.ioConfig.appendToExisting = true;
    const { printed, copy, original } = await roundTrip([everyKindSpec(manyRows(2000)), append]);
    expect(printed).toContain('in 2 Parquet files');
    expect(await answers(copy, everyKindQueries())).toEqual(await answers(original, everyKindQueries()));
    const types = "SELECT COLUMN_NAME, DATA_TYPE FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = 'kinds'";
    expect(await copy.sql(types)).toEqual(await original.sql(types));
  });

  test('keeps arrays, nested values, big longs, and columns that only some segments have', async () => {
    const first = '{"time":"2024-03-01","id":9007199254740993,"list":[1,null],"nested \\"x":{"a":[1.5]},"n":1}';
    const { copy } = await roundTrip([autoSpec([first]), autoSpec([{ time: '2024-03-02', n: 2.5, more: 'x' }])]);
    const batches = await copy.query({ queryType: 'scan', dataSource: 'edits', intervals: ALL_TIME });
    expect(batches.flatMap(({ events }) => events)).toMatchObject([
      { id: 9007199254740993n, list: [1, null], 'nested "x': { a: [1.5] }, n: 1 },
      { id: null, list: null, n: 2.5, more: 'x' },
    ]);
  });
});

test('names the datasource that was meant', async () => {
  const dataDir = await folderWith(inlineSpec());
  await expect(command('export', 'edit', '--data', dataDir, '--out', dataDir)).rejects.toThrow('did you mean "edits"?');
});
