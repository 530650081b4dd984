/** Search query specs, which the search query, the search filter and the searchQuery extraction share. */
import * as v from 'valibot';
import { byType, converted, flag, text, textOrScalar, variant } from '../../base/schema.js';
import { and, type Expr, TRUE } from '../expr.js';
import { contains, matchesRegex } from '../functions/matching.js';
import { compileRegex } from '../regex.js';
import { never } from './outcomes.js';

export type SearchTest = (value: Expr) => Expr;

/** A regular expression in Java's syntax. */
export const patternSchema = v.pipe(
  text,
  converted((pattern: string) => {
    compileRegex(pattern);
    return pattern;
  }),
);

function containsAll(fragments: readonly string[] | null, caseSensitive: boolean): SearchTest {
  if (fragments === null) return never;
  const needed = fragments.length > 0 ? fragments : [''];
  return (value) => and(needed.map((fragment) => contains(value, fragment, !caseSensitive)));
}

const fragment = v.nullish(textOrScalar, null);
const caseSensitive = v.nullish(flag, false);

export const SEARCH_QUERIES = {
  contains: variant('Contains the value.', { value: fragment, caseSensitive }, ({ value, caseSensitive }) =>
    containsAll(value === null ? null : [value], caseSensitive),
  ),
  insensitive_contains: variant('Contains the value, ignoring case.', { value: fragment }, ({ value }) =>
    containsAll(value === null ? null : [value], false),
  ),
  fragment: variant(
    'Contains all the values.',
    { values: v.nullish(v.array(textOrScalar), null), caseSensitive },
    ({ values, caseSensitive }) => containsAll(values, caseSensitive),
  ),
  regex: variant(
    'A regular expression matches any of it.',
    { pattern: patternSchema },
    ({ pattern }): SearchTest =>
      (value) =>
        matchesRegex(value, pattern),
  ),
  all: variant('Anything, even null.', {}, (): SearchTest => () => TRUE),
};

export const searchQuerySchema = byType({ noun: 'search query spec' }, SEARCH_QUERIES);
