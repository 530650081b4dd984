/** Installs the package as its users do, in a project outside the checkout. */
import { cpSync, createWriteStream, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import avro from 'avsc';
import { ROOT, run } from '../programs.js';

/** A repository whose one commit is the checkout as it is now, with nothing built. */
export async function copyRepository(folder) {
  const listed = await run(['git', 'ls-files', '--cached', '--others', '--exclude-standard', '-z'], ROOT);
  for (const file of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  const git = (...args) => run(['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], folder);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message', 'Copy');
}

/** Each makes, of a repository, what `npm install` takes. */
export const SOURCES = {
  async tarball(repository) {
    symlinkSync(join(ROOT, 'node_modules'), join(repository, 'node_modules'));
    const output = await run(['npm', 'pack', '--silent'], repository);
    return join(repository, output.trim());
  },
  git: async (repository) => `git+${pathToFileURL(repository)}`,
};

export async function createProject(folder, source) {
  cpSync(join(import.meta.dirname, 'consumer'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  await run(
    ['npm', 'install', '--engine-strict', '--prefer-offline', '--no-audit', '--no-fund', source, '@types/node@26'],
    folder,
  );
  await writeInputs(join(folder, 'inputs'));
}

/** The rows of the compressed samples, in each format that needs a library of its own. */
async function writeInputs(folder) {
  mkdirSync(folder);
  for (const name of ['bz2', 'xz', 'zip', 'zst'].map((extension) => `rows.json.${extension}`)) {
    cpSync(join(ROOT, 'test/ingest/compressed', name), join(folder, name));
  }
  const rows = Array.from({ length: 50 }, (_, t) => ({ t, k: `v${t}` }));
  writeFileSync(join(folder, 'indented.json'), JSON.stringify(rows, null, 2));
  writeFileSync(join(folder, 'quoted.csv'), ['t,k', ...rows.map(({ t, k }) => `${t},"${k}\n""a"""`)].join('\n'));
  const fields = [
    { name: 't', type: 'long' },
    { name: 'k', type: 'string' },
  ];
  const encoder = new avro.streams.BlockEncoder({ type: 'record', name: 'Row', fields });
  await pipeline(rows, encoder, createWriteStream(join(folder, 'rows.avro')));
  const duckdb = await DuckDBInstance.create();
  const copy = `COPY (FROM '${join(folder, 'indented.json')}') TO '${join(folder, 'rows.parquet')}' (COMPRESSION zstd)`;
  await (await duckdb.connect()).run(copy);
  duckdb.closeSync();
}
