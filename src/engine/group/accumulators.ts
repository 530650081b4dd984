/** Compiles each fold into statements of the aggregation loop, and reads its result afterwards. */
import type { Fold, FoldOf } from '../../aggregate/fold.js';
import { addLongs, multiplyLongs } from '../../base/long.js';
import type { NumericType, Value } from '../../base/types.js';
import { bind, bindCondition } from '../../expression/bind.js';
import type { Bound } from '../../expression/bound.js';
import { ALWAYS, allOf, type Code, NEVER, negate, plus, truthOf } from '../../expression/code.js';
import { cast, type Expr } from '../../expression/expr.js';
import type { Generator } from '../../expression/generate.js';
import { vectorOf } from '../../segment/build-vector.js';
import { type Column, lazyColumn, type Table, takeRows } from '../../segment/table.js';
import { takeOrNull } from '../../segment/take.js';
import { isInt32, type Range, safeRange } from '../../segment/vector.js';
import { evaluate } from '../evaluate.js';
import type { Execution } from '../execution.js';
import { rowsIn } from '../spans.js';
import { CellLayout, guarded } from './cells.js';
import type { Grouping } from './grouping.js';
import { accumulate, countDistinct, reduce } from './reductions.js';

/** The merged state, once every row has been added. */
export interface Outcome {
  readonly groupCount: number;
  /** One cell of each group. */
  read(cell: number): Float64Array;
  /** What one lane left in a cell that is never merged. Slots that the lanes share count as the first lane's. */
  inLane(lane: number, slot: number, cell: number): number | undefined;
  /** Each lane's states of one reducer, by slot. A slot that no row reached has none. */
  statesOf(reducer: number): readonly (readonly (Value | undefined)[])[];
  slotOf(group: number): number;
}

export interface GroupMark {
  readonly cell: number;
  /** An empty slot's cell is 0 if this holds, and otherwise -0. */
  readonly isCount: boolean;
}

export type ResultReader = (outcome: Outcome) => Column | Promise<Column>;

/** About the square root of the greatest safe integer. */
const HALF = 2 ** 26;

const COMPARISONS = { min: '<', max: '>', first: '<', last: '>=' };
const REVERSED_TIES = { first: '<=', last: '>' };

export class Accumulators {
  readonly layout = new CellLayout();
  /** Statements that come first for each row, and declare what the updates use. */
  readonly preamble: string[] = [];
  /** The names in the loop of each reducer, and of its states by slot. */
  readonly reducers: { readonly reducer: string; readonly states: string }[] = [];
  isPerSegment = false;
  /** The preamble and the amounts of the totals can be computed for any row, and fit 32 bits. */
  isMaskable = true;
  /** A cell to which every row adds a number that is not -0. */
  private sumOfEveryRow: number | undefined;
  private readonly table: Table;
  private readonly rowCount: number;

  constructor(
    readonly generator: Generator,
    readonly grouping: Pick<Grouping, 'view' | 'keys' | 'slotCount'>,
    readonly execution: Execution,
  ) {
    this.table = grouping.view.table;
    this.rowCount = rowsIn(grouping.view.spans);
  }

  add(fold: Fold): ResultReader {
    switch (fold.kind) {
      case 'count':
        return this.count(fold);
      case 'reduce':
        return reduce(fold, this);
      case 'accumulate':
        return accumulate(fold, this);
      case 'countDistinct':
        return countDistinct(fold, this);
      case 'first':
      case 'last':
        return this.pick(fold);
      default:
        return this.arithmetic(fold);
    }
  }

  /**
   * Chooses what tells the groups from the empty slots, after the last `add`. A sum that starts at -0 does so at no cost,
   * since adding anything else to that changes it. Otherwise each slot counts its rows.
   */
  markGroups(masksRows: boolean): GroupMark {
    const { layout, sumOfEveryRow } = this;
    if (sumOfEveryRow === undefined || masksRows) return { cell: layout.total('1'), isCount: true };
    layout.identities[sumOfEveryRow] = -0;
    return { cell: sumOfEveryRow, isCount: false };
  }

  bind(expr: Expr): Bound {
    return bind(expr, this.table, this.execution.lookups);
  }

  /** The name of a number that is 1 when the row passes the filter and has a value, or `1` when every row does. */
  weightOf(filter: Expr | undefined, input?: Code): string {
    const condition = filter && this.generator.generate(bindCondition(filter, this.table, this.execution.lookups));
    const tests = [condition ? truthOf(condition).isTrue : ALWAYS, negate(input?.isNull ?? NEVER)];
    const isPure = (condition?.isPure ?? true) && (input?.isPure ?? true);
    this.isMaskable &&= isPure;
    const test = allOf(tests, isPure);
    if (test === ALWAYS) return '1';
    const weight = this.generator.kernel.newName('weight');
    this.preamble.push(`const ${weight} = +${test};`);
    return weight;
  }

  private count({ filter }: FoldOf<'count'>): ResultReader {
    const cell = this.layout.total(this.weightOf(filter));
    const range = { min: 0, max: this.rowCount };
    return ({ read }) => lazyColumn(() => ({ kind: 'numbers', type: 'LONG', values: read(cell), range }));
  }

