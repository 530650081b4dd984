/** The Query view, and what holds for every view. */
import { exec } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cellsIn, eventually, openConsole } from './browser.js';

const tables = {
  'web-edits': [
    { time: '2024-03-01T01:00Z', page: 'Oak', added: 12 },
    { time: '2024-03-01T02:00Z', page: "Elm's", added: 30 },
    { time: '2024-03-02T01:00Z', page: 'Oak', added: 5 },
  ],
};
const TOP_N = {
  queryType: 'topN',
  dataSource: 'web-edits',
  intervals: ['2024/2025'],
  granularity: 'all',
  dimension: 'page',
  metric: 'added',
  threshold: 5,
  aggregations: [{ type: 'longSum', name: 'added', fieldName: 'added' }],
};

test('marks the mistake of a wrong query in place, and keeps a history', async () => {
  const refusals = ['/druid/v2/sql', '/druid/v2/sql', '/druid/v2'];
  const { page, editor, run, click, see } = await openConsole({ tables, refusals });
  const marked = async () => (await page.locator('.cm-lintRange-error').allTextContents()).join('');
  await run('SELECT page,\n  SUM(addded)\nFROM "web-edits" GROUP BY 1');
  await eventually(marked).toBe('addded');
  expect(await page.getByRole('alert').textContent()).toContain('did you mean "added"?');

  await run('SELECT page FROM "web-edits" WHERE\n');
  await eventually(marked).toBe('WHERE');

  await run(JSON.stringify({ ...TOP_N, aggregations: [...TOP_N.aggregations, { type: 'cuont' }] }));
  await eventually(marked).toBe('{"type":"cuont"}');
  await run('{"queryType": "topN"\n "threshold": 5}');
  await eventually(marked).toBe('"threshold"');
  await run(JSON.stringify(TOP_N));
  await eventually(() => cellsIn(page)).toEqual([
    ["Elm's", '30'],
    ['Oak', '17'],
  ]);
  expect(await marked()).toBe('');
  await click('Plan', 'tab');
  await see('2024-03-01T00:00:00.000Z/2024-04-01T00:00:00.000Z');

  await run("SELECT 'my password'");
  await see('1 row in');
  await page.reload();
  await click('History', 'tab');
  expect(await page.locator('.list .excerpt').count()).toBe(5);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('password');
  await page.getByRole('button', { name: /addded/ }).click();
  expect(await editor.textContent()).toContain('SUM(addded)');
});

test('completes from the schema, and gives warnings, the plan and a curl command', async () => {
  const { page, editor, write, click, see, clipboard } = await openConsole({ tables });
  const complete = async (typed, label) => {
    await editor.pressSequentially(typed);
    await eventually(() => page.getByRole('option').first().textContent()).toContain(label);
    await editor.press('Tab');
  };
  await see('Write a query');
  await write('SELECT page AS p');
  await complete('\nFROM we', 'web-edits');
  await complete(" WHERE page <> 'Oak' ORDER BY add", 'added');
  expect(await editor.innerText()).toBe(`SELECT page AS p\nFROM "web-edits" WHERE page <> 'Oak' ORDER BY added`);
  await editor.press('Control+Enter');
  await see(/^1 row in [\d.]+ m?s$/);
  expect(await page.getByRole('note').textContent()).toContain('scan-order');

  await click('Plan', 'tab');
  const steps = () => page.getByRole('region', { name: 'Plan' }).locator('strong').allTextContents();
  await eventually(steps).toEqual(expect.arrayContaining(['sort', 'filter', 'scan']));
  await click('Copy as curl');
  const { stdout } = await promisify(exec)(await clipboard(), { env: { ...process.env, no_proxy: '127.0.0.1' } });
  expect(JSON.parse(stdout)).toEqual([{ p: "Elm's" }]);

  await write('{"dataSource": ');
  await complete('"w', 'web-edits');
  expect(await editor.innerText()).toBe('{"dataSource": "web-edits"');
});

