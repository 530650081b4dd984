/** Compiles the folds whose state is a JavaScript value, which each lane keeps in an array by slot. */
import { BIT_SET_REDUCER, type BitSet, countMembers, numbersOfMembers } from '../../aggregate/bit-set.js';
import { EXPRESSION_REDUCER } from '../../aggregate/expression-reducer.js';
import type { FoldOf, Reducer } from '../../aggregate/fold.js';
import { type ReducerSite, reducerFunctions } from '../../aggregate/reducers.js';
import { portable } from '../../base/portable.js';
import type { Value } from '../../base/types.js';
import { bindFunction } from '../../expression/bind.js';
import { type Bound, describe } from '../../expression/bound.js';
import { boxed } from '../../expression/code.js';
import type { Domain } from '../../expression/domain.js';
import { and, type Expr, isNull, not, TRUE } from '../../expression/expr.js';
import { staysOnThread } from '../../expression/generate.js';
import { vectorOf } from '../../segment/build-vector.js';
import { lazyColumn } from '../../segment/table.js';
import { gatherInto } from '../../segment/take.js';
import type { NumberVector, Range } from '../../segment/vector.js';
import { isPlainNumber, isWorthTabulating, tabulate } from '../evaluate.js';
import { rowsIn } from '../spans.js';
import type { Accumulators, Outcome, ResultReader } from './accumulators.js';
import { guarded } from './cells.js';

/** Beyond this, the bits cost more to clear and to read than the rows cost to add. */
export const MOST_BITS_PER_ROW = 16;
/** An accumulator up to this size has bounds that let a step add to it without checking for overflow. */
const LARGEST_USUAL_LONG = 2 ** 52;

export function reduce(fold: FoldOf<'reduce'>, loop: Accumulators): ResultReader {
  const { reducer: name, options, filter, mergesStates } = fold;
  const bounds = fold.inputs.map((input) => loop.bind(input));
  const site = { name, options, inputs: bounds.map(describe), mergesStates };
  const { type, skipsNull, ofSet } = reducerFunctions.make(site).reducer;
  if (ofSet && suitsBitSets(bounds[0], loop)) return reduceSets(bounds[0], filter, { type, ofSet }, loop);

  const reducer = declareReducer(site, loop);
  const codes = bounds.map((bound) => loop.generator.generate(bound));
  const weight = loop.weightOf(filter, skipsNull ? codes[0] : undefined);
  const update = reducer.add(codes.map((code) => (skipsNull ? code.value : boxed(code))));
  loop.layout.updates.push(() => guarded(weight, update));
  return (outcome) => lazyColumn(() => vectorOf(type, reducer.merged(outcome), loop.execution.scope));
}

/** Gives the reducer a place in the loop. */
function declareReducer(site: ReducerSite, loop: Accumulators) {
  const { kernel } = loop.generator;
  const functions = portable(reducerFunctions, site);
  const { type, create, merge, isPerSegment } = functions.value.reducer;
  if (staysOnThread(type) || site.inputs.some((input) => input.constant && staysOnThread(input.type)))
    kernel.keepLocal();
  loop.isPerSegment ||= Boolean(isPerSegment && !site.mergesStates);
  const index = loop.reducers.length;
  const reducer = kernel.capture(functions, site.name);
  const add = kernel.declare('add', `${reducer}.add`);
  const states = kernel.declare(
    'states',
    `output[${index}] ??= new Array(${kernel.number(loop.grouping.slotCount)}).fill(undefined)`,
  );
  loop.reducers.push({ reducer, states });
  const mergeSlot = (lanes: ReturnType<Outcome['statesOf']>, slot: number) => {
    let state: Value | undefined;
    for (const { [slot]: other } of lanes) {
      if (other !== undefined) state = state === undefined ? other : merge(state, other);
    }
    return state === undefined ? create() : state;
  };
  return {
    type,
    index,
    /** The text of the current slot's state. */
    state: `${states}[slot]`,
    /** The statement that adds one row's values. */
    add: (values: readonly string[]) => `{
      const state = ${states}[slot];
      const updated = ${add}(${[`state === undefined ? ${reducer}.create() : state`, ...values].join(', ')});
      if (updated !== state) ${states}[slot] = updated;
    }`,
    /** The state of each group. */
    merged: ({ groupCount, statesOf, slotOf }: Outcome) => {
      const lanes = statesOf(index);
      return Array.from({ length: groupCount }, (_, group) => mergeSlot(lanes, slotOf(group)));
    },
  };
}

function suitsBitSets(input: Bound, { generator, grouping: { view, slotCount }, execution }: Accumulators): boolean {
  if (!isPlainNumber(input) || !isWorthTabulating(input, view, execution)) return false;
  return generator.domainOf(input).size * slotCount <= rowsIn(view.spans) * MOST_BITS_PER_ROW;
}

