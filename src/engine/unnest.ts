/** The unnest operator: a row for each value of a multi-value string, or each element of an array. */
import { overLimit } from '../base/limits.js';
import type { Scope } from '../base/memory.js';
import { isArray, JSON_TYPE } from '../base/types.js';
import { bind } from '../expression/bind.js';
import { column, FALSE } from '../expression/expr.js';
import { narrowNumbers } from '../segment/build-vector.js';
import { ByteDictionary } from '../segment/dictionary.js';
import { elementsOfArrays, flattenEntries } from '../segment/elements.js';
import { usedCodes } from '../segment/recode.js';
import { type Column, lazyColumn, withColumns } from '../segment/table.js';
import { gather, takeOrNull } from '../segment/take.js';
import type { CodedVector, ListVector, Vector } from '../segment/vector.js';
import { evaluate } from './evaluate.js';
import type { Execution } from './execution.js';
import type { PlanOf } from './plan.js';
import { narrow } from './select-rows.js';
import { projectView, resolve, unusedName, type View, withRows } from './view.js';

/** Row `i` has `counts[i]` of the `elements`, from `starts[i]` on. */
interface Nested {
  readonly elements: Vector;
  readonly starts: Int32Array;
  readonly counts: Int32Array;
}

export async function unnest(source: View, plan: PlanOf<'unnest'>, execution: Execution) {
  const { column: added, grouping, distinct, emptiness } = plan;
  const { scope, limits } = execution;
  const bound = bind(resolve(source, added.expr), source.table, execution.lookups);
  const isNested = bound.isMultiValue || (!grouping && (isArray(bound.type) || bound.type === JSON_TYPE));
  const neverEmpty = emptiness ? [{ name: emptiness, expr: FALSE }] : [];
  if (!isNested) return projectView(source, [added, ...neverEmpty], true);

  const view = await narrow(source, execution);
  const vector = (await evaluate(bound, view.table, execution)) as CodedVector | ListVector;
  const { elements, starts, counts } =
    vector.kind === 'lists'
      ? valuesOfLists(distinct ? withoutRepeats(vector, scope) : vector)
      : elementsOf(vector, scope);
  const least = grouping ? 1 : 0;
  let total = 0;
  for (let row = 0; row < counts.length; row++) total += Math.max(least, counts[row]);
  if (total > limits.maxIntermediateRows)
    throw overLimit(limits, 'maxIntermediateRows', `Unnesting makes ${total} rows`);
  const rows = scope.allocate(Int32Array, total);
  const positions = scope.allocate(Int32Array, total);
  let at = 0;
  for (let row = 0; row < counts.length; row++) {
    for (let index = 0; index < Math.max(least, counts[row]); index++) {
      rows[at] = row;
      positions[at++] = index < counts[row] ? starts[row] + index : -1;
    }
  }
  const values = lazyColumn(() => takeOrNull(elements, positions, scope));
  const unnested = withOutput(withRows(view, rows, scope), added.name, values);
  if (!emptiness || !counts.includes(0)) return projectView(unnested, neverEmpty, true);
  const flags = positions.map((position) => Number(position < 0));
  return withOutput(
    unnested,
    emptiness,
    lazyColumn(() => narrowNumbers('LONG', flags, undefined, scope)),
  );
}

function withOutput(view: View, output: string, added: Column): View {
  const name = unusedName(view.table, output);
  const outputs = new Map([...view.outputs, [output, column(name)]]);
  return { ...view, table: withColumns(view.table, [[name, added]]), outputs };
}

function valuesOfLists({ offsets, codes, dictionary }: ListVector): Nested {
  const counts = new Int32Array(offsets.length - 1);
  for (let row = 0; row < counts.length; row++) counts[row] = offsets[row + 1] - offsets[row];
  return { elements: { kind: 'coded', type: 'STRING', codes, dictionary }, starts: offsets, counts };
}

function withoutRepeats(vector: ListVector, scope: Scope): ListVector {
  const offsets = scope.allocate(Int32Array, vector.offsets.length);
  const codes = scope.allocate(Int32Array, vector.codes.length);
  const lastRowByCode = new Int32Array(vector.dictionary.size).fill(-1);
  let kept = 0;
  offsets[0] = 0;
  for (let row = 0; row + 1 < offsets.length; row++) {
    for (let at = vector.offsets[row]; at < vector.offsets[row + 1]; at++) {
      const code = vector.codes[at];
      if (lastRowByCode[code] !== row) codes[kept++] = code;
      lastRowByCode[code] = row;
    }
    offsets[row + 1] = kept;
  }
  return { ...vector, offsets, codes: codes.subarray(0, kept) };
}

function elementsOf({ type, codes, dictionary }: CodedVector, scope: Scope): Nested {
  const isWorthKeeping = dictionary instanceof ByteDictionary && codes.length >= dictionary.size / 2;
  const { offsets, elements } = isWorthKeeping
    ? elementsOfArrays(dictionary, scope)
    : flattenEntries(dictionary, type, usedCodes(codes, dictionary.size), scope);
  const starts = gather(offsets, codes, scope);
  const counts = gather(offsets.subarray(1), codes, scope);
  for (let row = 0; row < counts.length; row++) counts[row] -= starts[row];
  return { elements, starts, counts };
}
