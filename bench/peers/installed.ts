/** The peers that are too large for the project's own `npm ci`. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGES = { chdb: 'chdb', polars: 'nodejs-polars' };

export function installedVersion(peer: keyof typeof PACKAGES): string | undefined {
  const manifest = join(import.meta.dirname, 'node_modules', PACKAGES[peer], 'package.json');
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : undefined;
}