  private arithmetic({ kind, type, input, filter }: FoldOf<'sum' | 'min' | 'max'>): ResultReader {
    const bound = this.bind(cast(input, type));
    const range = kind === 'sum' ? rangeOfSum(bound.range, this.rowCount) : bound.range;
    if (type === 'LONG' && !range) {
      if (bound.range && this.rowCount < HALF) return this.sumInHalves(bound, filter);
      return this.add({ kind: 'reduce', reducer: 'wideLong', inputs: [cast(input, type)], options: kind, filter });
    }
    const code = this.generator.generate(bound);
    const weight = this.weightOf(filter, code);
    // Only the one group of an aggregation without keys can have no rows.
    const isNeverNull = weight === '1' && this.grouping.keys.length > 0;
    const countCell = isNeverNull ? undefined : this.layout.total(weight);
    // Masking with the weight saves a branch. Multiplying by it would not: V8 branches to check for -0.
    const canMask = code.isPure && (weight === '1' || isInt32(bound.range));
    this.isMaskable &&= isInt32(bound.range);
    const canMarkGroups = kind === 'sum' && isNeverNull;
    // Adding 0 turns -0 into 0.
    const value = canMarkGroups ? `(${code.value} + 0)` : code.value;
    const valueCell =
      kind === 'sum' && type === 'LONG' && canMask
        ? this.layout.total(weight === '1' ? value : `(${value} & (0 - ${weight}))`)
        : this.combiningCell(kind, type, value, weight);
    if (canMarkGroups) this.sumOfEveryRow ??= valueCell;
    return (outcome) => lazyColumn(() => this.readNumbers(outcome, type, valueCell, countCell, range));
  }

  /** For longs that are exact as doubles when their sum may not be. The sums of their high and low bits are. */
  private sumInHalves(bound: Bound, filter: Expr | undefined): ResultReader {
    const { layout, generator, execution } = this;
    const code = generator.generate(bound);
    const weight = this.weightOf(filter, code);
    const [whole, high] = [generator.kernel.newName('whole'), generator.kernel.newName('high')];
    this.preamble.push(`const ${whole} = ${weight} === 0 ? 0 : ${code.value};`);
    this.preamble.push(`const ${high} = Math.floor(${whole} * ${1 / HALF});`);
    this.isMaskable = false;
    const cells = [layout.total(weight), layout.total(high), layout.total(`${whole} - ${high} * ${HALF}`)];
    return ({ read }) =>
      lazyColumn(() => {
        const [counts, highs, lows] = cells.map(read);
        const sumOf = (count: number, group: number) =>
          count === 0 ? null : addLongs(multiplyLongs(highs[group], HALF), lows[group]);
        return vectorOf('LONG', Array.from(counts, sumOf), execution.scope);
      });
  }

  private combiningCell(kind: 'sum' | 'min' | 'max', type: NumericType, value: string, weight: string): number {
    const identities = { sum: 0, min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };
    const index = this.layout.add(identities[kind]);
    const combine = (target: string, amount: string) => {
      if (kind === 'sum') return `${target} = ${type === 'FLOAT' ? 'Math.fround' : ''}(${plus(target, amount)});`;
      if (type !== 'LONG') return `${target} = Math.${kind}(${target}, ${amount});`;
      return `{ const value = ${amount}; if (value ${COMPARISONS[kind]} ${target}) ${target} = value; }`;
    };
    this.layout.updates.push((cell) => guarded(weight, combine(cell(index), value)));
    this.layout.merges.push((cell, other) => combine(cell(index), other(index)));
    return index;
  }

  private readNumbers(outcome: Outcome, type: NumericType, valueCell: number, countCell?: number, range?: Range) {
    const values = outcome.read(valueCell);
    const counts = countCell === undefined ? undefined : outcome.read(countCell);
    const nulls = counts?.includes(0) ? this.execution.scope.zeros(Uint8Array, values.length) : undefined;
    for (let group = 0; counts && nulls && group < values.length; group++) {
      if (counts[group] !== 0) continue;
      nulls[group] = 1;
      values[group] = 0;
    }
    return { kind: 'numbers', type, values, nulls, range: type === 'LONG' ? range : undefined } as const;
  }

  /** Remembers only the row, and computes the value for the rows that won. */
  private pick({ kind, input, by, filter, reversesTies }: FoldOf<'first' | 'last'>): ResultReader {
    const code = this.generator.generate(this.bind(cast(by, 'DOUBLE')));
    const weight = this.weightOf(filter, code);
    const bestCell = this.layout.add(kind === 'first' ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY);
    const rowCell = this.layout.add(-1);
    const offer = (cell: (index: number) => string, key: string, row: string) => `{
      const key = ${key};
      if (key ${(reversesTies ? REVERSED_TIES : COMPARISONS)[kind]} ${cell(bestCell)}) { ${cell(bestCell)} = key; ${cell(rowCell)} = ${row}; }
    }`;
    this.layout.updates.push((cell) => guarded(weight, offer(cell, code.value, 'row')));
    this.layout.merges.push((cell, other) => offer(cell, other(bestCell), other(rowCell)));
    const bound = this.bind(input);
    return async ({ read }) => {
      const { scope } = this.execution;
      const winners = Int32Array.from(read(rowCell));
      const table = takeRows(this.table, scope.copy(winners.filter((row) => row >= 0)), scope);
      const values = await evaluate(bound, table, this.execution);
      let found = 0;
      const positions = winners.map((row) => (row < 0 ? -1 : found++));
      return lazyColumn(() => takeOrNull(values, positions, scope));
    };
  }
}

/** Doubles add longs exactly only while every partial sum is a safe integer. */
function rangeOfSum(range: Range | undefined, rowCount: number): Range | undefined {
  return range && safeRange(Math.min(0, range.min * rowCount), Math.max(0, range.max * rowCount));
}
