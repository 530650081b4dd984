/** The unnest operator: a row for each value of a multi-value string, or each element of an array. */
import { overLimit } from '../base/limits.js';
import type { Scope } from '../base/memory.js';
import { elementOf, isArray, JSON_TYPE, type Value } from '../base/types.js';
import { bind } from '../expression/bind.js';
import { column } from '../expression/expr.js';
import { vectorOf } from '../segment/build-vector.js';
import { usedCodes } from '../segment/recode.js';
import { lazyColumn, withColumns } from '../segment/table.js';
import { takeOrNull } from '../segment/take.js';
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
  const { column: added, grouping, distinct } = plan;
  const { scope, limits } = execution;
  const bound = bind(resolve(source, added.expr), source.table, execution.lookups);
  const isNested = bound.isMultiValue || (!grouping && (isArray(bound.type) || bound.type === JSON_TYPE));
  if (!isNested) return projectView(source, [added], true);

  const view = await narrow(source, execution);
  const vector = (await evaluate(bound, view.table, execution)) as CodedVector | ListVector;
  const { elements, starts, counts } =
    vector.kind === 'lists'
      ? valuesOfLists(distinct ? withoutRepeats(vector, scope) : vector)
      : elementsOf(vector, scope);
  const least = grouping ? 1 : 0;
  const total = counts.reduce((sum, count) => sum + Math.max(least, count), 0);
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
  const repeated = withRows(view, rows, scope);
  const name = unusedName(repeated.table, added.name);
  const table = withColumns(repeated.table, [[name, lazyColumn(() => takeOrNull(elements, positions, scope))]]);
  return { ...repeated, table, outputs: new Map([...view.outputs, [added.name, column(name)]]) };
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

/** Each distinct array is decoded once. Any other value counts as an array of one, and null as an empty one. */
function elementsOf({ type, codes, dictionary }: CodedVector, scope: Scope): Nested {
  const values: Value[] = [];
  const startsByCode = new Int32Array(dictionary.size);
  const countsByCode = new Int32Array(dictionary.size);
  for (const code of usedCodes(codes, dictionary.size).subarray(1)) {
    const value = dictionary.get(code);
    startsByCode[code] = values.length;
    for (const element of Array.isArray(value) ? value : [value]) values.push(element);
    countsByCode[code] = values.length - startsByCode[code];
  }
  const starts = new Int32Array(codes.length);
  const counts = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    starts[row] = startsByCode[codes[row]];
    counts[row] = countsByCode[codes[row]];
  }
  return { elements: vectorOf(elementOf(type), values, scope), starts, counts };
}
