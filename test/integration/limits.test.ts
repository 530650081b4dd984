/** A server with little memory is asked for too much of everything. It must refuse each, and go on. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { inlineSpec, manyEdits, SCAN } from '../database/support.js';
import { clientOf } from '../server/support.js';

const MEBIBYTE = 2 ** 20;
const CLI = join(import.meta.dirname, '../../src/cli/main.ts');
const serve = ['serve', '--memory', '--port=0', '--memory-limit=256MB', '--threads=2'];
const server = spawn(process.execPath, ['--max-old-space-size=512', '--import=tsx', CLI, ...serve], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
afterAll(() => void server.kill());
const [ready] = await once(createInterface(server.stdout), 'line');
const { post, get, runTask } = clientOf(ready.split(' ').at(-1));

test('loads what the rest ask about', async () => {
  expect(await runTask(inlineSpec(manyEdits(20_000)))).toMatchObject({ status: 'SUCCESS' });
});

const NATIVE = { ...SCAN, columns: undefined, granularity: 'all' };
const native = (query) => post('/druid/v2', { ...NATIVE, ...query });
const sql = (query, context = {}) => post('/druid/v2/sql', { query, context });
const expression = (text) => native({ filter: { type: 'expression', expression: text } });
const upload = (name, bytes) => post(`/mini-druid/v1/load?file=${name}&noTime=true`, bytes);
const nested = (depth, wrap, core) => Array(depth).fill(0).reduce(wrap, core);
/** Gzip files can be joined, so this takes no time to make. */
const bomb = (start, filler, mebibytes) =>
  Buffer.concat([gzipSync(start), ...Array(mebibytes).fill(gzipSync(Buffer.alloc(MEBIBYTE, filler)))]);
const gzipped = (bytes) => post('/druid/v2', bytes, { 'content-encoding': 'gzip' });
const THOUSANDS = (count) => `(SELECT added FROM edits WHERE added < ${count}000)`;

test.each([
  ['a huge body', () => post('/druid/v2', '', { 'content-length': `${65 * MEBIBYTE}` }), 'maxBodyBytes'],
  ['a body that is a compression bomb', () => gzipped(bomb('', ' ', 100)), 'maxBodyBytes'],
  ['a body of empty objects', () => gzipped(bomb('[', '{} ,', 60)), 'maxBodyValues'],
  ['a body of empty lines', () => gzipped(bomb('', '\n', 20)), `line ${20 * MEBIBYTE + 1}`],
  ['a file that is a compression bomb', () => upload('a.json.gz', bomb('{"a":"', 'a', 4000)), 'maxLineBytes'],
  ['a cell that never ends', () => upload('a.csv.gz', bomb('a,b\n1,2\n3,"', 'a', 4000)), 'maxLineBytes'],
  [
    'a row of empty objects',
    () => upload('a.json.gz', Buffer.concat([bomb('{"a":[', '{} ,', 40), gzipSync('1]}')])),
    '2000000 values',
  ],
  [
    'the same row without spaces',
    () => upload('a.json.gz', Buffer.concat([bomb('{"a":[', '[0],', 40), gzipSync('1]}')])),
    '2000000 values',
  ],
  [
    'text that is JSON of empty objects',
    () => expression(`parse_json('[' + repeat('{},', 15000000) + '1]')`),
    '2000000 values',
  ],
  ['deep JSON', () => post('/druid/v2', '['.repeat(MEBIBYTE)), 'nested more than 500'],
  [
    'a deep filter',
    () => native({ filter: nested(400, (field) => ({ type: 'not', field }), { type: 'true' }) }),
    '200',
  ],
  ['a deep expression', () => expression('('.repeat(100_000)), 'nested'],
  ['a deep statement', () => sql(`SELECT ${'('.repeat(100_000)}`), 'nested'],
  ['a long chain of operators', () => sql(`SELECT added${' + added'.repeat(50_000)} FROM edits`), 'nested'],
  ['a long statement', () => sql(`SELECT 1${',1'.repeat(10 * MEBIBYTE)}`), '1000000 tokens'],
  ['a long expression', () => expression(`1${'+1'.repeat(10 * MEBIBYTE)}`), '1000000 tokens'],
  ['a huge string', () => expression('strlen(repeat(page, 2000000000))'), 'characters'],
  [
    'many large strings',
    () => sql('SELECT REPEAT(CAST(added AS VARCHAR), 100000), COUNT(*) FROM edits GROUP BY 1'),
    /memory/i,
  ],
  [
    'millisecond buckets over centuries',
    async () => {
      const task = inlineSpec([{ time: '1700-01-01' }, { time: '2300-01-01' }], 'centuries');
      task.spec.dataSchema.granularitySpec.segmentGranularity = 'all';
      await runTask(task);
      return native({
        queryType: 'timeseries',
        dataSource: 'centuries',
        granularity: { type: 'duration', duration: 1 },
      });
    },
    'maxBuckets',
  ],
  [
    'a groupBy that explodes',
    async () => {
      const list = [...Array(20_000).keys()].map(String);
      await runTask(inlineSpec([{ time: 0, page: list }], 'lists'));
      const dimensions = [...'abcd'].map((outputName) => ({ type: 'default', dimension: 'page', outputName }));
      return native({ queryType: 'groupBy', dataSource: 'lists', dimensions });
    },
    /maxIntermediateRows|memoryLimit/,
  ],
  ['a join that explodes', () => sql('SELECT SUM(a.added * b.added) FROM edits a, edits b'), 'maxIntermediateRows'],
  [
    'a join that outgrows the memory',
    () => sql(`SELECT a.added, b.added FROM ${THOUSANDS(5)} a, ${THOUSANDS(5)} b ORDER BY 2, 1`),
    'memoryLimit',
  ],
  [
    'a slow regular expression',
    () => expression(`regexp_like(repeat('a', 60) + page, '^(a+)+\\\\1b')`),
    /regular expression|pattern/,
  ],
  [
    'a slow query',
    () =>
      sql(`SELECT SUM(STRLEN(REVERSE(CAST(a.added * b.added AS VARCHAR)))) FROM ${THOUSANDS(4)} a, ${THOUSANDS(4)} b`, {
        timeout: 100,
      }),
    'timed out after 100 ms',
  ],
])('refuses %s', async (_name, send, message) => {
  const { status, json } = await send();
  expect(json.errorMessage).toMatch(message);
  expect([400, 504]).toContain(status);
  expect((await get('/status/health')).json).toBe(true);
});

test('and still answers', async () => {
  expect((await sql('SELECT COUNT(*) AS n FROM edits')).json).toEqual([{ n: 20_000 }]);
});
