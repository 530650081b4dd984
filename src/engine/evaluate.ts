/** Computes expressions into vectors. */
import { fillAscending } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import { isNumeric, type NumericType, type Value } from '../base/types.js';
import { bind } from '../expression/bind.js';
import { type Bound, type BoundOf, columnsIn, vectorOfColumn } from '../expression/bound.js';
import { boxed, NEVER } from '../expression/code.js';
import { columnsOf, type Expr } from '../expression/expr.js';
import { staysOnThread } from '../expression/generate.js';
import { vectorOf } from '../segment/build-vector.js';
import { ByteDictionary, NULL_CODE } from '../segment/dictionary.js';
import { type Column, pickedColumn, type Table, tableOf, takeRows } from '../segment/table.js';
import { takeVector } from '../segment/take.js';
import { type CodedVector, numberArrayKind, type Vector } from '../segment/vector.js';
import type { Execution } from './execution.js';
import { evaluateOverDictionary } from './multi-value.js';
import { RowLoop } from './row-loop.js';
import { narrow } from './select-rows.js';
import { lanesOf, rowsIn, runSpans } from './spans.js';
import { isWhole, type View, viewOf } from './view.js';

const LARGEST_TABULATED_DOMAIN = 2 ** 24;

/** The view's rows and columns, as a table. */
export async function materialize(source: View, execution: Execution): Promise<Table> {
  const { table, outputs } = await narrow(source, execution);
  const columns = new Map<string, Column>();
  for (const [name, expr] of outputs) columns.set(name, await columnOf(expr, table, execution));
  return { rowCount: table.rowCount, columns };
}

/** A column of the table stays as lazy as it was. */
export async function columnOf(expr: Expr, table: Table, execution: Execution): Promise<Column> {
  const existing = expr.kind === 'column' ? table.columns.get(expr.name) : undefined;
  if (existing) return existing;
  const vector = await evaluate(bind(expr, table, execution.lookups), table, execution);
  return { vector: () => vector };
}

/** The value for every row of the table. */
export async function evaluate(bound: Bound, table: Table, execution: Execution): Promise<Vector> {
  if (bound.kind === 'column') return vectorOfColumn(bound, table);
  if (bound.kind === 'literal' && !bound.isMultiValue) return repeated(bound, table.rowCount, execution.scope);
  const view = viewOf(table);
  const lists = await evaluateOverDictionary(bound, table, execution);
  if (lists) return lists;
  if (isPlainNumber(bound)) return evaluateNumbers(bound, view, execution);
  if (!isWorthTabulating(bound, view, execution)) return evaluateValues(bound, view, execution);
  const { values, positions } = await tabulate(bound, view, execution);
  const rows = execution.scope.allocate(Int32Array, table.rowCount);
  const loop = new RowLoop(view, execution);
  const position = loop.kernel.array(positions)(loop.generator.domainOf(bound).index());
  await loop.run('lookUp', `${loop.kernel.array(rows)('row')} = ${position};`);
  return takeVector(values, rows, execution.scope);
}

function repeated({ type, constant }: BoundOf<'literal'>, rowCount: number, scope: Scope): Vector {
  return takeVector(vectorOf(type, [constant], scope), scope.zeros(Uint8Array, rowCount), scope);
}

/** Whether the value is always a JavaScript number. */
export function isPlainNumber({ type, range }: Bound): boolean {
  return isNumeric(type) && (type !== 'LONG' || range !== undefined);
}

async function evaluateNumbers(bound: Bound, view: View, execution: Execution): Promise<Vector> {
  const { scope } = execution;
  const type = bound.type as NumericType;
  const range = type === 'LONG' ? bound.range : undefined;
  const loop = new RowLoop(view, execution);
  const { isNull, value } = loop.generator.generate(bound);
  const values = scope.allocate(numberArrayKind(type, range), view.table.rowCount);
  const nulls = isNull === NEVER ? undefined : scope.zeros(Uint8Array, values.length);
  const target = loop.kernel.array(values)('row');
  const ifNull = nulls ? `if (${isNull}) { ${loop.kernel.array(nulls)('row')} = 1; ${target} = 0; } else ` : '';
  await loop.run('numbers', `${ifNull}${target} = ${value};`);
  return { kind: 'numbers', type, values, nulls: nulls?.includes(1) ? nulls : undefined, range };
}

async function evaluateValues(bound: Bound, view: View, execution: Execution): Promise<Vector> {
  if (bound.type === 'STRING' && !bound.isMultiValue) return evaluateStrings(bound, view, execution);
  const loop = new RowLoop(view, execution);
  if (staysOnThread(bound.type)) loop.kernel.keepLocal();
  const lanes = await loop.run<Value>('values', `output.push(${boxed(loop.generator.generate(bound))});`);
  return vectorOf(bound.type, ([] as Value[]).concat(...lanes), execution.scope);
}

