import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { SqlClient } from '../../src/cli/sql-client.js';
import { OUTPUT_FORMATS } from '../../src/cli/sql-output.js';
import { runShell } from '../../src/cli/sql-shell.js';
import { Database } from '../../src/database/database.js';
import { EDITS, open, temporaryFolder } from '../database/support.js';
import { buildBeforeAll, MANIFEST, ROOT } from '../package/support.js';
import { serve } from '../server/support.js';

const built = buildBeforeAll();
beforeAll(() => symlinkSync(join(ROOT, 'node_modules'), join(built, 'node_modules'), 'junction'));

function sql(args: string[], input = '') {
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
    execFile(process.execPath, [join(built, MANIFEST.bin['mini-druid']), 'sql', ...args], done).stdin.end(input);
  });
}

test('prints an aligned table from a folder, in which text cannot drive the terminal', async () => {
  const dataDir = temporaryFolder();
  await (await open({ dataDir }, [...EDITS, { ...EDITS[0], page: '樫\x1b' }])).close();
  expect(await sql(['SELECT page, COUNT(*) AS edits FROM edits GROUP BY 1', '--data', dataDir])).toEqual({
    code: 0,
    stdout: 'page      edits\n--------  -----\nElm           1\nOak           2\n樫\\u001b      1\n',
    stderr: '',
  });
});

test('prints CSV that holds no formula, JSON and errors from a server', async () => {
  const { url } = await serve();
  const query = `SELECT '=1+1' AS "@a", -1 AS b, '' AS c, CAST(NULL AS VARCHAR) AS d, ARRAY[1, 2] AS e`;
  expect((await sql([query, '--url', url, '--format', 'csv'])).stdout).toBe(`'@a,b,c,d,e\n'=1+1,-1,"",,"[1,2]"\n`);
  expect((await sql(['--url', url, '--format', 'json'], `\ufeff${query};\r\n`)).stdout).toBe(
    '[\n  {"@a":"=1+1","b":-1,"c":"","d":null,"e":[1,2]}\n]\n',
  );
  const stderr = expect.stringContaining('(line [1], column [8])');
  expect(await sql(['SELECT nothing', '--url', url])).toEqual({ code: 1, stdout: '', stderr });
});

test('INSERT creates the data folder, or waits for the task on a server', async () => {
  const { url } = await serve();
  for (const target of [
    ['--data', join(temporaryFolder(), 'new')],
    ['--url', url],
  ]) {
    const { stdout } = await sql(['INSERT INTO t SELECT 7 AS n PARTITIONED BY ALL', ...target, '--format', 'json']);
    expect(JSON.parse(stdout)).toMatchObject([{ dataSource: 't', rows: 1 }]);
    expect((await sql(['SELECT n FROM t', ...target, '--format', 'csv'])).stdout).toBe('n\n7\n');
  }
});

test('the shell completes, joins lines, goes on after an error and keeps its history', async () => {
  const dataDir = temporaryFolder();
  await (await open({ dataDir }, EDITS)).close();
  const database = await Database.open({ dataDir });
  const historyFile = join(temporaryFolder(), 'history');
  vi.stubEnv('MINI_DRUID_HISTORY', historyFile);
  let shown = '';
  for (const stream of [process.stdout, process.stderr]) {
    vi.spyOn(stream, 'write').mockImplementation((text, done) => {
      shown += text;
      done?.();
      return true;
    });
  }
  onTestFinished(async () => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    await database.close();
  });

  const [keys, screen] = [new PassThrough(), new PassThrough()];
  screen.on('data', (chunk) => (shown += chunk));
  const shell = runShell(new SqlClient(database), OUTPUT_FORMATS.get('csv'), keys, screen);
  const type = async (text, awaited) => {
    keys.write(text);
    await expect.poll(() => shown, { interval: 10, timeout: 10_000 }).toMatch(awaited);
  };
  await type('SELECT nothing;\r', /column \[8\]/);
  await type("SET timeout = 0; SELECT ';\r' AS a, COUNT(*) AS n FROM edi", /FROM edi/);
  await type('\t', /ts$/);
  await type(';\r', /a,n\n";\n",3\n1 row in [\d.]+ ms/);
  keys.write('exit\r');
  await shell;
  expect(readFileSync(historyFile, 'utf8')).toMatch(/^SELECT nothing;\n/);
});
