import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { inlineSpec, SCAN, TOP_PAGES, temporaryFolder } from '../database/support.js';
import { buildBeforeAll, MANIFEST, ROOT } from '../package/support.js';
import { clientOf, serve } from '../server/support.js';
import { edit, KIT, kafkaSpec, SQL } from './support.js';

const built = buildBeforeAll();
const CLI = join(built, MANIFEST.bin['mini-druid']);
beforeAll(() => symlinkSync(join(ROOT, 'node_modules'), join(built, 'node_modules'), 'junction'));

const GUIDE = readFileSync(join(ROOT, 'docs/testing.md'), 'utf8');
const blocks = (language) =>
  [...GUIDE.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);

/** A process that does not end by itself is killed, and so has no exit code. */
function node(args, cwd) {
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr });
    execFile(process.execPath, args, { cwd, timeout: 50_000 }, done);
  });
}

function folderWith(files) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries({ 'spec.json': inlineSpec(), ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

test("the guide's examples pass under node:test", { timeout: 60_000 }, async () => {
  writeFileSync(join(built, 'guide.test.mjs'), blocks('js').join('\n'));
  const { code, stdout } = await node(['--test', '--test-reporter=tap', 'guide.test.mjs'], built);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining(`# pass ${blocks('js').length}\n`) });
});

test("the guide's requests succeed", async () => {
  const { send } = await serve();
  for (const line of blocks('http')[0].trim().split('\n')) {
    const [, method, path, body] = /^(\S+) (\S+)(?: (.*))?$/.exec(line);
    expect([200, 204], line).toContain((await send(method, path, body)).status);
  }
});

test('fifty busy instances open and close, and nothing keeps the process alive', { timeout: 60_000 }, async () => {
  const script = `
    import { MiniDruid } from 'mini-druid';
    const use = async (index) => {
      const druid = await MiniDruid.open({ dataDir: index % 10 ? undefined : process.argv[2] + '/' + index });
      await druid.load('edits', [{ time: '2024-03-01', n: index }]);
      const { url } = await druid.listen({ port: 0, testKit: true });
      if (index % 10 === 0) await fetch(url + '${KIT}/forks', { method: 'POST' }).then(() => druid.fork());
      const answer = await fetch(url + '${SQL}', { method: 'POST', body: 'SELECT n FROM edits' });
      const [{ n }] = await answer.json();
      await druid.faults.add({ type: 'dataDelay', millis: 600000 });
      await druid.load('late', [{ time: '2024-03-01' }]);
      await druid.faults.add({ type: 'latency', millis: 600000 });
      const held = Promise.allSettled([fetch(url + '/druid/v2/datasources'), druid.sql('SELECT 1')]);
      while ((await druid.faults.list())[1].hits < 2) await new Promise((next) => setTimeout(next, 5));
      return { druid, n, held };
    };
    const all = await Promise.all(Array.from({ length: 50 }, (_, index) => use(index)));
    await Promise.all(all.flatMap(({ druid, held }) => [druid.close(), held]));
    console.log(all.map(({ n }) => n).join());
  `;
  writeFileSync(join(built, 'fifty.mjs'), script);
  const stdout = `${[...Array(50).keys()]}\n`;
  expect(await node(['fifty.mjs', temporaryFolder()], built)).toEqual({ code: 0, stdout, stderr: '' });
});

test('serve starts a supervisor with --load, and switches the kit on with --test-kit', async () => {
  const flags = ['--port', '0', '--load', 'kafka.json', '--test-kit'];
  const child = spawn(process.execPath, [CLI, 'serve', ...flags], { cwd: folderWith({ 'kafka.json': kafkaSpec() }) });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [[ready], [note]] = await Promise.all(
    [child.stdout, child.stderr].map((input) => once(createInterface({ input }), 'line')),
  );
  expect(note).toContain('No Kafka broker is contacted');
  const { post } = clientOf(/http\S+/.exec(ready)[0]);
  await post(`${KIT}/topics/wiki`, [edit('Oak')]);
  expect((await post(SQL, { query: 'SELECT page FROM edits' })).json).toEqual([{ page: 'Oak' }]);
  expect((await post(`${KIT}/reset`)).status).toBe(204);
});

