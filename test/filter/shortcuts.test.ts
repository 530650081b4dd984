import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { MiniDruid } from '../../src/index.js';
import { idsWhere, inlineTexts, openWith } from './support.js';

// Few letters, so that hits straddle entries. They take one to four bytes, and folding changes the size of some.
const LETTERS = ['a', 'A', 'b', 'k', '\u212a', 'σ', 'ς', 'Σ', 'Ⱥ', 'ⱥ', '\uffee', '😀'];
const FOLDED = { A: 'a', '\u212a': 'k', ς: 'σ', Σ: 'σ', Ⱥ: 'ⱥ' };
const fold = (text) => [...text].map((letter) => FOLDED[letter] ?? letter).join('');

const wordOf = (letters, maxLength) => fc.string({ unit: fc.constantFrom(...letters), maxLength });
const word = wordOf(LETTERS, 3);
const TEXTS = await fc.sample(fc.option(wordOf(LETTERS, 6), { freq: 20 }), { seed: 1, numRuns: 2500 });
const SOME_TEXTS = TEXTS.slice(0, 100);
const NUMBERS = await fc.sample(fc.option(fc.integer({ min: -20, max: 20 })), { seed: 2, numRuns: TEXTS.length });

let druid: MiniDruid;
beforeAll(async () => {
  const rows = TEXTS.map((text, id) => ({ text, long: NUMBERS[id], double: NUMBERS[id] }));
  druid = await openWith(rows, ['text', { type: 'long', name: 'long' }, { type: 'double', name: 'double' }]);
});
afterAll(() => druid.close());

/** Null passes neither a filter nor its opposite. */
async function expectAgreement(values, filter, holds, dataSource?) {
  const idsOf = (wanted) => values.flatMap((value, id) => (value !== null && holds(value) === wanted ? [id] : []));
  expect(await idsWhere(druid, filter, dataSource)).toEqual(idsOf(true));
  expect(await idsWhere(druid, { type: 'not', field: filter }, dataSource)).toEqual(idsOf(false));
}

function textProperty(name, inputs, filterOf, testOf) {
  test(`${name} agrees with a plain calculation, stored and not`, async () => {
    const agrees = async (input) => {
      await expectAgreement(TEXTS, filterOf(input), testOf(input));
      await expectAgreement(SOME_TEXTS, filterOf(input), testOf(input), inlineTexts(SOME_TEXTS));
    };
    await fc.assert(fc.property(inputs, agrees), { seed: 3, numRuns: 40 });
  });
}

textProperty(
  'in',
  fc.array(word, { minLength: 1, maxLength: 80, size: 'max' }),
  (values) => ({ type: 'in', dimension: 'text', values }),
  (values) => (text) => values.includes(text),
);

textProperty(
  'range',
  fc.record({ lower: word, upper: word, lowerOpen: fc.boolean(), upperOpen: fc.boolean() }),
  (ends) => ({ type: 'range', column: 'text', matchValueType: 'STRING', ...ends }),
  ({ lower, upper, lowerOpen, upperOpen }) =>
    (text) =>
      (lowerOpen ? text > lower : text >= lower) && (upperOpen ? text < upper : text <= upper),
);

textProperty(
  'search',
  fc.record({ values: fc.array(wordOf(LETTERS, 2), { maxLength: 2 }), caseSensitive: fc.boolean() }),
  (query) => ({ type: 'search', dimension: 'text', query: { type: 'fragment', ...query } }),
  ({ values, caseSensitive }) =>
    (text) =>
      values.every((value) => (caseSensitive ? text.includes(value) : fold(text).includes(fold(value)))),
);

textProperty(
  'like',
  wordOf(['%', '%', '%', '_', 'a', 'σ', '😀'], 5),
  (pattern) => ({ type: 'like', dimension: 'text', pattern }),
  (pattern) => (text) => new RegExp(`^${pattern.replaceAll('%', '.*').replaceAll('_', '.')}$`, 'u').test(text),
);

textProperty(
  'regex',
  fc.tuple(wordOf(['^', '$', '|', '.', 'a', 'b', 'σ', 'a?', 'b+', '(a|😀)', '(ab)*', '[bk]'], 4), fc.boolean()),
  ([source, ignoresCase]) => ({ type: 'regex', dimension: 'text', pattern: (ignoresCase ? '(?iu)' : '') + source }),
  ([source, ignoresCase]) =>
    (text) =>
      new RegExp(source, ignoresCase ? 'iu' : 'u').test(text),
);

test.each(['long', 'double'])('lists and bounds on a %s column agree with a plain calculation', async (dimension) => {
  const half = fc.integer({ min: -44, max: 44 }).map((twice) => twice / 2);
  const list = fc.array(half, { minLength: 1, maxLength: 40, size: 'max' });
  const agrees = async (values, lower, upper, isStrict) => {
    await expectAgreement(NUMBERS, { type: 'in', dimension, values }, (number) => values.includes(number));
    const ends = { lower, upper, lowerStrict: isStrict, upperStrict: !isStrict };
    await expectAgreement(NUMBERS, { type: 'bound', dimension, ordering: 'numeric', ...ends }, (number) =>
      isStrict ? number > lower && number <= upper : number >= lower && number < upper,
    );
  };
  await fc.assert(fc.property(list, half, half, fc.boolean(), agrees), { seed: 4, numRuns: 30 });
});
