import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventLines } from '../../src/cluster/scan-events.js';
import { EDITS, inlineSpec, open, temporaryFolder } from '../database/support.js';
import { everyKindQueries, everyKindSpec, manyRows } from './every-kind.js';
import { answers, command, folderWith } from './support.js';

async function serve(...tasks) {
  const source = await open();
  for (const task of tasks) await source.ingest(task);
  return { source, url: (await source.listen({ port: 0 })).url };
}

test('copies rows, types, sketches and time chunks', async () => {
  const append = everyKindSpec(manyRows(5));
  append.spec.ioConfig.appendToExisting = true;
  const { source, url } = await serve(everyKindSpec(manyRows(2000)), append);
  const dataDir = temporaryFolder();
  expect(await command('pull', url, 'kinds', '--interval', '2024/2025', '--data', dataDir)).toContain('in 2 segments');
  const copy = await open({ dataDir });
  const analysisTypes = ['aggregators', 'queryGranularity', 'interval'];
  const metadata = { queryType: 'segmentMetadata', dataSource: 'kinds', merge: true, analysisTypes };
  expect(await answers(copy, everyKindQueries())).toEqual(await answers(source, everyKindQueries()));
  expect(await copy.query(metadata)).toEqual(await source.query(metadata));
});

test('keeps sketches whole where the segments record no one size for them', async () => {
  const append = everyKindSpec(manyRows(600));
  append.spec.ioConfig.appendToExisting = true;
  const [, , theta, hll, quantiles] = append.spec.dataSchema.metricsSpec;
  [theta.size, hll.lgK, quantiles.k] = [2 ** 15, 14, 256];
  const { source, url } = await serve(everyKindSpec(manyRows(5)), append);
  const dataDir = temporaryFolder();
  await command('pull', url, 'kinds', '--interval', '2024/2025', '--data', dataDir);
  expect(await answers(await open({ dataDir }), everyKindQueries())).toEqual(await answers(source, everyKindQueries()));
});

test('replaces just the time that it copies', async () => {
  const { url } = await serve(inlineSpec(EDITS.map((row) => ({ ...row, added: -row.added }))));
  const dataDir = await folderWith(inlineSpec());
  await command('pull', url, 'edits', '--interval', '2024-03-01T01:30/2024-03-02T02', '--data', dataDir);
  expect(await (await open({ dataDir })).sql('SELECT added FROM edits')).toEqual([
    { added: 3 },
    { added: -10 },
    { added: 4 },
  ]);
});

test('keeps the types of each chunk, and refuses a column that it cannot copy until that is excluded', async () => {
  const tasks = [
    '{"time":"2024-03-01","v":9007199254740993,"j":{"a":[1]},"n":1}',
    { time: '2024-03-02', v: ['x'] },
  ].map((row) => {
    const task = inlineSpec([row]);
    task.spec.dataSchema.dimensionsSpec = { useSchemaDiscovery: true };
    task.spec.dataSchema.metricsSpec = [{ type: 'longLast', name: 'last', fieldName: 'n' }];
    return task;
  });
  const { url } = await serve(...tasks);
  const dataDir = temporaryFolder();
  const pull = (...flags) => command('pull', url, 'edits', '--interval', '2024/2025', '--data', dataDir, ...flags);
  await expect(pull()).rejects.toThrow(/"last" is of type COMPLEX<.*--exclude/);
  await expect(pull('--exclude', 'lost')).rejects.toThrow('did you mean "last"?');
  await pull('--exclude', 'last', '--name', 'copy');
  const batches = await (await open({ dataDir })).query({
    queryType: 'scan',
    dataSource: 'copy',
    intervals: ['2024/2025'],
  });
  expect(batches.flatMap(({ events }) => events)).toMatchObject([
    { v: 9007199254740993n, j: { a: [1] } },
    { v: ['x'] },
  ]);
});

test('keeps the rows apart that only an excluded dimension told apart', async () => {
  const task = inlineSpec(EDITS.map((row) => ({ ...row, time: '2024-03-01' })));
  task.spec.dataSchema.granularitySpec.rollup = true;
  const { url } = await serve(task);
  const dataDir = temporaryFolder();
  await command('pull', url, 'edits', '--interval', '2024/2025', '--exclude', 'added', '--data', dataDir);
  const pages = await (await open({ dataDir })).sql('SELECT page FROM edits');
  expect(pages.map(({ page }) => page)).toEqual(['Elm', 'Oak', 'Oak']);
});

test('says what is missing', async () => {
  const { url } = await serve(inlineSpec());
  const pull = (...args) => command('pull', url, ...args, '--data', temporaryFolder());
  await expect(pull('edit', '--interval', '2024/2025')).rejects.toThrow('no datasource "edit"; did you mean "edits"?');
  await expect(pull('edits', '--interval', '2020/2021')).rejects.toThrow('has no rows of "edits" in 2020-01-01');
  await expect(pull('edits')).rejects.toThrow('--interval');
  await expect(pull()).rejects.toThrow('Name the URL and DATASOURCE');
});

test("cuts a scan's events out of its answer, wherever the chunks end, and notices an early end", async () => {
  const linesOf = async (text, size) => {
    const bytes = Buffer.from(text);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
      bytes.subarray(n * size, (n + 1) * size),
    );
    return Buffer.concat(await Array.fromAsync(eventLines(chunks))).toString();
  };
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},é\n', 'events') });
  const event = fc.dictionary(text, fc.oneof(text, fc.jsonValue()));
  const batch = fc.record({
    segmentId: text,
    columns: fc.array(text),
    events: fc.array(event),
    rowSignature: fc.array(event),
  });
  const holds = fc.asyncProperty(
    fc.array(batch, { maxLength: 3 }),
    fc.integer({ min: 1, max: 99 }),
    async (batches, size) => {
      const answer = JSON.stringify(batches);
      const lines = batches.flatMap(({ events }) => events.map((row) => `${JSON.stringify(row)}\n`));
      expect(await linesOf(answer, size)).toBe(lines.join(''));
      await expect(linesOf(answer.slice(0, -1), size)).rejects.toThrow('cut short');
    },
  );
  await fc.assert(holds, { seed: 1, numRuns: 40 });
});
