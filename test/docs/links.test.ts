import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, ROOT, textOf } from './pages.js';

const withoutCode = (text) => text.replace(/```.*?```/gs, '');

/** As GitHub makes them. */
function anchorsOf(page) {
  const headings = withoutCode(textOf(page)).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test.each(PAGES)('every link in %s leads somewhere', (page) => {
  const prose = withoutCode(textOf(page)).replace(/`[^`\n]*`/g, '');
  const links = prose.match(/(?<=\]\(|src=")(?!https?:)[^)"]+/g) ?? [];
  const isBroken = (link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  };
  expect(links.filter(isBroken)).toEqual([]);
});
