/** The unnest operator: a row for each value of a multi-value string, or each element of an array. */
import { overLimit } from '../base/limits.js';
import { kindOf, type Scope, type TypedArray } from '../base/memory.js';
import { elementOf, isArray, JSON_TYPE } from '../base/types.js';
import { bind } from '../expression/bind.js';
import { type Bound, columnIn } from '../expression/bound.js';
import { column, FALSE, literal } from '../expression/expr.js';
import { ByteDictionary } from '../segment/dictionary.js';
import { type Elements, elementsOfArrays, flattenEntries } from '../segment/elements.js';
import { type StoredVector, usedCodes } from '../segment/recode.js';
import { withColumns } from '../segment/table.js';
import type { CodeArray, CodedVector, ListVector, NumberArray, Vector } from '../segment/vector.js';
import { evaluate } from './evaluate.js';
import { type Execution, withScope } from './execution.js';
import type { PlanOf } from './plan.js';
import { RowLoop } from './row-loop.js';
import { narrow } from './select-rows.js';
import { lanesOf, runSpans } from './spans.js';
import { filterView, isWhole, projectView, resolve, unusedName, type View, withRows } from './view.js';

/** Each row has a run of the elements: the run with its number or, given `codes`, with its code. */
interface Nested extends Elements {
  readonly codes?: CodeArray;
}

export async function unnest(
  source: View,
  plan: Omit<PlanOf<'unnest'>, 'kind' | 'input'>,
  execution: Execution,
): Promise<View> {
  const { column: added, grouping, distinct, emptiness } = plan;
  const { scope } = execution;
  const expr = resolve(source, added.expr);
  const bound = bind(expr, source.table, execution.lookups);
  // Stored strings that are all null bind as a constant too, but each of their rows stays.
  const isPresent = expr.kind === 'column' && source.table.columns.has(expr.name);
  const isNested = bound.isMultiValue || (!grouping && (isArray(bound.type) || bound.type === JSON_TYPE));
  const neverEmpty = emptiness ? [{ name: emptiness, expr: FALSE }] : [];
  if (!grouping && bound.constant === null && !isPresent) {
    // A column that the segment lacks has nothing to split. Its type must still agree with that of other segments.
    const nothing = { name: added.name, expr: literal(elementOf(bound.type), null) };
    return filterView(projectView(source, [nothing], true), FALSE);
  }
  if (!isNested) return projectView(source, [added, ...neverEmpty], true);

  const view = bound.kind === 'column' ? source : await narrow(source, execution);
  const vector = (await evaluate(bound, view.table, execution)) as CodedVector | ListVector;
  const nested =
    vector.kind === 'lists'
      ? valuesOfLists(distinct ? withoutRepeats(vector, scope) : vector)
      : elementsOf(vector, scope);
  const keepsEmpty = Boolean(grouping) || vector.kind === 'lists';
  const spreadInto = (owner: Scope) => spread(view, nested, keepsEmpty, withScope(execution, owner));
  const key = distinct ? undefined : cacheKeyOf(bound, view);
  const { rows, arrays, empties } = await (key
    ? scope.cachedLater(`${key} unnested ${keepsEmpty}`, spreadInto)
    : spreadInto(scope));
  const values = withArrays(nested.elements, arrays);
  const unnested = withOutput(withRows(view, rows, scope), added.name, values);
  if (!emptiness || !empties) return projectView(unnested, neverEmpty, true);
  const flags = new Int8Array(empties.buffer, empties.byteOffset, empties.length);
  return withOutput(unnested, emptiness, { kind: 'numbers', type: 'LONG', values: flags, range: { min: 0, max: 1 } });
}

/** All the rows of a stored column unnest in the same way each time, so that is kept for later queries. */
function cacheKeyOf(bound: Bound, view: View): string | undefined {
  const found = bound.kind === 'column' && isWhole(view) ? columnIn(view.table, bound) : undefined;
  const vector = found?.isStored ? (found.vector() as StoredVector) : undefined;
  return vector?.dictionary.cacheKey;
}

