/** What `ingest`, `query` and `sql` promise, whether they are embedded or talk to a server. */
import { expect, test } from 'vitest';
import { IngestError } from '../../src/index.js';
import { EDITS, inlineSpec, TOP_PAGES, TOP_PAGES_RESULT } from '../database/support.js';

const FIRST_DAY = '2024-03-01T00:00:00.000Z/2024-03-02T00:00:00.000Z';
const NO_ROWS = { read: 0, stored: 0, rolledUp: 0, filtered: 0, outsideIntervals: 0, unparseable: 0 };

/** The tests build on each other, and use datasources whose names start with `prefix`. */
export function testContract(druid, prefix) {
  const edits = `${prefix}_edits`;
  const added = async (table = edits) => (await druid().sql(`SELECT SUM(added) AS total FROM ${table}`))[0].total;

  test('a load is queryable when it resolves', async () => {
    const report = await druid().ingest(inlineSpec(EDITS, edits));
    expect(await added()).toBe(17);
    expect(await druid().query({ ...TOP_PAGES, dataSource: edits })).toEqual(TOP_PAGES_RESULT);
    expect(report).toMatchObject({ dataSource: edits, rows: { ...NO_ROWS, read: 3, stored: 3 }, replaced: [] });
    expect(report.segments).toHaveLength(2);
  });

  test('so is one that replaces a day', async () => {
    const report = await druid().ingest(inlineSpec([{ ...EDITS[0], added: 100 }], edits));
    expect(await added()).toBe(104);
    expect(report.replaced).toEqual([{ segment: expect.stringContaining(edits), interval: FIRST_DAY }]);
  });

  test('and one that appends', async () => {
    const task = inlineSpec([EDITS[2]], edits);
    task.spec.ioConfig.appendToExisting = true;
    expect(await druid().ingest(task)).toMatchObject({ rows: { stored: 1 }, replaced: [] });
    expect(await added()).toBe(108);
  });

  test('and one that empties a day', async () => {
    const task = inlineSpec([EDITS[0]], edits);
    task.spec.ioConfig.dropExisting = true;
    task.spec.dataSchema.granularitySpec.intervals = ['2024-03-01/2024-03-03'];
    expect((await druid().ingest(task)).replaced).toHaveLength(3);
    expect(await added()).toBe(3);
  });

  test('a load that would lose rows fails, and stores nothing', async () => {
    const failure = await druid()
      .ingest(inlineSpec([EDITS[1], { time: 'never' }], edits))
      .catch((error) => error);
    expect(failure).toBeInstanceOf(IngestError);
    expect(failure.report.rows.unparseable).toBe(1);

    const misplaced = inlineSpec(EDITS, edits);
    misplaced.spec.dataSchema.granularitySpec.intervals = ['2020/2021'];
    await expect(druid().ingest(misplaced)).rejects.toThrow('No row is inside the intervals');
    expect(await added()).toBe(3);
  });

  test('values keep their types, and rows are accounted for', async () => {
    const row = '{"time":"2024-03-01","id":9007199254740993,"tags":["a","b"],"more":{"n":1}}';
    const task = inlineSpec([row, row, '{"time":"never"}'], `${prefix}_types`);
    task.spec.dataSchema.granularitySpec.rollup = true;
    task.spec.dataSchema.dimensionsSpec.dimensions = ['id', 'tags', 'more'].map((name) => ({ type: 'auto', name }));
    task.spec.tuningConfig = { type: 'index_parallel', maxParseExceptions: 1 };
    expect((await druid().ingest(task)).rows).toMatchObject({ read: 3, stored: 1, rolledUp: 1, unparseable: 1 });

    const query = `SELECT *, 1.5 AS half, id > 0 AS yes FROM ${prefix}_types WHERE __time = ? AND id = ? AND 'x' = ?`;
    const [id, tags, more] = [9007199254740993n, ['a', 'b'], { n: 1 }];
    expect(await druid().sql(query, [new Date('2024-03-01'), id, 'x'])).toEqual([
      { __time: '2024-03-01T00:00:00.000Z', id, tags, more, half: 1.5, yes: true },
    ]);
    const scan = { queryType: 'scan', dataSource: `${prefix}_types`, intervals: ['2024/2025'], columns: ['id'] };
    expect((await druid().query(scan))[0].events).toEqual([{ id }]);
  });

  test('gives NaN as a number', async () => {
    expect(await druid().sql(`SELECT SQRT(-added) AS root FROM ${edits}`)).toEqual([{ root: Number.NaN }]);
  });

  test('takes a context', async () => {
    const context = { sqlTimeZone: 'Asia/Tokyo' };
    expect(await druid().sql(`SELECT __time FROM ${edits}`, [], { context })).toEqual([
      { __time: '2024-03-01T10:00:00.000+09:00' },
    ]);
  });

  test('fails with the category of the mistake', async () => {
    const invalid = { name: 'DruidError', category: 'INVALID_INPUT' };
    await expect(druid().sql(`SELECT nothing FROM ${edits}`)).rejects.toMatchObject(invalid);
    await expect(druid().sql(`SELECT page AS a, UPPER(page) AS a FROM ${edits}`)).rejects.toThrow('named "a"');
    await expect(druid().query({ queryType: 'best', dataSource: edits })).rejects.toMatchObject(invalid);
    await expect(druid().ingest({ type: 'load' })).rejects.toMatchObject(invalid);
    const signal = AbortSignal.abort();
    await expect(druid().query(TOP_PAGES, { signal })).rejects.toMatchObject({ category: 'CANCELED' });
  });
}
