import { execSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { ALL_TIME, jsonLines, manyEdits, TOP_PAGES, taskSpec } from '../database/support.js';
import { buildBeforeAll, MANIFEST, ROOT } from './support.js';

const built = buildBeforeAll();
const project = join(built, 'project');
const ROW_COUNT = 600_000;
/** The library for regular expressions is loaded late, in a way that a bundle can break. */
const NOT_ONES = { type: 'regex', dimension: 'page', pattern: '^[^1]+$' };

const shell = (command, cwd) => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });
const node = (file) => spawnSync(process.execPath, [file], { cwd: project, encoding: 'utf8', timeout: 25_000 });

beforeAll(() => {
  const [{ filename }] = JSON.parse(shell('npm pack --json --ignore-scripts', built));
  // Links to the copies that are already here keep the install off the network.
  const linked = [...Object.keys(MANIFEST.dependencies), '@types/node'].map((name) => [
    name,
    `file:${join(ROOT, 'node_modules', name)}`,
  ]);
  const dependencies = { ...Object.fromEntries(linked), 'mini-druid': `file:../${filename}` };
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, dependencies }));
  shell('npm install --offline --ignore-scripts --no-audit --no-fund', project);
  writeFileSync(join(project, 'edits.json'), jsonLines(manyEdits(ROW_COUNT)));
}, 120_000);

/** Never closes the instance: the process must end all the same. */
const PROGRAM = `
let workerCount = 0;
process.on('worker', () => workerCount++);
MiniDruid.open({ threads: 2 }).then(async (druid) => {
  await druid.ingest(${JSON.stringify(taskSpec({ type: 'local', files: ['edits.json'] }))});
  const query = ${JSON.stringify({ ...TOP_PAGES, threshold: 1, filter: NOT_ONES })};
  await druid.query(query);
  const [{ result }] = await druid.query(query);
  const server = await druid.listen({ port: 0 });
  const dataSources = await (await fetch(server.url + '/druid/v2/datasources')).json();
  const consoleScript = await (await fetch(server.url + '/console/main.js')).text();
  const hasConsole = consoleScript.includes('Copy as curl');
  await server.close();
  console.log(JSON.stringify({ result, dataSources, hasConsole, workerCount }));
});`;

test.each([
  ['main.mjs', "import { MiniDruid } from 'mini-druid';"],
  ['main.cjs', "const { MiniDruid } = require('mini-druid');"],
])('runs a threaded query from %s', (file, header) => {
  writeFileSync(join(project, file), header + PROGRAM);
  // Rows 9, 19, 29 and so on.
  const added = ((9 + (ROW_COUNT - 1)) * (ROW_COUNT / 10)) / 2;
  const expected = { result: [{ page: '99999999', added }], dataSources: ['edits'], hasConsole: true, workerCount: 1 };
  const { status, stdout, stderr } = node(file);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(JSON.parse(stdout)).toEqual(expected);
});

test('exports the same from its bytecode, and makes that again for another Node', () => {
  const folder = join(project, 'node_modules/mini-druid/dist/cjs');
  const bytecode = () => readdirSync(folder).filter((name) => /^index.*bytecode/.test(name));
  const kept = bytecode();
  expect(kept).toHaveLength(1);
  rmSync(join(folder, kept[0]));
  writeFileSync(join(project, 'names.mjs'), "console.log(Object.keys(await import('mini-druid')).join())");
  const names = `${Object.keys(library).sort().join()}\n`;
  expect(node('names.mjs').stdout).toBe(names);
  expect(bytecode()).toEqual(kept);
  const file = join(folder, kept[0]);
  // V8 checks only the header.
  for (const damaged of [readFileSync(file).fill(0xff, 64), Buffer.from('damaged'), Buffer.alloc(0)]) {
    writeFileSync(file, damaged);
    expect(node('names.mjs').stdout).toBe(names);
    expect(readFileSync(file).equals(damaged)).toBe(false);
  }
  rmSync(file);
  mkdirSync(file);
  expect(node('names.mjs').stdout).toBe(names);
  expect(bytecode()).toEqual(kept);
  rmSync(file, { recursive: true });
});

test('types a result by its query, in both module formats', () => {
  const source = `
    import { MiniDruid } from 'mini-druid';
    export async function firstTimestamp(): Promise<string> {
      await using druid = await MiniDruid.open();
      await druid.ingest(${JSON.stringify(taskSpec({ type: 'inline', data: '' }))});
      // @ts-expect-error A topN needs more than this.
      await druid.query({ queryType: 'topN' });
      const [{ timestamp, result }] = await druid.query(${JSON.stringify(TOP_PAGES)});
      for await (const batch of druid.stream({ queryType: 'scan', dataSource: 'edits', intervals: ${JSON.stringify(ALL_TIME)} })) {
        // @ts-expect-error A scan has events, and no result.
        console.log(batch.events, batch.result);
      }
      return timestamp + result.length;
    }`;
  const files = ['typed.mts', 'typed.cts'];
  for (const file of files) writeFileSync(join(project, file), source);
  const compilerOptions = { strict: true, noEmit: true, module: 'node16', target: 'es2022', types: ['node'] };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  expect(node(join(ROOT, 'node_modules/typescript/bin/tsc'))).toMatchObject({ status: 0, stdout: '' });
});

test('installs the command', () => {
  expect(shell('npm exec --offline --no -- mini-druid --version', project).trim()).toBe(MANIFEST.version);
});
