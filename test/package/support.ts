import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MANIFEST = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** Builds the package into a folder of its own before the file's tests, so that they never see a stale `dist`. */
export function buildBeforeAll() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mini-druid-build-')));
  beforeAll(() => {
    for (const path of ['LICENSE', 'data']) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
    // Before npm 11, `npm pack` runs the `prepare` script even when told not to.
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...MANIFEST, scripts: {} }));
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', '--out', join(folder, 'dist')], {
      cwd: ROOT,
    });
  }, 120_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
