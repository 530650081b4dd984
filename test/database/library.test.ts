import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { IngestError, MiniDruid } from '../../src/index.js';
import {
  ALL_TIME,
  EDITS,
  inlineSpec,
  manyEdits,
  open,
  SCAN,
  TOP_PAGES,
  TOP_PAGES_RESULT,
  temporaryFolder,
} from './support.js';

describe('open', () => {
  test('finds again what an earlier instance stored', async () => {
    const dataDir = join(temporaryFolder(), 'new', 'folder');
    {
      await using druid = await MiniDruid.open({ dataDir });
      await druid.ingest(inlineSpec());
    }
    expect(await (await open({ dataDir })).query(TOP_PAGES)).toEqual(TOP_PAGES_RESULT);
  });

  test('keeps instances in memory apart', async () => {
    await open({}, EDITS);
    expect(await (await open()).query(TOP_PAGES)).toEqual([]);
  });

  test.each([
    [{ datadir: 'x' }, 'did you mean "dataDir"?'],
    ['./data', 'expected an object but got "./data"'],
    [{ dataDir: '' }, 'dataDir: expected the path of a folder'],
    [{ threads: 0 }, 'threads: expected a whole number of at least 1 but got 0'],
    [{ memoryLimit: 512 }, 'such as 512MB or 2GB, but got 512'],
    [{ memoryLimit: 'lots' }, 'memoryLimit: expected a size'],
    [{ limits: { maxBucket: 5 } }, 'did you mean "maxBuckets"?'],
    [{ limits: { maxBuckets: -1 } }, 'maxBuckets: expected a whole number'],
  ])('refuses %j', async (options, message) => {
    await expect(MiniDruid.open(options)).rejects.toThrow(message);
  });

  test('refuses a file as the data folder', async () => {
    const dataDir = join(temporaryFolder(), 'file');
    writeFileSync(dataDir, '');
    await expect(MiniDruid.open({ dataDir })).rejects.toThrow(`dataDir: cannot keep data in ${dataDir}`);
  });

  test('passes warnings to the callback, and refuses them when strict', async () => {
    const misspelled = { ...TOP_PAGES, fliter: { type: 'false' } };
    const codes = [];
    const druid = await open({ onWarning: ({ code }) => codes.push(code) }, EDITS);
    expect(await druid.query(misspelled)).toEqual(TOP_PAGES_RESULT);
    expect(codes).toEqual(['misspelled-field']);
    await expect((await open({ strict: true })).query(misspelled)).rejects.toThrow('refused in strict mode');
  });
});

describe('ingest', () => {
  test('stores nothing if a row would be lost, and goes on to the next task', async () => {
    const druid = await open();
    const error = await druid.ingest(inlineSpec([...EDITS, '{"time":"never"}'])).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(IngestError);
    expect(error.report.badRows).toMatchObject([{ line: 4 }]);
    expect(await druid.query(TOP_PAGES)).toEqual([]);
    expect((await druid.ingest(inlineSpec())).rows.stored).toBe(3);
  });

  test('takes a spec as it is at the call', async () => {
    const druid = await open();
    const spec = inlineSpec();
    const loads = ['a', 'b'].map((name) => {
      spec.spec.dataSchema.dataSource = name;
      return druid.ingest(spec);
    });
    expect((await Promise.all(loads)).map(({ dataSource }) => dataSource)).toEqual(['a', 'b']);
  });

  test('runs tasks in the order of the calls', async () => {
    const druid = await open();
    await Promise.all([druid.ingest(inlineSpec(manyEdits(20_000))), druid.ingest(inlineSpec())]);
    expect(await druid.query(TOP_PAGES)).toEqual(TOP_PAGES_RESULT);
  });
});

describe('stream', () => {
  const ROWS = manyEdits(80_000);
  const BATCHED = { ...SCAN, batchSize: 1000 };

  test('yields the elements of the response', async () => {
    const druid = await open({}, ROWS);
    const added = [];
    for await (const { events } of druid.stream(BATCHED)) added.push(...events.map((event) => event.added));
    expect(added.join()).toBe(ROWS.map((row) => row.added).join());
  });

  test('gives its memory back when the loop ends early', async () => {
    const druid = await open({ memoryLimit: '16MB' }, ROWS);
    // Its 80,000 groups take a good part of the limit.
    const grouping = {
      queryType: 'groupBy',
      dataSource: 'edits',
      intervals: ALL_TIME,
      granularity: 'all',
      dimensions: [{ type: 'default', dimension: 'added', outputType: 'LONG' }],
    };
    for (let round = 0; round < 30; round++) {
      for await (const { event } of druid.stream(grouping)) {
        expect(event).toEqual({ added: 0 });
        break;
      }
    }
  });

  const drain = async (stream) => {
    for await (const _ of stream);
  };

  test('throws after a timeout that passed while it was paused, rather than end as if complete', async () => {
    const stream = (await open({}, ROWS)).stream({ ...BATCHED, context: { timeout: 1000 } });
    await stream.next();
    await sleep(1100);
    await expect(drain(stream)).rejects.toMatchObject({ category: 'TIMEOUT' });
  });

  test('is cancelled by its signal, and by closing the instance', async () => {
    const druid = await open({}, ROWS);
    const controller = new AbortController();
    const [signalled, other] = [druid.stream(BATCHED, { signal: controller.signal }), druid.stream(BATCHED)];
    await Promise.all([signalled.next(), other.next()]);
    controller.abort();
    await expect(drain(signalled)).rejects.toThrow('was cancelled');
    await druid.close();
    await expect(drain(other)).rejects.toThrow('instance is closed');
  });
});

describe('query', () => {
  test('does not start once its signal has aborted', async () => {
    const druid = await open({}, EDITS);
    await expect(druid.query(TOP_PAGES, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      category: 'CANCELED',
    });
  });

  test.each([0, 2 ** 40])('has no time limit with a timeout of %d', async (timeout) => {
    const stream = (await open({ limits: { queryTimeoutMillis: 1 } }, EDITS)).stream({ ...SCAN, context: { timeout } });
    let rows = 0;
    for await (const { events } of stream) rows += await sleep(10, events.length);
    expect(rows).toBe(3);
  });
});

describe('close', () => {
  test('finishes a task that was not awaited, and then refuses work', async () => {
    const dataDir = temporaryFolder();
    const druid = await open({ dataDir });
    const ingested = druid.ingest(inlineSpec());
    await druid.close();
    expect(await (await open({ dataDir })).query(TOP_PAGES)).toEqual(TOP_PAGES_RESULT);
    expect((await ingested).rows.stored).toBe(3);
    for (const work of [
      () => druid.query(TOP_PAGES),
      () => druid.ingest(inlineSpec()),
      () => druid.listen({ port: 0 }),
    ]) {
      await expect(work()).rejects.toThrow('instance is closed');
    }
  });
});
