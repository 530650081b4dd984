/** Finds the rows that pass a selective condition in a column's postings, so that a loop can skip all the others. */
import { sumOf } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import type { Bound } from '../expression/bound.js';
import type { DictionaryAnswer } from '../expression/definition.js';
import { NULL_CODE } from '../segment/dictionary.js';
import { postingsOnceWanted } from '../segment/postings.js';
import type { StoredVector } from '../segment/recode.js';
import type { Execution } from './execution.js';
import { rowsIn } from './spans.js';
import type { View } from './view.js';

export interface ListedRows {
  readonly condition: Bound;
  /** Exactly the rows of the table that pass it, in order. One may be repeated. */
  readonly rows: Int32Array;
}

/** Fewer rows are scanned in well under a millisecond. */
const FEWEST_ROWS = 2 ** 16;
const LEAST_SHARE_SCANNED = 1 / 8;
const POSTINGS_IN_MEMORY_LIMIT = 16;
const MOST_CODES = 2 ** 12;

/** The largest shares that pay: of the dictionary, of the rows for one code, and of the rows that must be merged. */
const MOST_SHARES = {
  coded: { codes: 1 / 16, rows: 1 / 8, merged: 1 / 32 },
  // A scan of lists is several times slower.
  lists: { codes: 1 / 4, rows: 1, merged: 1 / 4 },
};

/** The shortest list that any of the conditions has. */
export function listedRows(conditions: readonly Bound[], view: View, execution: Execution): ListedRows | undefined {
  const scanned = rowsIn(view.spans);
  if (scanned < FEWEST_ROWS || scanned < view.table.rowCount * LEAST_SHARE_SCANNED) return undefined;
  const lists = conditions.flatMap((condition) => {
    const rows = rowsThatPass(condition, view, execution);
    return rows ? { condition, rows } : [];
  });
  return lists.sort((a, b) => a.rows.length - b.rows.length).at(0);
}

function rowsThatPass(condition: Bound, view: View, { scope, memory }: Execution): Int32Array | undefined {
  const tested = testOfStoredStrings(condition, view);
  if (!tested) return undefined;
  const { vector, answer } = tested;
  if (vector.codes.length * Int32Array.BYTES_PER_ELEMENT > memory.limitBytes / POSTINGS_IN_MEMORY_LIMIT)
    return undefined;
  const most = MOST_SHARES[vector.kind];
  const codes = passingCodes(
    answer(vector.dictionary, scope),
    Math.min(MOST_CODES, vector.dictionary.size * most.codes),
  );
  const postings = codes && postingsOnceWanted(vector, scope);
  if (!postings) return undefined;
  const { rowCount } = view.table;
  const lists = codes.map((code) => postings.rows.subarray(postings.starts[code], postings.starts[code + 1]));
  if (lists.length === 1) return lists[0].length <= rowCount * most.rows ? lists[0] : undefined;
  return countOf(lists) <= rowsIn(view.spans) * most.merged ? mergedRows(lists, rowCount, scope) : undefined;
}

/** A condition that a stored column's dictionary answers: of its one value, or of any of its several. */
function testOfStoredStrings(condition: Bound, { table }: View) {
  const isOfAny = condition.kind === 'each' && condition.lists.length === 1;
  const test = isOfAny ? condition.body : condition;
  if (test.kind !== 'call' || !test.code.overDictionary || test.range?.max !== 1) return undefined;
  const [first, ...rest] = test.args;
  const input = isOfAny && first.kind === 'variable' ? condition.lists[0] : first;
  if (input.kind !== 'column' || input.type !== 'STRING' || input.derivations) return undefined;
  const column = table.columns.get(input.name);
  if (!column?.isStored || rest.some(({ kind }) => kind !== 'literal')) return undefined;
  return { vector: column.vector() as StoredVector, answer: test.code.overDictionary };
}

/** Nothing, when there are more than `most`. */
function passingCodes(answer: DictionaryAnswer, most: number): number[] | undefined {
  const codes: number[] = [];
  const next = (code: number) => {
    if ('table' in answer) return answer.table.indexOf(1, code + 1);
    return Math.max(code + 1, answer.from) < answer.to ? Math.max(code + 1, answer.from) : -1;
  };
  for (let code = next(NULL_CODE); code >= 0; code = next(code)) if (codes.push(code) > most) return undefined;
  return codes;
}

/** Setting a bit for each row, and reading the bits in order, is many times faster than sorting. */
function mergedRows(lists: readonly Int32Array[], rowCount: number, scope: Scope): Int32Array {
  const words = scope.zeros(Int32Array, Math.ceil(rowCount / 32));
  for (const rows of lists) for (let at = 0; at < rows.length; at++) words[rows[at] >> 5] |= 1 << rows[at];
  const merged = scope.allocate(Int32Array, countOf(lists));
  let count = 0;
  for (let at = 0; at < words.length; at++) {
    for (let word = words[at]; word !== 0; word &= word - 1) merged[count++] = at * 32 + 31 - Math.clz32(word & -word);
  }
  return merged.subarray(0, count);
}

function countOf(lists: readonly Int32Array[]): number {
  return sumOf(lists, ({ length }) => length);
}
