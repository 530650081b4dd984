/**
 * Tests on text, and membership of a set. A pattern expands to the plain tests that it implies, which a dictionary
 * answers at once, and then to the pattern itself, which therefore runs on few values. `LIKE 'ab%cde_f'` becomes
 * `has_prefix('ab') && has_fragment('cde') && matches_like(...)`.
 */

import { invalidInput } from '../../base/errors.js';
import { type ColumnType, isNumeric, type Value } from '../../base/types.js';
import { once } from '../../segment/table.js';
import { foldCase } from '../case-fold.js';
import { type Argument, CONDITION, type FunctionDefinition, type Implementation } from '../definition.js';
import { codesAmong, codesStartingWith, containing, endingWith } from '../dictionary-search.js';
import { and, call, cast, type Expr, literal, or, stringLiteral } from '../expr.js';
import { caseFolded } from '../folded-entries.js';
import { type LikePattern, matchesLike, parseLike } from '../like.js';
import type { RequiredText } from '../regex/literals.js';
import { compileRegex, type Extent } from '../regex.js';
import { constantText, optionalText, rememberLast } from './define.js';

/** Up to this many comparisons without a branch are quicker than a look into a set. */
const MOST_INLINE_MEMBERS = 6;

export const startsWith = (value: Expr, prefix: string): Expr => call('has_prefix', [value], prefix);

export function contains(value: Expr, fragment: string, ignoresCase: boolean): Expr {
  return ignoresCase
    ? call('has_folded_fragment', [value], foldCase(fragment))
    : call('has_fragment', [value], fragment);
}

export function like(value: Expr, pieces: LikePattern): Expr {
  const [prefix, ...literals] = pieces.flat();
  if (literals.length === 0) return call('==', [cast(value, 'STRING'), stringLiteral(prefix)]);
  const fragment = literals.reduce((longest, text) => (text.length > longest.length ? text : longest));
  const isPlain = pieces.every((piece) => piece.length === 1);
  if (isPlain && fragment === '') return startsWith(value, prefix);
  if (isPlain && prefix === '' && literals.join('') === fragment) {
    return literals.at(-1) === '' ? contains(value, fragment, false) : call('has_suffix', [value], fragment);
  }
  const required = { prefix, fragments: fragment === '' ? [] : [[fragment]], ignoresCase: false };
  return and([...quickTests(value, required), call('matches_like', [value], pieces)]);
}

export function matchesRegex(value: Expr, pattern: string, extent: Extent = 'part'): Expr {
  const { required } = compileRegex(pattern, extent);
  return and([...quickTests(value, required), call('matches_regex', [value], { pattern, extent })]);
}

function quickTests(value: Expr, { prefix, fragments, ignoresCase }: RequiredText): Expr[] {
  const tests = prefix === '' ? [] : [startsWith(value, prefix)];
  const beyondPrefix = fragments.filter((choices) => !choices.some((choice) => prefix.includes(choice)));
  return [...tests, ...beyondPrefix.map((choices) => or(choices.map((one) => contains(value, one, ignoresCase))))];
}

/** Whether the value, of this type, is one of `members`, which has no null. As in Java, NaN is NaN and -0.0 is not 0.0. */
export function inSet(value: Expr, type: ColumnType, members: readonly Value[]): Expr {
  const isShort = members.length <= (isNumeric(type) ? MOST_INLINE_MEMBERS : 1);
  if (members.length === 0 || !isShort) return call('in_set', [value], members);
  const needsBits = (member: Value) => type !== 'LONG' && (member === 0 || Number.isNaN(member));
  return or(members.map((member) => call(needsBits(member) ? 'same_double' : '==', [value, literal(type, member)])));
}

function implementSet({ type }: Argument, members: readonly Value[]): Implementation {
  // A `Set` takes -0 for 0.
  const keyOf = (value: Value) => (Object.is(value, -0) ? '-0' : value);
  const keys = once(() => new Set(members.map(keyOf)));
  const run = (value: Value) => Number(keys().has(keyOf(value)));
  if (type !== 'STRING') return { ...CONDITION, run };
  const texts = members.filter((member) => typeof member === 'string');
  return { ...CONDITION, run, overDictionary: (dictionary, scope) => codesAmong(dictionary, texts, scope) };
}

