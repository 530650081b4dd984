/** Maps or filters the values of a multi-value column once for each distinct value, and makes no array for any row. */
import type { Scope } from '../base/memory.js';
import { type Bound, inputsOf, vectorOfColumn } from '../expression/bound.js';
import { NULL_CODE } from '../segment/dictionary.js';
import { usedCodes } from '../segment/recode.js';
import { type Table, tableOf } from '../segment/table.js';
import { gather } from '../segment/take.js';
import { type CodeArray, type CodedVector, type ListVector, type Vector, valueAt } from '../segment/vector.js';
import { evaluate } from './evaluate.js';
import type { Execution } from './execution.js';

const VALUE = 'value';

/** Nothing, when `bound` is anything else. */
export async function evaluateOverDictionary(bound: Bound, table: Table, execution: Execution) {
  const found = mappingOf(bound) ?? filteringOf(bound);
  if (found?.list.kind !== 'column' || inputsOf(found.body).size !== 1) return undefined;
  const lists = vectorOfColumn(found.list, table);
  if (lists.kind !== 'lists' || !inputsOf(found.body).has(found.parameter)) return undefined;
  const { scope } = execution;
  const used = scope.copy(usedCodes(lists.codes, lists.dictionary.size));
  const values: CodedVector = { kind: 'coded', type: 'STRING', codes: used, dictionary: lists.dictionary };
  const results = await evaluate(
    withColumnFor(found.parameter, found.body),
    tableOf(used.length, [[VALUE, values]]),
    execution,
  );
  return bound.kind === 'each' ? mapped(lists, used, results, scope) : filtered(lists, used, results, scope);
}

function mappingOf(bound: Bound) {
  if (bound.kind !== 'each' || bound.result !== 'list' || bound.lists.length !== 1 || bound.body.type !== 'STRING')
    return undefined;
  return { list: bound.lists[0], parameter: bound.parameters[0], body: bound.body };
}

function filteringOf(bound: Bound) {
  const [filter] = bound.kind === 'call' && bound.site.name === 'as_multi_value' ? bound.args : [];
  const [lambda, list] = filter?.kind === 'call' && filter.site.name === 'filter' ? filter.args : [];
  return lambda?.kind === 'lambda' ? { list, parameter: lambda.parameters[0], body: lambda.body } : undefined;
}

function withColumnFor(parameter: number, bound: Bound, done = new Map<Bound, Bound>()): Bound {
  const replace = (child: Bound) => done.getOrInsertComputed(child, () => withColumnFor(parameter, child, done));
  if (bound.kind === 'variable')
    return bound.id === parameter ? { kind: 'column', name: VALUE, type: bound.type } : bound;
  if (bound.kind === 'call') return { ...bound, args: bound.args.map(replace) };
  if (bound.kind === 'each') return { ...bound, lists: bound.lists.map(replace), body: replace(bound.body) };
  return bound.kind === 'lambda' ? { ...bound, body: replace(bound.body) } : bound;
}

/** A row without values counts as one null, so this works only where null stays null. */
function mapped(lists: ListVector, used: Int32Array, results: Vector, scope: Scope): Vector | undefined {
  if (results.kind !== 'coded' || results.codes[0] !== NULL_CODE) return undefined;
  const newCodes = new Int32Array(lists.dictionary.size);
  for (const [index, code] of used.entries()) newCodes[code] = results.codes[index];
  const { offsets } = lists;
  return {
    kind: 'lists',
    type: 'STRING',
    offsets,
    codes: gather(newCodes, lists.codes, scope),
    dictionary: results.dictionary,
  };
}

function filtered(lists: ListVector, used: Int32Array, results: Vector, scope: Scope): ListVector {
  const passes = new Uint8Array(lists.dictionary.size);
  for (const [index, code] of used.entries()) passes[code] = Number((valueAt(results, index) as number) > 0);
  const offsets = scope.zeros(Int32Array, lists.offsets.length);
  const codes: CodeArray = scope.copy(lists.codes);
  let kept = 0;
  for (let row = 0, at = 0; row + 1 < offsets.length; row++) {
    for (const end = lists.offsets[row + 1]; at < end; at++) {
      codes[kept] = codes[at];
      kept += passes[codes[at]];
    }
    offsets[row + 1] = kept;
  }
  return { kind: 'lists', type: 'STRING', offsets, codes: codes.subarray(0, kept), dictionary: lists.dictionary };
}
