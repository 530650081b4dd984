/** Generates a call that is answered from the codes of a stored column, with no entry decoded. */
import type { Scope } from '../base/memory.js';
import { portable } from '../base/portable.js';
import { type ByteDictionary, NULL_CODE } from '../segment/dictionary.js';
import type { BoundOf } from './bound.js';
import type { Code, Truth } from './code.js';
import type { KernelBuilder } from './kernel.js';
import { truthOfState } from './memo.js';
import { entrySearcher, MEMO_UNKNOWN } from './runtime.js';

/** The call's first argument. */
export interface StoredCodes {
  readonly dictionary: ByteDictionary;
  /** The text of the current row's code. */
  code(): string;
}

export function answerFromDictionary(
  call: BoundOf<'call'>,
  column: StoredCodes,
  kernel: KernelBuilder,
  scope: Scope,
): Code {
  const answer = call.code.overDictionary?.(column.dictionary, scope);
  const code = column.code();
  const isNull = `(${code} === ${NULL_CODE})`;
  const test = (truth: Truth): Code => ({ isNull, value: `(+${truth.isTrue})`, isPure: true, truth });
  if (!answer) return test(searchEntries(call, column, kernel, scope));
  if ('table' in answer) return { isNull, value: kernel.array(answer.table)(code), isPure: true };
  const from = Math.max(answer.from, NULL_CODE + 1);
  const count = Math.max(0, answer.to - from);
  // One unsigned comparison checks both ends, and leaves null out.
  const isInside = `((${code} - ${kernel.number(from)}) >>> 0 < ${kernel.number(count)} >>> 0)`;
  return test({ isTrue: isInside, isFalse: `(!${isNull} & !${isInside})` });
}

function searchEntries(call: BoundOf<'call'>, { dictionary, code }: StoredCodes, kernel: KernelBuilder, scope: Scope) {
  const { offsets, bytes } = call.code.search?.prepare?.(dictionary, scope) ?? dictionary;
  const memo = scope.zeros(Uint8Array, dictionary.size);
  memo[NULL_CODE] = MEMO_UNKNOWN;
  const search = kernel.capture(portable(entrySearcher, { site: call.site, entries: { offsets, bytes }, memo }));
  return truthOfState(`(${kernel.array(memo)(code())} || ${search}(${code()}))`);
}
