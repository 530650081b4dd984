/** A small `memoryLimit` makes a modest input too large for one batch. */
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Random } from '../../data/generator/random.js';
import { DAY, DAY_ONE, folderWith, jsonLines, open, temporaryFolder } from '../ingest/support.js';

const SMALL = '3MB';
const COLUMNS = 't BIGINT, page VARCHAR, "user" VARCHAR, n BIGINT, tags VARCHAR';
const ROLLUP = { finalizeAggregations: false, groupByEnableMultiValueUnnesting: false };
const TIME = 'MILLIS_TO_TIMESTAMP(t)';
const DAYS = `FLOOR(${TIME} TO DAY)`;

const random = new Random(1);
/** The pages alone take more than the limit. Only the last rows have several tags. */
const ROWS = Array.from({ length: 12_000 }, (_, row) => ({
  t: DAY_ONE + random.between(0, 19) * DAY + row,
  page: String(random.between(1, 20_000)).padEnd(400, '.'),
  user: `user ${random.between(1, 50)}`,
  n: row < 3000 ? null : random.between(-100, 100),
  tags: row < 11_000 ? 'a' : ['b', 'c'],
}));

function inputOf(rows) {
  const files = {};
  for (let from = 0; from < rows.length; from += 250) {
    files[`${String(from).padStart(6, '0')}.json`] = jsonLines(rows.slice(from, from + 250));
  }
  return `TABLE(LOCALFILES(baseDir => '${folderWith(files)}', "filter" => '*', format => 'json')) EXTEND (${COLUMNS})`;
}

/** Runs the statements under the limit, and opens the folder again without it. */
async function runWithin(memoryLimit, statements, context = {}) {
  const dataDir = temporaryFolder();
  const loader = await open({ dataDir, memoryLimit });
  const summaries = [];
  for (const statement of statements) summaries.push(...(await loader.sql(statement, [], { context })));
  await loader.close();
  return { summary: summaries.at(-1), druid: await open({ dataDir }) };
}

const sortedRows = async (druid, query = 'SELECT * FROM d') =>
  (await druid.sql(query)).map((row) => Object.values(row).join(' ')).sort();
const dayOf = ({ t }) => new Date(t - (t % DAY)).toISOString();

