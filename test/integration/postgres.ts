/** A PostgreSQL of its own, from Debian's package, on a free port of the loopback address. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, globSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { waitUntil } from '../reference/client.js';

export const PASSWORD = 'p@ss w/rd%&#?';
const NOBODY = 65534;

export async function startPostgres() {
  const programs = globSync('/usr/lib/postgresql/*/bin').at(-1);
  if (!programs) throw new Error('PostgreSQL is not installed; run apt-get install postgresql');
  const folder = mkdtempSync(join(tmpdir(), 'mini-druid-postgres-'));
  // The server refuses to run as root.
  const owner = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (owner.uid) chownSync(folder, NOBODY, NOBODY);
  writeFileSync(join(folder, 'password'), PASSWORD);
  const setUp = ['-D', 'data', '-U', 'druid', '--pwfile=password', '--auth=scram-sha-256', '--no-sync', '--no-locale'];
  await promisify(execFile)(join(programs, 'initdb'), [...setUp, '--encoding=UTF8'], { cwd: folder, ...owner });

  const port = await freePort();
  const flags = ['-D', 'data', '-F', '-h', '127.0.0.1', '-p', String(port), '-k', ''];
  const server = spawn(join(programs, 'postgres'), flags, { cwd: folder, stdio: 'ignore', ...owner });
  const exited = once(server, 'exit');
  process.once('exit', () => server.kill('SIGINT'));
  const pool = new pg.Pool({ host: '127.0.0.1', port, user: 'druid', password: PASSWORD, database: 'postgres' });
  pool.on('error', () => {});
  await waitUntil('PostgreSQL', () => pool.query('SELECT 1').catch(() => false), 60_000);
  return {
    metadataUpdateSpec: {
      type: 'postgresql',
      connectURI: `jdbc:postgresql://127.0.0.1:${port}/postgres`,
      user: 'druid',
      password: PASSWORD,
      segmentTable: 'druid_segments',
    },
    query: async (text, values = []) => (await pool.query(text, values)).rows,
    async [Symbol.asyncDispose]() {
      await pool.end();
      server.kill('SIGINT');
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