/** Gives each group the set of the indexes in the domain that its rows have. */
function markDomain(domain: Domain, filter: Expr | undefined, loop: Accumulators) {
  const marks = declareReducer({ name: BIT_SET_REDUCER.name, options: domain.size, inputs: [] }, loop);
  const update = guarded(loop.weightOf(filter), marks.add([domain.index()]));
  loop.layout.updates.push(() => update);
  return marks.merged as (outcome: Outcome) => BitSet[];
}

/** The input must be a column with one index in its domain for each value. */
export function countDistinct({ input, filter }: FoldOf<'countDistinct'>, loop: Accumulators): ResultReader {
  const isCounted = and([filter ?? TRUE, not(isNull(input))]);
  const setsOf = markDomain(loop.generator.domainOf(loop.bind(input)), isCounted, loop);
  return (outcome) => lazyColumn(() => vectorOf('LONG', setsOf(outcome).map(countMembers), loop.execution.scope));
}

/** A row only marks its combination of input. The values are computed afterwards, and each state is made in one go. */
function reduceSets(
  input: Bound,
  filter: Expr | undefined,
  { type, ofSet }: Required<Pick<Reducer, 'type' | 'ofSet'>>,
  loop: Accumulators,
): ResultReader {
  const { execution, grouping } = loop;
  const domain = loop.generator.domainOf(input);
  const setsOf = markDomain(domain, filter, loop);
  return async (outcome) => {
    const { scope } = execution;
    const conditions = filter ? [...grouping.view.conditions, filter] : grouping.view.conditions;
    const { values: vector, positions } = await tabulate(input, { ...grouping.view, conditions }, execution);
    const { values, nulls } = vector as NumberVector;
    const numbers = gatherInto(values, positions, scope.allocate(Float64Array, domain.size));
    if (nulls)
      for (let index = 0; index < numbers.length; index++) if (nulls[positions[index]]) numbers[index] = Number.NaN;
    const room = scope.allocate(Float64Array, domain.size);
    const states = setsOf(outcome).map((set) => ofSet(numbersOfMembers(set, numbers, room)));
    return lazyColumn(() => vectorOf(type, states, scope));
  };
}

/**
 * An accumulator that is a plain number stays in a cell, where a step costs no more than its arithmetic. Otherwise the
 * cell is NaN, and the reducer has the accumulator, or no row has come yet.
 */
export function accumulate(
  { initial, step, maxSizeBytes, filter }: FoldOf<'accumulate'>,
  loop: Accumulators,
): ResultReader {
  const { generator, layout, execution } = loop;
  const first = loop.bind(initial);
  const reducer = declareReducer(
    { name: EXPRESSION_REDUCER.name, options: maxSizeBytes, inputs: [describe(first)] },
    loop,
  );
  const stepFrom = (range?: Range) => {
    const lambda = bindFunction(step, [{ type: first.type, range }], loop.grouping.view.table, execution.lookups);
    return boxed(generator.apply(lambda, ['accumulator']));
  };
  const held = `${reducer.state} === undefined ? ${boxed(generator.generate(first))} : ${reducer.state}[0]`;
  const weight = loop.weightOf(filter);
  const numberCell = layout.add(Number.NaN);
  const advance = (cell: string, accumulator: string, next: string, release = '') => `{
    const accumulator = ${accumulator};
    const stepped = ${next};
    if (typeof stepped === 'number' && !Number.isNaN(stepped)) { ${cell} = stepped; ${release} }
    else { ${cell} = NaN; ${reducer.add(['stepped'])} }
  }`;
  // The step is written twice, so that V8 sees nothing but a double on the way from a cell to a cell.
  const isLong = first.type === 'LONG';
  const usualStep = stepFrom(isLong ? { min: -LARGEST_USUAL_LONG, max: LARGEST_USUAL_LONG } : undefined);
  const anyStep = isLong ? stepFrom() : usualStep;
  const update = (cell: string) => `{
    if (Math.abs(${cell}) <= ${LARGEST_USUAL_LONG}) ${advance(cell, cell, usualStep)}
    else ${advance(cell, `Number.isNaN(${cell}) ? (${held}) : ${cell}`, anyStep, `${reducer.state} = undefined;`)}
  }`;
  layout.updates.push((cell) => guarded(weight, update(cell(numberCell))));
  return ({ groupCount, statesOf, inLane, slotOf }) =>
    lazyColumn(() => {
      const lanes = statesOf(reducer.index);
      const accumulatorsOf = (slot: number) =>
        lanes.flatMap((states, lane) => {
          const number = inLane(lane, slot, numberCell) ?? Number.NaN;
          return Number.isNaN(number) ? ((states[slot] as Value[] | undefined) ?? []) : [number];
        });
      const lists = Array.from({ length: groupCount }, (_, group) => accumulatorsOf(slotOf(group)));
      return vectorOf(reducer.type, lists, execution.scope);
    });
}