describe('a statement larger than its memory', { timeout: 60_000 }, () => {
  test('filters, joins and projects', async () => {
    const select = `SELECT ${TIME} AS __time, page, n * 2 AS twice, name FROM ${inputOf(ROWS)}
      LEFT JOIN (VALUES ('user 1', 'Ann')) AS names (id, name) ON "user" = id WHERE n <> 7`;
    const { druid, summary } = await runWithin(SMALL, [`INSERT INTO d ${select} PARTITIONED BY DAY`]);
    const expected = ROWS.filter(({ n }) => n !== null && n !== 7).map(
      ({ t, page, n, user }) => `${new Date(t).toISOString()} ${page} ${n * 2} ${user === 'user 1' ? 'Ann' : ''}`,
    );
    expect(await sortedRows(druid)).toEqual(expected.sort());
    expect(summary).toMatchObject({ rows: expected.length, segments: 20 });
  });

  test('finishes each group once, from a file or from a datasource', async () => {
    const expected = [...Map.groupBy(ROWS, ({ page }) => page)]
      .filter(([, rows]) => rows.length > 1)
      .map(([page, rows]) => {
        const numbers = rows.flatMap(({ n }) => n ?? []);
        const mean = numbers.length > 0 ? numbers.reduce((a, b) => a + b) / numbers.length : '';
        const last = rows.reduce((a, b) => (a.t > b.t ? a : b));
        return `${dayOf(last)} ${page} ${rows.length} ${mean} ${last.user}`;
      });
    const grouped = (table, from) => `INSERT INTO ${table} SELECT FLOOR(MAX(__time) TO DAY) AS __time, page,
      COUNT(*) AS edits, AVG(n) AS mean, LATEST_BY("user", __time) AS "last" FROM ${from}
      GROUP BY page HAVING COUNT(*) > 1 PARTITIONED BY DAY`;
    const select = `SELECT ${TIME} AS __time, page, "user", n FROM ${inputOf(ROWS)}`;
    const statements = [
      grouped('d', `(${select})`),
      `INSERT INTO raw ${select} PARTITIONED BY DAY`,
      grouped('e', 'raw'),
    ];
    const { druid } = await runWithin(SMALL, statements);
    expect(await sortedRows(druid)).toEqual(expected.sort());
    expect(await sortedRows(druid, 'SELECT * FROM e')).toEqual(expected);
  });

  test('rolls sketches up as one that fits does', async () => {
    const statement = `REPLACE INTO d OVERWRITE ALL SELECT ${DAYS} AS __time, tags, SUM(n) AS total,
      APPROX_COUNT_DISTINCT_DS_THETA(page) AS pages, DS_HLL("user") AS users, LATEST_BY(n, ${TIME}) AS "last"
      FROM (SELECT t, page, "user", n, MV_TO_STRING(tags, '+') AS tags FROM ${inputOf(ROWS)})
      GROUP BY 1, 2 PARTITIONED BY MONTH`;
    const query = `SELECT __time, tags, SUM(total), APPROX_COUNT_DISTINCT_DS_THETA(pages),
      APPROX_COUNT_DISTINCT_DS_HLL(users), LATEST("last") FROM d GROUP BY 1, 2`;
    const small = await runWithin(SMALL, [statement], ROLLUP);
    const large = await runWithin(undefined, [statement], ROLLUP);
    expect(small.summary.rows).toBe(40);
    expect(await sortedRows(small.druid, query)).toEqual(await sortedRows(large.druid, query));
  });

  test('makes no ranges of a column whose last rows have several values', async () => {
    const select = `SELECT ${TIME} AS __time, page, tags FROM ${inputOf(ROWS)}`;
    const { druid } = await runWithin(SMALL, [
      `REPLACE INTO d OVERWRITE ALL ${select} PARTITIONED BY DAY CLUSTERED BY tags`,
    ]);
    expect(await sortedRows(druid, 'SELECT tags, COUNT(*) FROM d GROUP BY 1')).toEqual(['a 11000', 'b 1000', 'c 1000']);
    const segments = await druid.sql('SELECT shard_spec FROM sys.segments');
    expect(new Set(segments.map((segment) => JSON.parse(segment.shard_spec).type))).toEqual(new Set(['numbered']));
  });

  test('counts the bad rows of every batch, and leaves nothing behind when they are too many', async () => {
    const rows = ROWS.with(10, '{').with(11_900, { ...ROWS[0], n: 'many' });
    const statement = `INSERT INTO d SELECT ${TIME} AS __time, page, n FROM ${inputOf(rows)} PARTITIONED BY DAY`;
    const dataDir = temporaryFolder();
    const druid = await open({ dataDir, memoryLimit: SMALL });
    const run = (maxParseExceptions) => druid.sql(statement, [], { context: { maxParseExceptions } });
    await expect(run(1)).rejects.toThrow(/2 of the rows could not be read.*line 11/);
    expect(readdirSync(dataDir).filter((name) => name.endsWith('.pack'))).toEqual([]);
    expect(await run(2)).toMatchObject([{ rows: 11_999, badRows: 2 }]);
  });

  test.each([
    'SELECT page, ROW_NUMBER() OVER (ORDER BY t) AS place FROM INPUT',
    'SELECT page, ARRAY_AGG(n) AS numbers FROM INPUT GROUP BY 1',
  ])('is refused where it needs all its rows at once: %s', async (select) => {
    const statement = `INSERT INTO d ${select.replace('INPUT', inputOf(ROWS))} PARTITIONED BY ALL`;
    await expect(runWithin(SMALL, [statement])).rejects.toThrow(/more memory than the limit of 3 MiB.*memoryLimit/);
  });
});
