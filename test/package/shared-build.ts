/** Names the folder in which the test files of one run share a build. The first that needs it makes it. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'mini-druid-shared-'));
  project.provide('sharedBuild', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
