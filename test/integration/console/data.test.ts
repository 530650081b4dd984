/** The views that load and manage data. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { cellsIn, eventually, openConsole } from './browser.js';

const VISITS = `day,city,zip,visitors
2024-03-01,Oslo,0150,10
2024-03-01,Lima,15001,30
2024-03-02,Oslo,0150,5
2024-03-03,Oslo,0151,7
`;

function taskOf(inputSource, tuning = {}) {
  const dataSchema = {
    dataSource: 'orders',
    timestampSpec: { column: 'time', format: 'iso' },
    dimensionsSpec: { dimensions: ['item'] },
    metricsSpec: [{ type: 'count', name: 'count' }],
    granularitySpec: { segmentGranularity: 'day', queryGranularity: 'day' },
  };
  const ioConfig = { type: 'index_parallel', inputSource, inputFormat: { type: 'csv', findColumnsFromHeader: true } };
  return {
    type: 'index_parallel',
    spec: { dataSchema, ioConfig, tuningConfig: { type: 'index_parallel', ...tuning } },
  };
}

test('goes from an empty server through a dropped CSV to a chart', async () => {
  const { druid, page, drop, click, see, clipboard } = await openConsole();
  await see('There is no data yet');
  await drop('visits.csv', VISITS);
  const firstRow = async () => (await cellsIn(page.getByRole('region', { name: 'Preview' })))[0];
  await eventually(firstRow).toEqual(['2024-03-01T00:00:00.000Z', 'Oslo', '0150', '10']);
  expect(await page.getByLabel('Time column').inputValue()).toBe('day');

  await page.getByLabel('Type of visitors').selectOption('double');
  await eventually(firstRow).toContain('10.0');
  await click('Copy the spec');
  const { dimensions } = JSON.parse(await clipboard()).spec.dataSchema.dimensionsSpec;
  expect(dimensions.map(({ type }) => type)).toEqual(['string', 'string', 'double']);
  await click('Load');
  await see('4 rows read');
  expect(await druid.sql('SELECT SUM(visitors) AS n FROM visits')).toEqual([{ n: 52 }]);

  await click('Rows over time');
  const chart = page.getByRole('img', { name: 'Line chart' });
  await chart.hover({ position: { x: 60, y: 100 } });
  await eventually(() => page.locator('.u-value').allTextContents()).toEqual(['2024-03-01T00:00:00Z', '2']);
  // Labels and grid lines are grey, and the line is green.
  const countGreenPixels = (canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && data[at + 1] - red > 80 && data[at + 3] > 200).length;
  };
  expect(await chart.locator('canvas').evaluate(countGreenPixels)).toBeGreaterThan(500);

  await click('Top values of city');
  const bars = page.getByRole('list', { name: 'Bar chart' }).getByRole('listitem');
  await eventually(() => bars.allTextContents()).toEqual(['Oslo3', 'Lima1']);
  const [oslo, lima] = await bars.locator('.bar').evaluateAll((all) => all.map(({ offsetWidth }) => offsetWidth));
  expect(oslo / lima).toBeCloseTo(3, 1);
});

test('asks about an ambiguous file, and before it changes a datasource', async () => {
  const { druid, page, click, see } = await openConsole({
    path: '/unified-console.html#data-loader',
    tables: { trips: [{ time: '2020-01-01', city: 'Ulm' }] },
    refusals: ['/mini-druid/v1/load/preview'],
  });
  const buffer = Buffer.from('date,city\n03/04/2024,Bonn\n');
  await page.locator('input[type=file]').setInputFiles({ name: 'trips.csv', mimeType: 'text/csv', buffer });
  await see('03/04/2024,Bonn');
  await click('dateOrder=dmy');
  await see('It exists, with 1 row.');
  expect(await page.getByRole('button', { name: 'Load', exact: true }).isDisabled()).toBe(true);
  await page.getByLabel('Datasource').pressSequentially('trips 2');
  await eventually(() => page.getByRole('button', { name: 'Load', exact: true }).isEnabled()).toBe(true);
  await page.getByLabel('Datasource').clear();
  await click('Replace them all', 'radio');
  await click('Replace');
  await see('Loaded into trips');
  expect(await druid.sql('SELECT * FROM trips')).toEqual([{ __time: '2024-04-03T00:00:00.000Z', city: 'Bonn' }]);
});

test('explains a failed task, runs its corrected spec, and drops the datasource', async () => {
  const { druid, url, page, editor, run, click, see, clipboard } = await openConsole({ path: '/console.html' });
  await see('No task has run yet');
  const data = 'time,item\n2024-03-01T01:00Z,tea\nsoon,jam\n2024-03-01T02:00Z,tea\n2024-03-02T01:00Z,jam';
  const body = JSON.stringify(taskOf({ type: 'inline', data }, { maxParseExceptions: 0 }));
  await fetch(`${url}/druid/indexer/v1/task`, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json' },
  });

  const account = () => page.getByRole('region', { name: 'Row account' }).getByRole('definition').allTextContents();
  await eventually(account).toEqual(['3', '0', '0', '0', '1']);
  expect(await page.getByRole('alert').textContent()).toContain('1 of 4 rows could not be read');
  expect(await cellsIn(page.getByRole('region', { name: 'Bad rows' }))).toEqual([
    ['inline data', '3', expect.stringContaining('"soon"')],
  ]);
  await see(/Accepted task.*FAILED/s);

  await click('Spec', 'tab');
  await click('Open in the editor');
  await editor.press('Control+a');
  await editor.press('Control+c');
  await run((await clipboard()).replace('"maxParseExceptions": 0', '"maxParseExceptions": 1'));
  await eventually(account).toEqual(['2', '1', '0', '0', '1']);

  await click('See the datasource');
  const facts = () => page.locator('.facts dd').allInnerTexts();
  await eventually(facts).toEqual(['2', expect.stringMatching(/B/), '2', '1.5 to 1\nby its count metric']);
  await eventually(() => cellsIn(page.getByRole('region', { name: 'Columns' }))).toEqual([
    ['TIMESTAMP', '2', '2024-03-01T00:00:00.000Z to 2024-03-02T00:00:00.000Z'],
    ['VARCHAR', '2', expect.stringMatching(/^(jamtea|teajam)$/)],
    ['BIGINT longSum', '2', '1 to 2'],
  ]);
  await page.getByRole('img', { name: 'A timeline of 2 intervals' }).hover({ position: { x: 5, y: 5 } });
  await see(/^2024-03-01 to 2024-03-02 · 1 row/);

  await page.goto(`${url}/#datasources/ordres`);
  await see('No datasource is called ordres');
  await page.goBack();
  await click('Drop');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await druid.sql('SELECT COUNT(*) AS n FROM orders')).toEqual([{ n: 2 }]);
  await click('Drop');
  await click('Drop it');
  await see('There is no data yet');
  await expect(druid.sql('SELECT * FROM orders')).rejects.toThrow(/not found/);
});

test('follows a running task, and cancels it', async () => {
  const stalled = createServer((_request, response) => response.write('time,item\n'));
  await once(stalled.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => stalled.close().closeAllConnections());
  const host = `127.0.0.1:${stalled.address().port}`;
  const { page, run, click, see } = await openConsole({ listen: { inputHosts: [host] } });
  await run(JSON.stringify(taskOf({ type: 'http', uris: [`http://${host}/orders.csv`] })));
  await page.getByRole('progressbar').waitFor();
  await click('Cancel the task');
  await see('Failed');
  expect(await page.getByRole('progressbar').count()).toBe(0);
});

test("lists an application's requests and none of its own, and opens one in the editor", async () => {
  const tables = { edits: [{ time: '2024-03-01', page: 'Oak', id: 9007199254740993n }] };
  const { url, page, editor, click, see } = await openConsole({ path: '/#datasources', tables });
  await see('9007199254740993 to 9007199254740993');
  await click('Requests', 'link');
  await see('through the library');
  expect(await page.getByRole('button', { name: /editor|curl/ }).count()).toBe(0);
  const post = (body) =>
    fetch(`${url}/druid/v2/sql`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  await post(
    '{"query": "SELECT page FROM edits WHERE id = ?", "parameters": [{"type": "BIGINT", "value": 9007199254740993}]}',
  );
  await post('{"query": "SELECT nothing"}');
  const listed = () => page.locator('.list .excerpt').allTextContents();
  await eventually(listed).toEqual(['SELECT nothing', 'SELECT page FROM edits WHERE id = ?', 'task edits']);
  expect(await page.getByRole('alert').textContent()).toContain("'nothing' not found");

  await page.getByLabel('Find a request').fill('from edits');
  await eventually(listed).toHaveLength(1);
  await click('Open in the editor');
  await editor.press('Control+Enter');
  await eventually(() => cellsIn(page)).toEqual([['Oak']]);
  await click('Requests', 'link');
  await click('Clear');
  await see('Waiting for requests');
});