/** One pass counts the rows that each morsel makes, and a second writes them. `empties` marks rows without elements. */
async function spread(view: View, nested: Nested, keepsEmpty: boolean, execution: Execution) {
  const { scope, limits } = execution;
  const runOfRow = ({ kernel }: RowLoop) => `const run = ${nested.codes ? kernel.array(nested.codes)('row') : 'row'};
    const first = ${kernel.array(nested.offsets)('run')};
    const last = ${kernel.array(nested.offsets)('run + 1')};`;
  const counting = new RowLoop(view, execution);
  const count = `${runOfRow(counting)}\nelements += last - first;\nempty += +(last === first);`;
  const lanes = lanesOf(view.spans, execution);
  const counter = counting.build(
    'countElements',
    `let elements = output[span]?.[0] ?? 0;
    let empty = output[span]?.[1] ?? 0;
    ${counting.forEachRow(count)}
    output[span] = [elements, empty];`,
  );
  const counts = await runSpans<[number, number]>(counter, lanes, execution);
  let total = 0;
  const placed = lanes.map((spans, lane) =>
    spans.map((span, index) => {
      const [elements, empty] = counts[lane][index];
      const tag = total;
      total += elements + (keepsEmpty ? empty : 0);
      return { ...span, tag };
    }),
  );
  if (total > limits.maxIntermediateRows)
    throw overLimit(limits, 'maxIntermediateRows', `Unnesting makes ${total} rows`);

  const hasEmpties = keepsEmpty && counts.flat().some(([, empty]) => empty > 0);
  const empties = hasEmpties ? scope.zeros(Uint8Array, total) : undefined;
  const rows = scope.allocate(Int32Array, total);
  const sources = arraysOf(nested.elements);
  // A string that is left out is null.
  const arrays = sources.map((source) => scope[hasEmpties ? 'zeros' : 'allocate'](kindOf(source), total));
  const writing = new RowLoop(view, execution);
  const { kernel } = writing;
  const copy = sources.map((from, index) => `${kernel.array(arrays[index])('at')} = ${kernel.array(from)('element')};`);
  const keepEmpty =
    empties && `if (first === last) { ${kernel.array(empties)('at')} = 1; ${kernel.array(rows)('at++')} = row; }`;
  const write = `${runOfRow(writing)}
    ${keepEmpty ?? ''}
    for (let element = first; element < last; element++, at++) {
      ${kernel.array(rows)('at')} = row;
      ${copy.join('\n')}
    }`;
  const statements = `let at = (output[span] ?? tag) | 0;\n${writing.forEachRow(write)}\noutput[span] = at;`;
  await runSpans(writing.build('spread', statements), placed, execution);
  return { rows, arrays, empties };
}

/** The arrays that have an item for each element. */
function arraysOf(elements: Vector): TypedArray[] {
  if (elements.kind !== 'numbers') return [elements.codes];
  return elements.nulls ? [elements.values, elements.nulls] : [elements.values];
}

/** The reverse of `arraysOf`. */
function withArrays(elements: Vector, [items, nulls]: readonly TypedArray[]): Vector {
  if (elements.kind !== 'numbers') return { ...elements, codes: items as CodeArray };
  return { ...elements, values: items as NumberArray, nulls: nulls as Uint8Array | undefined };
}

function withOutput(view: View, output: string, vector: Vector): View {
  const name = unusedName(view.table, output);
  const outputs = new Map([...view.outputs, [output, column(name)]]);
  return { ...view, table: withColumns(view.table, [[name, { vector: () => vector }]]), outputs };
}

function valuesOfLists({ offsets, codes, dictionary }: ListVector): Nested {
  return { offsets, elements: { kind: 'coded', type: 'STRING', codes, dictionary } };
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
  if (isWorthKeeping) return { ...elementsOfArrays(dictionary, scope), codes };
  return { ...flattenEntries(dictionary, type, usedCodes(codes, dictionary.size), scope), codes };
}
