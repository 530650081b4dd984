/** Other programs, which run without blocking, since the server that they ask is in this process. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

export const ROOT = join(import.meta.dirname, '../..');

/** The variables of `npm run` and of Vitest would steer the npm and the test runners that are started here. */
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_(registry|cache))|VITEST)/.test(name),
);

/** Resolves to all that the command printed, and fails with that unless it exits with 0. */
export async function run([program, ...args], cwd, variables = {}) {
  const env = { ...Object.fromEntries(inherited), NO_COLOR: '1', FORCE_COLOR: undefined, ...variables };
  try {
    const { stdout, stderr } = await promisify(execFile)(program, args, { cwd, env, timeout: 500_000 });
    return stdout + stderr;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A PATH that starts with the Python of setup.sh. */
export function pathWithPython() {
  const folder = join(import.meta.dirname, '.tools/python/bin');
  if (!existsSync(folder)) throw new Error(`There is no ${folder}; run test/integration/setup.sh`);
  return folder + delimiter + process.env.PATH;
}