describe('replay', () => {
  const line = (...fields) =>
    ['2024-03-05T10:00:00.000Z', '127.0.0.1', ...fields.map((field) => field && JSON.stringify(field))].join('\t');
  const OK = { 'query/time': 3, success: true };
  const MISSPELLED = { ...SCAN, filtr: { type: 'true' } };
  const replay = (files, ...args) => node([CLI, 'replay', ...args], folderWith(files));
  const reportOf = async (files, path) => {
    const { code, stdout } = await replay(files, path, '--load', 'spec.json', '--format', 'json');
    return { code, ...JSON.parse(stdout) };
  };

  test("prints the guide's report, and fails for it only when strict", async () => {
    const [command, ...lines] = blocks('console')[0].split('\n');
    const files = { 'requests.log': [line(OK, TOP_PAGES), line(OK, MISSPELLED)].join('\n') };
    const args = command.split(' ').slice(3);
    expect(await replay(files, ...args)).toMatchObject({ code: 0, stdout: lines.join('\n') });
    expect(await replay(files, ...args, '--strict')).toMatchObject({ code: 1, stdout: lines.join('\n') });
  });

  test("reads Druid's loggers, and gives each query a verdict", async () => {
    const asLogged = {
      ...TOP_PAGES,
      dataSource: { type: 'table', name: 'edits' },
      dimension: { type: 'LegacyDimensionSpec', dimension: 'page', outputName: 'page', outputType: 'STRING' },
      metric: { type: 'LegacyTopNMetricSpec', metric: 'added' },
      intervals: { type: 'LegacySegmentSpec', intervals: TOP_PAGES.intervals },
      filter: null,
    };
    const context = { sqlQueryId: 'one' };
    const log = [
      line(asLogged, OK),
      `2024-03-05T10:00:00,000 INFO [qtp-1[scan_[edits]_x]] LoggingRequestLogger - ${line(OK, { ...SCAN, context })}`,
      line('', OK, { query: "SELECT '}', page\nFROM edits", context }),
      '2024-03-05T10:00:00,000 INFO [main] Started Server{STARTING',
      JSON.stringify({
        feed: 'requests',
        query: null,
        sql: 'SELECT nope FROM edits',
        sqlQueryContext: {},
        queryStats: OK,
      }),
      JSON.stringify({ feed: 'requests', query: { ...SCAN, dataSource: 'other' }, sql: null, queryStats: OK }),
      line('', OK, { query: 'SELECT * FROM other' }),
      line('', { success: false }, { query: 'SELEC' }),
      line('', OK, { query: 'SELECT * FROM edits WHERE page = ?' }),
      line(OK, { ...SCAN, intervals: { type: 'segments', segments: [] } }),
      line(OK, SCAN).slice(0, -9),
    ];
    const { code, counts, findings } = await reportOf({ 'a.log.gz': gzipSync(log.join('\r\n')) }, 'a.log.gz');
    expect(counts).toEqual({ supported: 2, notPortable: 0, unsupported: 1, failed: 2, withoutData: 2, skipped: 3 });
    expect(findings.map(({ verdict, count, first }) => `${count} ${verdict} ${first}`)).toEqual([
      '2 withoutData a.log.gz:6',
      '1 skipped a.log.gz:2',
      '1 failed a.log.gz:5',
      '1 skipped a.log.gz:8',
      '1 skipped a.log.gz:9',
      '1 unsupported a.log.gz:10',
      '1 failed a.log.gz:11',
    ]);
    expect(code).toBe(1);
  });

  test('reads a folder of queries and the journal, and stores nothing', async () => {
    const { druid, get, post } = await serve();
    await druid.query(SCAN);
    await post(SQL, 'SELECT 1', { 'content-type': 'text/plain' });
    await get('/status');
    const cwd = folderWith({
      'q/top.json': `\ufeff${JSON.stringify(TOP_PAGES, null, 2)}`,
      'q/list.json': [
        SCAN,
        { query: 'SELECT * FROM edits WHERE page = ?', parameters: [{ type: 'VARCHAR', value: 'a' }] },
      ],
      'q/journal.json': (await get(`${KIT}/journal`)).text,
      'q/more/a.sql':
        "SET timeout = 0; SELECT ';' FROM edits;\r\nINSERT INTO b SELECT * FROM edits PARTITIONED BY ALL; -- End",
      'q/more/b.sql': 'SELECT 1; SELECT `a`; SELECT 2',
      'q/wide.json': Buffer.from(`\ufeff${JSON.stringify(SCAN)}`, 'utf16le'),
      'q/noted.json': `// Top pages\n${JSON.stringify(TOP_PAGES, null, 2)}`,
      'q/spec.json': inlineSpec(),
      'q/notes.txt': 'SELECT nothing',
      'other.json': inlineSpec(undefined, 'other'),
    });
    await node([CLI, 'ingest', 'spec.json'], cwd);
    const stored = readdirSync(join(cwd, 'mini-druid-data'));
    const { stdout, stderr } = await node([CLI, 'replay', 'q', '--load', 'other.json'], cwd);
    expect(stdout).toContain('save it as UTF-8');
    expect(stdout).toContain('not backticks');
    expect(stdout).toContain('10 queries: 6 supported, 3 failed, 1 skipped');
    expect(stderr).toContain(`There is no query in ${join('q', 'spec.json')}`);
    expect(readdirSync(join(cwd, 'mini-druid-data'))).toEqual(stored);
  });

  test('does not pass when there is nothing to replay', async () => {
    expect(await replay({}, 'spec.json')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('There is no query'),
    });
    expect(await replay({}, 'absent')).toMatchObject({ code: 1, stderr: expect.stringContaining('no file or folder') });
  });
});
