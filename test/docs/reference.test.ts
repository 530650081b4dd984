import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { referencePages } from '../../scripts/reference.js';

const pages = Object.entries(referencePages());

test.each(pages)('docs/reference/%s is what `npm run docs` writes', (name, text) => {
  expect(readFileSync(new URL(`../../docs/reference/${name}`, import.meta.url), 'utf8')).toBe(text);
});

test.each(pages)('every entry of %s says what it means', (_, text) => {
  expect(text.split('\n').filter((line) => line.endsWith('|  |'))).toEqual([]);
});