/** Each lane numbers its own strings, so that a worker returns each only once. */
async function evaluateStrings(bound: Bound, view: View, execution: Execution): Promise<Vector> {
  const { scope } = execution;
  const loop = new RowLoop(view, execution);
  const numbers = scope.allocate(Int32Array, view.table.rowCount);
  const body = `const value = ${boxed(loop.generator.generate(bound))};
    if (value !== previous) {
      previous = value;
      number = known.get(value);
      if (number === undefined) known.set(value, (number = known.size));
    }
    ${loop.kernel.array(numbers)('row')} = number;`;
  const kernel = loop.build(
    'strings',
    `const known = (output[0] ??= new Map());\nlet previous, number;\n${loop.forEachRow(body)}`,
  );
  const lanes = lanesOf(view.spans, execution);
  const outputs = await runSpans<Map<Value, number>>(kernel, lanes, execution);
  const strings: Value[] = [];
  lanes.forEach((spans, lane) => {
    const first = strings.length;
    for (const text of outputs[lane].at(0)?.keys() ?? []) strings.push(text);
    if (first > 0) for (const { from, to } of spans) for (let row = from; row < to; row++) numbers[row] += first;
  });
  return takeVector(vectorOf('STRING', strings, scope), numbers, scope);
}

/** Whether the expression can meet far fewer combinations of input than the view has rows, or has them listed already. */
export function isWorthTabulating(bound: Bound, view: View, execution: Execution): boolean {
  const { size } = new RowLoop(view, execution).generator.domainOf(bound);
  const rowCount = rowsIn(view.spans);
  return size < Math.min(LARGEST_TABULATED_DOMAIN, onlyStoredInput(bound, view) ? rowCount : rowCount / 2);
}

export interface Tabulation {
  /** The result for each combination of input that some passing row has. */
  readonly values: Vector;
  /** By index in the expression's domain, the position in `values`. */
  readonly positions: Int32Array;
}

/** Whether some row of a coded column is null. A stored column is searched only once. */
export function hasNullCode(column: Column, scope: Scope): boolean {
  const { codes, dictionary } = column.vector() as CodedVector;
  const search = () => codes.includes(NULL_CODE);
  return column.isStored && dictionary instanceof ByteDictionary ? dictionary.index('null', scope, search) : search();
}

/** The stored, coded column that the expression reads in full, if it reads nothing else. */
function onlyStoredInput(bound: Bound, view: View) {
  const inputs = columnsIn(bound);
  if (inputs.length === 0 || !isWhole(view)) return undefined;
  const [{ name }] = inputs;
  const column = view.table.columns.get(name);
  const isOnlyInput = inputs.every((input) => input.name === name && !input.derivations);
  const vector = isOnlyInput && column?.isStored ? column.vector() : undefined;
  return column && vector?.kind === 'coded' ? { name, column, vector } : undefined;
}

/** The dictionary of such a column is the combinations of input: one row for each entry. */
function entriesOfOnlyInput(bound: Bound, view: View, scope: Scope) {
  const input = onlyStoredInput(bound, view);
  if (!input) return undefined;
  const { name, column, vector } = input;
  const codes = fillAscending(scope.allocate(Int32Array, vector.dictionary.size));
  // The null entry may be in no row, and a function need not be defined there.
  if (!hasNullCode(column, scope)) codes[NULL_CODE] = NULL_CODE + 1;
  return { table: tableOf(codes.length, [[name, { ...vector, codes }]]), codes, codesOfRows: vector.codes };
}

/**
 * For a costly expression that reads one stored column in full: a column that picks each row's value from those of the
 * entries. They are computed in order and once for all threads, and their bounds are then known.
 */
export async function columnByEntry(expr: Expr, view: View, execution: Execution): Promise<Column | undefined> {
  const { scope, lookups } = execution;
  const inputs = [...columnsOf(expr)].flatMap((name) => view.table.columns.get(name) ?? []);
  if (!inputs.some((input) => input.isStored && input.vector().kind === 'coded')) return undefined;
  const bound = bind(expr, view.table, lookups);
  const isWorthIt = new RowLoop(view, execution).generator.isCostly(bound);
  const entries = isWorthIt ? entriesOfOnlyInput(bound, view, scope) : undefined;
  if (!entries) return undefined;
  const values = await evaluate(bound, entries.table, execution);
  return pickedColumn({ vector: () => values }, () => entries.codesOfRows, scope);
}

/** Finds one row for each combination of input, and computes the expression for those rows alone. */
export async function tabulate(bound: Bound, view: View, execution: Execution): Promise<Tabulation> {
  const { scope } = execution;
  const loop = new RowLoop(view, execution);
  const domain = loop.generator.domainOf(bound);
  const entries = entriesOfOnlyInput(bound, view, scope);
  if (entries) return { values: await evaluate(bound, entries.table, execution), positions: entries.codes };
  const positions = scope.allocate(Int32Array, domain.size).fill(-1);
  // Any row will do, so threads may race. Reading first keeps them from fighting over a cache line.
  const example = loop.kernel.array(positions)('index');
  await loop.run('findExamples', `const index = ${domain.index()};\nif (${example} < 0) ${example} = row;`);
  const examples = scope.allocate(Int32Array, domain.size);
  let count = 0;
  for (let index = 0; index < positions.length; index++) {
    if (positions[index] >= 0) examples[count] = positions[index];
    positions[index] = positions[index] >= 0 ? count++ : 0;
  }
  const values = await evaluate(bound, takeRows(view.table, examples.subarray(0, count), scope), execution);
  return { values, positions };
}
