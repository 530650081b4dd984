/** A column of a pack. It never changes, so what is derived from its dictionary alone can be kept as a column too. */
import type { Scope } from '../base/memory.js';
import type { ByteDictionary } from './dictionary.js';
import { type Column, type Derivation, once } from './table.js';
import { takeVector } from './take.js';
import type { CodedVector, Vector } from './vector.js';

export function storedColumn(load: () => Vector, cacheKey: string, scope: Scope): Column {
  const vector = once(load);
  const codesOfRows = () => (vector() as CodedVector).codes;

  /** Each step has a value for every code of the step before it. */
  const derivedColumn = (steps: () => readonly Vector[], key: string): Column => ({
    vector: once(() => {
      const last = steps().at(-1) as Vector;
      const byRow = scope.cached(key, (owner) => {
        const byCode = steps().reduceRight((later, step) => takeVector(later, (step as CodedVector).codes, scope));
        return withoutIdleMask(takeVector(byCode, codesOfRows(), owner));
      });
      // The dictionary is another entry of the cache, which may have dropped it since, and built an equal one.
      return last.kind === 'coded' ? { ...(byRow as CodedVector), dictionary: last.dictionary } : byRow;
    }),
    derive: (next) => deriveFrom(steps, key, next),
  });

  const deriveFrom = (steps: () => readonly Vector[], key: string, next: Derivation): Column => {
    const withNext = () => {
      const { dictionary } = (steps().at(-1) ?? vector()) as CodedVector;
      return [...steps(), next.recode(dictionary as ByteDictionary, scope.root)];
    };
    return derivedColumn(once(withNext), `${key} ${next.key}`);
  };

  return { vector, derive: (first) => deriveFrom(() => [], cacheKey, first), isStored: true };
}

/** The null entry gives every derived number a null mask, though no row may have that entry. */
function withoutIdleMask(vector: Vector): Vector {
  return vector.kind === 'numbers' && !vector.nulls?.includes(1) ? { ...vector, nulls: undefined } : vector;
}
