import { afterAll, beforeAll, expect, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { groupsOf, idsWhere, inlineTexts } from './support.js';

let druid: MiniDruid;
beforeAll(async () => {
  druid = await MiniDruid.open();
});
afterAll(() => druid.close());

const matching = (pattern, texts) => idsWhere(druid, { type: 'regex', dimension: 'text', pattern }, inlineTexts(texts));

// Each is a place where Java's syntax differs from JavaScript's or from RE2's.
test.each([
  ['\\w+$', 'one two\n', 'two'],
  ['\\w+\\z', 'one two\n', null],
  ['(?m)^t.*$', 'one\r\ntwo\r\n', 'two'],
  ['a.+', 'ab\rc', 'ab'],
  ['(?s)a.+', 'ab\rc', 'ab\rc'],
  ['(?i)aé', 'AÉ Aé', 'Aé'],
  ['(?iu)aé', 'AÉ Aé', 'AÉ'],
  ['a(?i:b)c', 'aBC aBc', 'aBc'],
  ['(?x) a b # a comment', 'a b ab', 'ab'],
  ['[a-z&&[^aeiou]]+', 'astro', 'str'],
  ['[]x]+', 'a]x', ']x'],
  ['\\Q1.5*\\E', '105 1.5*', '1.5*'],
  ['\\p{Punct}+', 'a+$b', '+$'],
  ['\\p{IsGreek}+', 'abγδ', 'γδ'],
  ['\\s', '\u00a0\v', '\v'],
  ['\\uD83D\\uDE00.', '😀😀', '😀😀'],
  ['a++a', 'aaa', null],
  ['(?>a|ab)c', 'abc', null],
  ['(?<=\\$)\\d+', '1 $25', '25'],
  ['(?<letter>\\w)\\k<letter>\\1', 'aabbb', 'bbb'],
  ['a{1001}', 'a'.repeat(1001), 'a'.repeat(1001)],
])('the first match of %j', async (expr, text, expected) => {
  const extractionFn = { type: 'regex', expr, index: 0, replaceMissingValue: true };
  const dimension = { type: 'extraction', dimension: 'text', extractionFn };
  expect(await groupsOf(druid, dimension, inlineTexts([text]))).toEqual([expected]);
});

test.each(['a)', '[a', '*a', 'a{', 'a{2,1}', '\\y', '[b-a]', '\\p{Nothing}', '('.repeat(100_000)])(
  'what Java refuses is refused, case %#',
  async (pattern) => {
    await expect(matching(pattern, ['a'])).rejects.toThrow('is not a valid regular expression');
  },
);

test('a long text, which RE2 takes, gives the same groups as a short one', async () => {
  const extractionFn = { type: 'regex', expr: '(?i)([a-c]+?)\\p{L}*\\.(\\d+)$', index: 2 };
  const texts = ['Bé.12', `${'-'.repeat(5000)}Bé.12`, `${'-'.repeat(5000)}Bé.12\n`];
  const dimension = { type: 'extraction', dimension: 'text', extractionFn };
  expect(await groupsOf(druid, dimension, inlineTexts(texts))).toEqual(['12']);
});

test('nested repeats take linear time', async () => {
  expect(await matching('^(a+)+$', [`${'a'.repeat(5000)}!`, 'aaa'])).toEqual([1]);
});

test('a pattern that has to backtrack is stopped', async () => {
  await expect(matching('^(?=a)(a+)+$', [`${'a'.repeat(60)}!`])).rejects.toMatchObject({ code: 'resourceLimit' });
});
