/**
 * Builds what `bin` and `exports` in package.json point to.
 *
 *   tsx scripts/build.ts [--out DIR] [--if-stale]
 */
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { bundleConsole } from '../src/server/console-files.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const { values: flags } = parseArgs({ options: { out: { type: 'string' }, 'if-stale': { type: 'boolean' } } });
const out = resolve(flags.out ?? join(root, 'dist'));
/** Written last, so that it also marks a finished build. */
const licensesFile = join(out, 'THIRD-PARTY-LICENSES.txt');

const dependencies = Object.keys(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).dependencies);
/** Every start loads these. Bundled, they are trimmed to what we use, and there are no files to look for. */
const NEEDED_AT_START = ['valibot', 'fastest-levenshtein'];
/** Jest's `require` cannot load these, which have no CommonJS build. */
const ESM_ONLY = ['hyparquet', 'hyparquet-compressors', 'zstddec'];

const metafiles: Metafile[] = [];

async function bundle(options: BuildOptions) {
  const shared = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20', metafile: true } as const;
  // A bundle turns top-level constants into variables, which hot loops must load and check. This writes many in place.
  const inlinesConstants = { minifySyntax: true };
  const result = await build({ ...shared, ...inlinesConstants, logLevel: 'warning', ...options });
  if (result.metafile) metafiles.push(result.metafile);
  return result;
}

function dependenciesOtherThan(bundled: string[]): string[] {
  return dependencies.filter((name) => !bundled.includes(name));
}

/** Replaces the module that bundles the worker at run time with one that holds `source`. */
function withWorkerSource(source: string): Plugin {
  const contents = `export const workerSource = async () => ${JSON.stringify(source)};`;
  return {
    name: 'worker-source',
    setup: ({ onLoad }) => onLoad({ filter: /src[\\/]engine[\\/]worker-source\.ts$/ }, () => ({ contents })),
  };
}

async function bundleWorker(): Promise<string> {
  // A worker shares modules with the pool, but never starts a worker of its own, or runs jq.
  const plugins = [withWorkerSource('')];
  const { outputFiles = [] } = await bundle({
    entryPoints: ['src/worker.ts'],
    format: 'cjs',
    external: ['jq-web'],
    write: false,
    plugins,
  });
  return outputFiles[0].text;
}

/** Both formats share one module that holds the console's files, and neither loads it before a browser asks. */
async function buildConsole(): Promise<Plugin> {
  const { files, metafile } = await bundleConsole();
  metafiles.push(metafile);
  mkdirSync(join(out, 'console'), { recursive: true });
  writeFileSync(join(out, 'console/files.cjs'), `exports.consoleFiles = async () => (${JSON.stringify(files)});\n`);
  const built = { path: '../console/files.cjs', external: true };
  return { name: 'console-files', setup: ({ onResolve }) => onResolve({ filter: /console-files\.js$/ }, () => built) };
}

async function buildCode(): Promise<void> {
  const plugins = [withWorkerSource(await bundleWorker()), await buildConsole()];
  await bundle({
    entryPoints: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
    outdir: join(out, 'esm'),
    format: 'esm',
    splitting: true,
    // These exist to call `require`, which an ES module lacks.
    loader: { '.cjs': 'copy' },
    external: dependenciesOtherThan(NEEDED_AT_START),
    plugins,
  });
  await bundle({
    entryPoints: ['src/index.ts'],
    outdir: join(out, 'cjs'),
    format: 'cjs',
    // Jest refuses `import()` in CommonJS. A lazy `require` takes its place.
    supported: { 'dynamic-import': false },
    external: dependenciesOtherThan([...NEEDED_AT_START, ...ESM_ONLY]),
    plugins,
  });
  writeFileSync(join(out, 'cjs/package.json'), '{ "type": "commonjs" }\n');
}

/** The same declarations serve both formats: the nearest package.json tells TypeScript which they describe. */
function buildTypes(): void {
  const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');
  const options = ['--emitDeclarationOnly', '--noCheck', '--outDir', join(out, 'esm/types')];
  const { status } = spawnSync(process.execPath, [tsc, '--project', root, ...options], { stdio: 'inherit' });
  if (status !== 0) process.exit(1);
  cpSync(join(out, 'esm/types'), join(out, 'cjs/types'), { recursive: true });
}

/** The licenses of the libraries that went into the bundles ask to go along with their code. */
function writeLicenses(): void {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const files = readdirSync(join(root, folder)).filter((file) => /^licen[cs]e/i.test(file));
    const texts = files.map((file) => readFileSync(join(root, folder, file), 'utf8'));
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  writeFileSync(licensesFile, notices.join(`\n${'-'.repeat(80)}\n`));
}

function isStale(): boolean {
  if (!existsSync(licensesFile)) return true;
  const sources = ['src', 'console'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, String(file))),
  );
  const builtAt = statSync(licensesFile).mtimeMs;
  const inputs = [...sources, 'scripts/build.ts', 'package.json', 'package-lock.json'];
  return inputs.some((file) => statSync(join(root, file)).mtimeMs > builtAt);
}

if (!flags['if-stale'] || isStale()) {
  for (const path of [licensesFile, join(out, 'esm'), join(out, 'cjs')]) rmSync(path, { recursive: true, force: true });
  await buildCode();
  buildTypes();
  writeLicenses();
}
