import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pathWithPython, ROOT, run } from '../programs.js';
import { copyRepository, createProject, SOURCES } from './install.js';

const COMPLETE = 'The tour is complete\n';
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mini-druid-package-')));
const repository = join(folder, 'repository');

/** An install from git fetches the development tools and builds, which takes minutes on a busy machine. */
const INSTALL_MILLIS = 600_000;
const installs = new Map();

/** Installs before the suite's tests, unless an earlier suite has. */
function projectFrom(source) {
  const project = join(folder, source);
  const install = async () => createProject(project, await SOURCES[source](repository));
  beforeAll(() => installs.getOrInsertComputed(source, install), INSTALL_MILLIS);
  return project;
}

beforeAll(() => copyRepository(repository));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

describe.each(Object.keys(SOURCES))('installed from a %s', (source) => {
  const project = projectFrom(source);

  // The output has standard error too, so a warning about an experimental part of Node fails this.
  test.each(['import.mjs', 'require.cjs'])('%s', async (file) => {
    expect(await run(['node', file], project)).toBe(COMPLETE);
  });

  test('npx mini-druid', async () => {
    const npx = (...args) => run(['npx', '--no', 'mini-druid', ...args], project);
    await npx('ingest', join(ROOT, 'data/sales.csv'));
    const sql = "SELECT price FROM sales WHERE __time = TIMESTAMP '2025-01-01 00:02:30.427'";
    expect(await npx('sql', sql, '--format', 'csv')).toMatch(/^price\s+26\.64\s/);
  });

  test('a wrong query does not compile', async () => {
    cpSync(join(project, 'types.mts'), join(project, 'types.cts'));
    const options = ['--strict', '--noEmit', '--module', 'nodenext', '--types', 'node'];
    expect(await run([join(ROOT, 'node_modules/.bin/tsc'), ...options, 'types.mts', 'types.cts'], project)).toBe('');
  });
});

describe("inside a user's bundle", () => {
  const project = projectFrom('tarball');

  test('made by esbuild', async () => {
    // jq-web looks for its WebAssembly beside its own file.
    const options = ['--bundle', '--platform=node', '--external:jq-web', '--outfile=bundled/main.cjs'];
    await run([join(ROOT, 'node_modules/.bin/esbuild'), 'require.cjs', ...options], project);
    expect(await run(['node', 'bundled/main.cjs'], project)).toBe(COMPLETE);
  });
});

describe('inside a test runner', () => {
  const project = projectFrom('tarball');
  beforeAll(() => {
    symlinkSync(join(ROOT, 'node_modules/vitest'), join(project, 'node_modules/vitest'));
    cpSync(join(repository, 'examples'), join(project, 'examples'), { recursive: true });
  });

  test.each([
    ['node:test', ['node', '--test', 'node-test.mjs']],
    ['Jest', [join(import.meta.dirname, '../node_modules/.bin/jest'), '--testRegex', 'jest.spec.cjs']],
    ['Vitest', [join(ROOT, 'node_modules/.bin/vitest'), 'run', 'vitest.spec']],
    ["Vitest's threads", [join(ROOT, 'node_modules/.bin/vitest'), 'run', '--pool', 'threads', 'vitest.spec']],
  ])('%s', async (_name, command) => {
    const output = await run(command, project);
    expect(output).toMatch(COMPLETE);
    expect(output).not.toMatch(/worker thread stopped|did not exit/);
  });

  test.each([
    ['vitest', [join(ROOT, 'node_modules/.bin/vitest'), 'run'], /Tests +3 passed/],
    ['pytest', ['pytest'], / 2 passed/],
    ['junit', ['mvn', '--batch-mode', '--no-transfer-progress', 'test'], /Tests run: 2, Failures: 0, Errors: 0/],
  ])('examples/%s', async (name, command, summary) => {
    const PATH = join(project, 'node_modules/.bin') + delimiter + pathWithPython();
    expect(await run(command, join(project, 'examples', name), { PATH })).toMatch(summary);
  });
});