test('shows data as text and longs exactly, and downloads no formula', async () => {
  const markup = '<img src="x" onerror="console.error(1)">';
  const rows = [
    { time: '2024-03-01', [markup]: '=1+1', id: 9007199254740993n },
    { time: '2024-03-02', [markup]: markup, id: -9223372036854775807n },
  ];
  const { page, click, see } = await openConsole({ path: '/#datasources', tables: { '<b>"it\'s" #1?': rows } });
  const download = async (format) => {
    const [file] = await Promise.all([page.waitForEvent('download'), click(format)]);
    return text(await file.createReadStream());
  };
  await page.getByRole('link', { name: /<b>/ }).click();
  await see('-9223372036854775807 to 9007199254740993');
  await click('First rows');
  await eventually(() => cellsIn(page)).toEqual([
    ['2024-03-01T00:00:00.000Z', '=1+1', '9007199254740993'],
    ['2024-03-02T00:00:00.000Z', markup, '-9223372036854775807'],
  ]);
  const isCutShort = (cells) => cells.map((cell) => cell.scrollWidth > cell.clientWidth);
  expect(await page.locator('td.number').evaluateAll(isCutShort)).toEqual([false, false]);
  const quoted = `"${markup.replaceAll('"', '""')}"`;
  expect((await download('CSV')).split('\n')).toEqual([
    `__time,${quoted},id`,
    "2024-03-01T00:00:00.000Z,'=1+1,9007199254740993",
    `2024-03-02T00:00:00.000Z,${quoted},-9223372036854775807`,
    '',
  ]);
  expect(await download('JSON')).toContain('"=1+1","id":9007199254740993}');
  await click('Chart', 'tab');
  await page.locator('.u-series', { hasText: markup }).getByText('-9,223,372,036,854,775,807').waitFor();
  expect(await page.locator('main img, main b').count()).toBe(0);
});

test('holds 100,000 rows, walks them by keyboard, and says when it has cut a result', async () => {
  const numbers = Array.from({ length: 1000 }, (_, n) => ({ n }));
  const { page, run, click, see } = await openConsole({ tables: { numbers } });
  const product = (count) => `SELECT a.n * 1000 + b.n AS k FROM numbers a, numbers b WHERE a.n < ${count}`;
  await run(`${product(100)} GROUP BY 1 ORDER BY 1`);
  await see('100,000 rows in');
  await page.getByRole('region', { name: 'Rows' }).press('End');
  await eventually(async () => (await cellsIn(page)).at(-1)).toEqual(['99999']);
  expect((await cellsIn(page)).length).toBeLessThan(100);
  const bottomOf = (selector) => page.locator(selector).evaluate((box) => box.getBoundingClientRect().bottom);
  await eventually(async () => (await bottomOf('.chosen')) <= (await bottomOf('.grid-scroller'))).toBe(true);
  await page.keyboard.press('ArrowUp');
  await eventually(() => page.locator('output').textContent()).toBe('99998');
  await click('k');
  await click('k');
  await eventually(async () => (await cellsIn(page)).at(-1)).toEqual(['0']);

  await run(product(300));
  await see('First 250,000 rows in');
});

test('cancels a query, and has a datasource only once queries can see it', async () => {
  const { druid, page, run, see } = await openConsole();
  await druid.faults.add({ type: 'latency', millis: 60_000, kind: 'native' });
  const delay = await druid.faults.add({ type: 'dataDelay' });
  await druid.load('web-edits', tables['web-edits']);
  await run(JSON.stringify(TOP_N));
  await eventually(async () => (await druid.faults.list())[0].hits).toBe(1);
  await page.keyboard.press('Escape');
  await see('The query was cancelled');
  await eventually(() => druid.journal.list({ kind: 'native' })).toMatchObject([{ status: 499 }]);

  await page.reload();
  await see('There is no data yet');
  await delay.remove();
  await see('Top values of page');
});

test('runs SQL ingestion, and fits every view in half a laptop, in the dark, by keyboard', async () => {
  const { page, run, see } = await openConsole({ tables, colorScheme: 'dark', viewport: { width: 640, height: 720 } });
  await run('-- A copy\nINSERT INTO copied SELECT * FROM "web-edits" PARTITIONED BY DAY');
  await see('3 rows read · 2 segments written');
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const overflow = () =>
    Math.max(...[...document.querySelectorAll('html, nav, main')].map((box) => box.scrollWidth - box.clientWidth));
  await page.getByRole('link', { name: 'Query' }).focus();
  const views = { Datasources: '3 rows ·', Tasks: 'query_controller', 'Load data': 'choose one', Requests: 'INSERT' };
  for (const [title, content] of Object.entries(views)) {
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await eventually(() => page.title()).toBe(`${title} · mini-druid`);
    await see(content);
    expect(await page.evaluate(overflow)).toBe(0);
  }
  expect(await background()).not.toBe('rgb(255, 255, 255)');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await eventually(background).toBe('rgb(255, 255, 255)');
});
