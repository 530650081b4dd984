import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseJson } from '../../src/base/parse-json.js';
import { firstDifference } from '../../src/cli/bench/difference.js';
import { percentile } from '../../src/cli/bench/timing.js';
import { run as bench } from '../../src/cli/bench.js';
import { run as query } from '../../src/cli/query.js';
import { run as sql } from '../../src/cli/sql.js';
import { EDITS, inlineSpec, open, SCAN, TOP_PAGES, temporaryFolder } from '../database/support.js';
import { serve } from '../server/support.js';

/** Runs a command in this process, which is far quicker than starting one. */
async function outcomeOf(command, args) {
  let output = '';
  const write = (chunk, done) => {
    output += chunk;
    done?.();
    return true;
  };
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockImplementation(write));
  try {
    await command(args);
    return { output, code: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

function workspace(files) {
  const [folder, out] = [temporaryFolder(), temporaryFolder()];
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const [results, chart] = [join(out, 'results.json'), join(out, 'chart.svg')];
  const run = async (...flags) => {
    const common = [folder, '--runs', '2', '--warm-up', '0', '--json', results, '--chart', chart];
    const outcome = await outcomeOf(bench, [...common, ...flags]);
    return { ...outcome, ...JSON.parse(readFileSync(results, 'utf8')), chart: readFileSync(chart, 'utf8') };
  };
  return { folder, run };
}

/** Answers every query with `rows` after 20 ms, and has no other route. */
async function standIn(rows) {
  const seen = { requests: [], open: 0, mostOpen: 0 };
  const server = createServer(async (request, response) => {
    if (!request.url.startsWith('/druid/v2')) return response.writeHead(404).end();
    seen.requests.push({ authorization: request.headers.authorization, body: await json(request) });
    seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
    await new Promise((resolve) => setTimeout(resolve, 20));
    seen.open--;
    response.end(JSON.stringify(rows));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, url: `http://127.0.0.1:${server.address().port}` };
}

test("times a folder's queries, runs no INSERT, and keeps a file's name as text in the chart", async () => {
  const dataDir = temporaryFolder();
  await (await open({ dataDir }, EDITS)).close();
  const { run } = workspace({
    'a&<script>\x01.json': TOP_PAGES,
    'b.sql': 'REPLACE INTO edits OVERWRITE ALL SELECT * FROM edits LIMIT 1 PARTITIONED BY DAY; SELECT * FROM edits',
    'c.json': { ...TOP_PAGES, dataSource: 'edtis' },
    'd.sql': 'SELECT nothing FROM edits',
  });
  const { code, output, queries, chart } = await run('--data', dataDir, '--runs', '7', '--concurrency', '2');
  expect(queries.map(({ timings }) => timings[0]?.rowsScanned)).toEqual([3, 3, 0, undefined]);
  const [{ millis, medianMillis, p95Millis, queriesPerSecond, rowsPerSecond }] = queries[0].timings;
  const sorted = millis.toSorted((a, b) => a - b);
  expect(sorted).toHaveLength(14);
  expect(medianMillis).toBeCloseTo((sorted[6] + sorted[7]) / 2);
  expect(p95Millis).toBeGreaterThanOrEqual(sorted[12]);
  expect(rowsPerSecond).toBeCloseTo(3 * queriesPerSecond);

  expect(code).toBe(1);
  expect(output).toMatch(/b.sql, statement 1 is left out.*c.json:1 \(scans no stored rows\).*not timed.*'nothing'/s);
  expect(output).toContain("Timed 3 of 4 queries.\nmini-druid's times do not predict those of a Druid cluster.");
  expect(chart).toContain('>a&#38;&#60;script&#62;\ufffd.json:1</text>');
  expect(chart).not.toMatch(/<script|NaN/);
});

test('a large float is no whole number, though it has no fraction', () => {
  const differ = (...texts) =>
    firstDifference(...texts.map((text) => parseJson(text)), { fractions: 1e-5, integers: 0 });
  expect(differ('[1.6777216E7]', '[1.6777218E7]')).toBeUndefined();
  expect(differ('[16777216]', '[16777218]')).toBe('[0] is 16777216, against 16777218');
});

test('compares two datasources, and times only the queries whose answers agree', async () => {
  const { url, druid } = await serve({ rows: EDITS });
  await druid.ingest(inlineSpec([...EDITS.slice(0, 2), { ...EDITS[2], added: 5 }], 'the "other"'));
  const { run } = workspace({
    'a.json': { ...SCAN, columns: ['page'], dataSource: { type: 'union', dataSources: ['edits'] } },
    'b.sql': `SELECT edits.page, COUNT(*) AS edits, 'FROM edits' AS t FROM druid."edits" GROUP BY 1`,
    'c.json': TOP_PAGES,
    'd.sql': 'SELECT COUNT(*) FROM edits a, edits b',
  });
  const flags = ['--url', url, '--against-datasource', 'edits=the "other"'];
  const { queries, sides, output } = await run(...flags);
  expect(sides).toEqual(['edits', 'the "other"']);
  expect(queries.map(({ timings, problem }) => problem ?? timings.length)).toEqual([
    2,
    2,
    'The answers differ: [0].result[1].added is 7, against 8',
    'Cannot replace "edits" here; name it after FROM or JOIN',
  ]);
  expect(output).toContain('times as fast as');
  expect((await run(...flags, '--tolerance', '0.2')).queries[2].timings).toHaveLength(2);
});

test("compares with another server, which gets neither the first one's password nor the use of its caches", async () => {
  const { url } = await serve({ rows: EDITS, listen: { credentials: 'ann:secret' } });
  const other = await standIn([{ page: 'Oak' }, { page: 'Elm' }]);
  const statement = 'SELECT DISTINCT page FROM edits';
  const { run } = workspace({ 'a.sql': `${statement}; ${statement} ORDER BY 1` });
  const { queries } = await run('--url', url, '--credentials', 'ann:secret', '--against', other.url, '--concurrency=3');
  expect(queries[0].timings).toMatchObject([{ rowsScanned: 3 }, { side: other.url, rowsPerSecond: null }]);
  expect(Math.min(...queries[0].timings[1].millis)).toBeGreaterThan(15);
  expect(queries[1].problem).toBe("The answers differ: [0].page is 'Elm', against 'Oak'");
  // A check of each query, and two runs by each of three clients.
  const request = { authorization: undefined, body: { context: { useCache: false, useResultLevelCache: false } } };
  expect(other.seen.requests).toMatchObject(Array(8).fill(request));
  expect(other.seen.mostOpen).toBeLessThanOrEqual(3);
});

test.each([
  ['--runs 0', '--runs takes a number from 1 to'],
  ['--concurrency 5000', 'from 1 to 1000'],
  ['--tolerance 5%', '--tolerance takes a share below 1'],
  ['--against-datasource edits', 'takes NAME=OTHER'],
  ['--against-datasource edtis=b', 'No query reads "edtis"'],
  ['--json FOLDER/a.json', 'holds queries'],
  ['--chart FOLDER/absent/chart.svg', 'There is no folder'],
])('refuses %s before it runs anything', async (flags, message) => {
  const { folder } = workspace({ 'a.json': TOP_PAGES });
  const args = flags.split(' ').map((flag) => flag.replace('FOLDER', folder));
  await expect(bench([folder, '--data', join(folder, 'no-data'), ...args])).rejects.toThrow(message);
});

test.each([
  [[{ a: 1, b: null }], [{ a: 1 }], undefined],
  [0.1 + 0.2, 0.3, undefined],
  [10 ** 12, 10 ** 12 + 1, 'the answer is 1000000000000, against 1000000000001'],
  [{ a: 2n ** 60n }, { a: 2n ** 60n + 1n }, '.a is 1152921504606846976n, against 1152921504606846977n'],
  [{ a: '1' }, { a: 1 }, ".a is '1', against 1"],
  [[{}], [{ a: 0 }], '[0].a is null, against 0'],
  [[[1]], [[1, 2]], '[0] has a length of 1, against 2'],
])('finds difference %#', (one, other, difference) => {
  expect(firstDifference(one, other, { fractions: 1e-9, integers: 0 })).toBe(difference);
});

test('interpolates a percentile', () => {
  expect([0, 0.5, 0.95, 1].map((share) => percentile([100, 20, 0], share))).toEqual([0, 20, expect.closeTo(92), 100]);
});

test('prints a profile', async () => {
  const { url } = await serve({ rows: EDITS });
  const { folder } = workspace({ 'a.json': { ...TOP_PAGES, intervals: ['2024-03-01/P1D'] } });
  const { output } = await outcomeOf(query, [join(folder, 'a.json'), '--url', url, '--profile']);
  expect(output).toMatch(/ 2 +scan {2}dataSources: edits;.* 2 {2}in all; segments: 1 scanned, 1 skipped\n$/s);
  const asJson = await outcomeOf(sql, ['SELECT * FROM edits', '--url', url, '--profile', '--format', 'json']);
  expect(JSON.parse(asJson.output).rowsScanned).toBe(3);
});