const TEXT_TEST = { ...CONDITION, argTypes: ['STRING'] } as const;

function plainTest(
  name: string,
  holds: (text: string, wanted: string) => boolean,
  shortcutFor: (wanted: string) => Pick<Implementation, 'overDictionary' | 'search'>,
): FunctionDefinition {
  return {
    name,
    arity: [1, 1],
    implement: (_, wanted: string) => ({
      ...TEXT_TEST,
      run: (text: string) => Number(holds(text, wanted)),
      ...shortcutFor(wanted),
    }),
  };
}

function containsMacro(name: string, ignoresCase: boolean, summary: string): FunctionDefinition {
  return {
    name,
    arity: [2, 2],
    doc: { usage: `${name}(text, substring)`, summary },
    expand: ([value, fragment], { describe }) =>
      contains(value, constantText(describe(fragment), `substring of ${name}`), ignoresCase),
  };
}

/** For patterns that come from the rows. Neighbouring rows often share one. */
function implementVaryingRegex([, pattern]: readonly Argument[]): Implementation {
  if (pattern.type !== 'STRING') throw invalidInput('', 'the pattern must be a STRING literal or column');
  const regexOf = rememberLast((source: string | null) => compileRegex(source ?? ''));
  const run = (text: string | null, source: string | null) =>
    text === null ? null : Number(regexOf(source).test(text));
  return { ...TEXT_TEST, acceptsNull: true, run };
}

export const MATCHING: readonly FunctionDefinition[] = [
  {
    name: 'like',
    arity: [2, 3],
    doc: {
      usage: 'like(text, pattern[, escape])',
      summary: 'Whether the whole text fits the pattern, in which `%` is any text and `_` is any one character.',
    },
    expand: ([value, pattern, escapeCharacter], { describe }) => {
      const source = constantText(describe(pattern), 'pattern of like');
      return like(value, parseLike(source, escapeCharacter ? optionalText(describe(escapeCharacter), 'escape') : null));
    },
  },
  containsMacro('contains_string', false, 'Whether the text contains the substring.'),
  containsMacro('icontains_string', true, 'Whether the text contains the substring, ignoring case.'),
  {
    name: 'regexp_like',
    arity: [2, 2],
    doc: { usage: 'regexp_like(text, pattern)', summary: 'Whether a Java regular expression matches any of the text.' },
    expand: ([value, pattern], { describe }) => {
      const argument = describe(pattern);
      if (argument.constant === undefined) return call('matches_varying_regex', [value, pattern]);
      return matchesRegex(value, constantText(argument, 'pattern of regexp_like'));
    },
  },
  plainTest(
    'has_prefix',
    (text, prefix) => text.startsWith(prefix),
    (prefix) => ({ overDictionary: (dictionary) => codesStartingWith(dictionary, prefix) }),
  ),
  plainTest(
    'has_suffix',
    (text, suffix) => text.endsWith(suffix),
    (suffix) => ({ search: { find: endingWith(suffix) } }),
  ),
  plainTest(
    'has_fragment',
    (text, fragment) => text.includes(fragment),
    (fragment) => ({ search: { find: containing(fragment) } }),
  ),
  plainTest(
    'has_folded_fragment',
    (text, fragment) => foldCase(text).includes(fragment),
    (fragment) => ({ search: { prepare: caseFolded, find: containing(fragment) } }),
  ),
  {
    name: 'matches_like',
    arity: [1, 1],
    implement: (_, pieces: LikePattern) => ({ ...TEXT_TEST, run: (text: string) => Number(matchesLike(text, pieces)) }),
  },
  {
    name: 'matches_regex',
    arity: [1, 1],
    implement: (_, { pattern, extent }: { pattern: string; extent: Extent }) => {
      const regex = compileRegex(pattern, extent);
      return { ...TEXT_TEST, run: (text: string) => Number(regex.test(text)) };
    },
  },
  { name: 'matches_varying_regex', arity: [2, 2], implement: implementVaryingRegex },
  { name: 'in_set', arity: [1, 1], implement: ([value], members: readonly Value[]) => implementSet(value, members) },
  {
    name: 'same_double',
    arity: [2, 2],
    implement: () => ({ ...CONDITION, isTest: true, inline: (a, b) => `Object.is(${a}, ${b})` }),
  },
];
