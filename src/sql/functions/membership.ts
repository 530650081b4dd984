/** Tests of what an array or a multi-value string holds. As filters on a column, they ask about each literal in turn. */
import { elementOf, type Value } from '../../base/types.js';
import { and, anyValue, call, type Expr, isNull, or } from '../../expression/expr.js';
import { containsElement, equalsValue, inList, type ValueList } from '../../expression/filter/equality.js';
import { expressionTypeOf, isSqlArray, type Typed } from '../types.js';
import { ELEMENT, LIST } from './arrays.js';
import { literalValue } from './constants.js';
import { exprsOf, giving, type Lowering, routine, summaryOf } from './define.js';
import type { Session, SqlFunction } from './definition.js';
import { columnUnder, subjectOf } from './filters.js';
import { unmarked } from './marked-arrays.js';
import { ARRAY, either, NUMBER, type Operand, orNull } from './operands.js';

/** The test as a native filter, where Druid plans one. */
type FilterForm = (args: readonly Typed[], session: Session) => Expr | undefined;

const SOUGHT = either(LIST, NUMBER);

/** The elements of a literal, unless it has none. Any other literal is its own only element. */
function elementsOf(sought: Typed): ValueList | undefined {
  const value = literalValue(sought);
  if (value === undefined || (value === null && isSqlArray(sought.type))) return undefined;
  const values: Value[] = Array.isArray(value) ? value : [value];
  return values.length === 0 ? undefined : { type: elementOf(expressionTypeOf(sought.type)), values };
}

function testsOfEach(holder: Typed, sought: Typed): Expr[] | undefined {
  const column = columnUnder(holder.expr);
  const list = elementsOf(sought);
  if (!column || !list) return undefined;
  return list.values.map((value) => {
    const match = { type: list.type, value };
    if (isSqlArray(holder.type)) return containsElement.of(column, match);
    return anyValue(value === null ? isNull(column) : equalsValue.of(column, match));
  });
}

const containsAll: FilterForm = ([holder, sought]) => {
  const tests = testsOfEach(holder, sought);
  return tests && and(tests);
};

const containsAny: FilterForm = ([a, b], session) => {
  const [holder, sought] = columnUnder(a.expr) ? [a, b] : [b, a];
  if (!isSqlArray(holder.type)) return columnUnder(holder.expr) && isListed([holder, sought], session);
  const tests = testsOfEach(holder, sought);
  return tests && or(tests);
};

const isListed: FilterForm = ([value, sought], session) => {
  const list = elementsOf(sought);
  return list && inList.of(subjectOf(value, session), list);
};

/** MV_CONTAINS takes null and an empty array for `[null]`, as no filter on an array does. */
const valuesContainAll: FilterForm = (args, session) =>
  isSqlArray(args[0].type) ? undefined : containsAll(args, session);

function membership(usage: string, operands: readonly Operand[], asFilter: FilterForm): SqlFunction {
  const native = usage.slice(0, usage.indexOf('(')).toLowerCase();
  const lower: Lowering = (_, { args, isFilter, session }) =>
    (isFilter && asFilter(args, session)) || call(native, exprsOf(args.map(unmarked)));
  return routine(usage, summaryOf(native), operands, giving('BOOLEAN', lower));
}

export const MEMBERSHIP: readonly SqlFunction[] = [
  membership('ARRAY_CONTAINS(array, a)', [LIST, SOUGHT], containsAll),
  membership('ARRAY_OVERLAP(array, other)', [LIST], containsAny),
  membership('MV_CONTAINS(values, a)', [LIST, SOUGHT], valuesContainAll),
  membership('MV_OVERLAP(values, other)', [LIST, SOUGHT], containsAny),
  membership('SCALAR_IN_ARRAY(a, array)', [ELEMENT, orNull(ARRAY)], isListed),
];
