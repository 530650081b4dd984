/** The project's Markdown pages, and the code blocks in them. */
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const PAGES = globSync(['*.md', 'docs/**/*.md', 'examples/**/README.md', 'test/reference/*.md'], { cwd: ROOT });

export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

export function blocksOf(page) {
  const blocks = textOf(page).matchAll(/^( *)```(\w+)\n(.*?)^\1```$/gms);
  return [...blocks].map(([, indent, language, code]) => ({
    language,
    code: code.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
  }));
}
