import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, inject, vi } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MANIFEST = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** Puts a fresh build of the package in a folder of its own before the file's tests, so they never see a stale `dist`. */
export function buildBeforeAll() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mini-druid-build-')));
  beforeAll(async () => {
    for (const path of ['LICENSE', 'data']) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...MANIFEST, scripts: {} }));
    cpSync(await sharedBuild(), join(folder, 'dist'), { recursive: true });
  }, 120_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function sharedBuild() {
  const [claim, draft, finished] = ['claim', 'draft', 'dist'].map((name) => join(inject('sharedBuild'), name));
  // It gives a path only to the caller that made the folder.
  if (mkdirSync(claim, { recursive: true })) {
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', '--out', draft], { cwd: ROOT });
    renameSync(draft, finished);
  }
  await vi.waitUntil(() => existsSync(finished), { timeout: 100_000 });
  return finished;
}
