/**
 * The worker's code, as one script. A worker that starts from text needs no file path, so it loads wherever a test
 * runner or a bundler has moved us. The build replaces this module with one that holds the finished text.
 */
import { join } from 'node:path';
import { build } from 'esbuild';

export async function workerSource(): Promise<string> {
  const entry = join(import.meta.dirname, '../worker.ts');
  // A worker shares modules with the pool, but never starts a worker of its own, or runs jq.
  const external = ['../worker-source.js', 'jq-web'];
  const bundle = await build({
    external,
    entryPoints: [entry],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'cjs',
  });
  return bundle.outputFiles[0].text;
}
