/**
 * The web console's files, bundled from `console/`. The build replaces this module with one that holds the finished
 * texts, so the package needs no path to them, wherever a bundler has moved it.
 */
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** The text of each file, by its name. */
export type ConsoleFiles = Readonly<Record<string, string>>;

export async function bundleConsole() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: fileURLToPath(new URL('../..', import.meta.url)),
    entryPoints: ['console/index.html', 'console/icon.svg', 'console/main.tsx', 'console/styles.css'],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'bundled',
    write: false,
    bundle: true,
    minify: true,
    metafile: true,
    format: 'esm',
    target: 'es2024',
  });
  const files: ConsoleFiles = Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text]));
  return { files, metafile };
}

export async function consoleFiles(): Promise<ConsoleFiles> {
  return (await bundleConsole()).files;
}
