/**
 * Builds what `bin` and `exports` in package.json point to.
 *
 *   tsx scripts/build.ts [--out DIR] [--if-stale]
 */
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type BuildOptions, build, type Metafile, type Plugin, transform } from 'esbuild';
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
const ESM_ONLY = ['hyparquet', 'hyparquet-compressors'];
/** The lazy modules that need most of ingestion. */
const LOADS_DATA = /ingest|load|sql-tasks|consume|export|indexer|pull/;

const TARGET = { platform: 'node', target: 'node26' } as const;

const metafiles: Metafile[] = [];

async function bundle(options: BuildOptions) {
  const shared = { absWorkingDir: root, bundle: true, ...TARGET, metafile: true } as const;
  // A bundle turns top-level constants into variables, which hot loops must load and check. This writes many in place.
  const inlinesConstants = { minifySyntax: true };
  const result = await build({ ...shared, ...inlinesConstants, logLevel: 'warning', ...options });
  if (result.metafile) metafiles.push(result.metafile);
  return result;
}

function dependenciesOtherThan(bundled: string[]): string[] {
  return dependencies.filter((name) => !bundled.includes(name));
}

/**
 * Replaces a module whose one function makes `value` at run time with a file that holds it. Both formats share the file,
 * and neither loads it before it is asked for.
 */
function prebuilt(module: string, functionName: string, value: unknown): Plugin {
  const source = `exports.${functionName} = async () => (${JSON.stringify(value)});\n`;
  writeFileSync(join(out, 'prebuilt', `${module}.cjs`), source);
  const file = { path: `../prebuilt/${module}.cjs`, external: true };
  return { name: module, setup: ({ onResolve }) => onResolve({ filter: new RegExp(`/${module}\\.js$`) }, () => file) };
}

/**
 * esbuild makes a chunk for each combination of lazy modules that share code, and Node takes a millisecond to find and
 * link each. So each lazy module is made to import the whole engine and, if it loads data, the whole of ingestion.
 */
const fewChunks: Plugin = {
  name: 'few-chunks',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\.js$/ }, ({ kind, resolveDir, path }) =>
      kind === 'dynamic-import' ? { namespace: 'lazy', path: relative(root, join(resolveDir, path)) } : undefined,
    );
    onLoad({ namespace: 'lazy', filter: /./ }, ({ path }) => {
      const ingestion = LOADS_DATA.test(path) ? "import './src/ingest/task.js';" : '';
      const contents = `import './src/index.js'; ${ingestion} export * from ${JSON.stringify(`./${path}`)};`;
      return { contents, resolveDir: root };
    });
  },
};

async function buildWorker(): Promise<Plugin> {
  const { outputFiles = [] } = await bundle({
    entryPoints: ['src/worker.ts'],
    format: 'cjs',
    // A worker shares modules with the pool, but never starts a worker of its own, or runs jq.
    external: ['*/worker-source.js', 'jq-web'],
    write: false,
  });
  return prebuilt('worker-source', 'workerSource', outputFiles[0].text);
}

async function buildConsole(): Promise<Plugin> {
  const { files, metafile } = await bundleConsole();
  metafiles.push(metafile);
  return prebuilt('console-files', 'consoleFiles', files);
}

async function buildCode(): Promise<void> {
  mkdirSync(join(out, 'prebuilt'), { recursive: true });
  const plugins = [await buildWorker(), await buildConsole()];
  await bundle({
    entryPoints: ['src/index.ts'],
    outdir: join(out, 'esm'),
    format: 'esm',
    splitting: true,
    // These exist to call `require`, which an ES module lacks.
    loader: { '.cjs': 'copy' },
    external: dependenciesOtherThan(NEEDED_AT_START),
    plugins: [...plugins, fewChunks],
  });
  await buildCommonJs(plugins);
  writeFileSync(join(out, 'cjs/package.json'), '{ "type": "commonjs" }\n');
  await bundle({ entryPoints: ['src/start/import.ts', 'src/start/cli.ts'], outdir: join(out, 'esm'), format: 'esm' });
  runNode('scripts/first-run.mjs', join(out, 'esm/import.js'));
}

/** esbuild splits only ES modules, so those are made first and then converted. */
async function buildCommonJs(plugins: Plugin[]): Promise<void> {
  const { outputFiles = [] } = await bundle({
    entryPoints: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
    outdir: join(out, 'cjs'),
    format: 'esm',
    splitting: true,
    loader: { '.cjs': 'copy' },
    external: dependenciesOtherThan([...NEEDED_AT_START, ...ESM_ONLY]),
    plugins: [...plugins, fewChunks],
    write: false,
  });
  mkdirSync(join(out, 'cjs'));
  for (const { path, text } of outputFiles) {
    const { code } = await transform(linkDirectly(text, basename(path).startsWith('chunk-')), {
      ...TARGET,
      format: 'cjs',
      define: { 'import.meta.filename': '__filename' },
      // Jest refuses `import()` in CommonJS. A lazy `require` takes its place.
      supported: { 'dynamic-import': false },
    });
    writeFileSync(path, code);
  }
}

/**
 * esbuild would link the chunks through getters, which are slow to define and to call. Plain values do, since chunks
 * form no cycles and no module assigns to what it exports.
 */
function linkDirectly(code: string, isShared: boolean): string {
  const linked = code.replace(
    /^import (\{[^}]*\}) from ("\.\/chunk-\w+\.js");$/gm,
    (_, names, chunk) => `const ${names.replaceAll(' as ', ': ')} = require(${chunk});`,
  );
  const asObject = (_: string, names: string) => `module.exports = ${names.replace(/(\S+) as ([\w$]+)/g, '$2: $1')};`;
  return isShared ? linked.replace(/^export (\{[^}]*\});$/m, asObject) : linked;
}

function runNode(...args: string[]): void {
  // A build in another folder still finds its dependencies here.
  const env = { ...process.env, NODE_PATH: join(root, 'node_modules') };
  const { status } = spawnSync(process.execPath, args, { cwd: root, env, stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}

/** The same declarations serve both formats: the nearest package.json tells TypeScript which they describe. */
function buildTypes(): void {
  const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');
  const options = ['--emitDeclarationOnly', '--noCheck', '--outDir', join(out, 'esm/types')];
  runNode(tsc, '--project', root, ...options);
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
