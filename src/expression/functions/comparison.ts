/** The comparison operators. A string beside a number is compared as a double. */
import { compareScalars, naturalOrder } from '../../base/compare.js';
import { compareDoubles } from '../../base/double.js';
import { firstIndex } from '../../base/search.js';
import { type ColumnType, isArray, JSON_TYPE, type Value } from '../../base/types.js';
import { type ByteDictionary, NULL_CODE } from '../../segment/dictionary.js';
import { testCode } from '../code.js';
import { type Argument, CONDITION, commonTypeOf, type FunctionDefinition, type Implementation } from '../definition.js';
import { and, call, isNull, not } from '../expr.js';
import { operandType } from './arithmetic.js';
import { documented } from './define.js';
import { byRowType } from './row-type.js';

interface Comparison {
  readonly symbol: '==' | '<' | '<=' | '>' | '>=';
  readonly summary: string;
  holds(order: number): boolean;
  /** Written so that a NaN on the left is greater than any number, as in Java's order of doubles. */
  inline(a: string, b: string): string;
  /** For a double against 0.0, where `inline` would put -0.0 on the wrong side. */
  againstZero?(a: string): string;
}

const isNegative = (a: string) => `((${a} < 0) | Object.is(${a}, -0))`;

const OPERATORS: readonly Comparison[] = [
  { symbol: '==', summary: 'Equal.', holds: (order) => order === 0, inline: (a, b) => `${a} === ${b}` },
  {
    symbol: '<',
    summary: 'Less.',
    holds: (order) => order < 0,
    inline: (a, b) => `${a} < ${b}`,
    againstZero: isNegative,
  },
  { symbol: '<=', summary: 'Less or equal.', holds: (order) => order <= 0, inline: (a, b) => `${a} <= ${b}` },
  { symbol: '>', summary: 'Greater.', holds: (order) => order > 0, inline: (a, b) => `!(${a} <= ${b})` },
  {
    symbol: '>=',
    summary: 'Greater or equal.',
    holds: (order) => order >= 0,
    inline: (a, b) => `!(${a} < ${b})`,
    againstZero: (a) => `!${isNegative(a)}`,
  },
];

function comparedAs(args: readonly Argument[]): ColumnType {
  const areWhole = args.every(({ type }) => isArray(type)) || args.every(({ type }) => type === JSON_TYPE);
  return areWhole ? commonTypeOf(args) : operandType(args);
}

function implement({ symbol, holds, inline, againstZero }: Comparison, args: readonly Argument[]): Implementation {
  const type = comparedAs(args);
  const signature = { ...CONDITION, argTypes: [type] };
  const { constant } = args[1];
  // Against any other constant, NaN and -0.0 fall on the same side in JavaScript's order as in Java's.
  const isOrdinaryBound = typeof constant === 'number' && constant !== 0 && !Number.isNaN(constant);
  if (type === 'LONG' || (type === 'DOUBLE' && (symbol === '==' || isOrdinaryBound))) {
    return { ...signature, isTest: true, inline };
  }
  if (type === 'DOUBLE' && Object.is(constant, 0)) {
    if (!againstZero) return { ...signature, isTest: true, inline };
    return { ...signature, emit: ([a]) => testCode(againstZero(a.value), a.isNull, a.isPure) };
  }
  if (type === 'DOUBLE') return { ...signature, run: (a: number, b: number) => Number(holds(compareDoubles(a, b))) };
  const compare = naturalOrder(type);
  const run = (a: Value, b: Value) => Number(holds(compare(a, b)));
  if (typeof constant !== 'string' || type !== 'STRING') return { ...signature, run };
  return { ...signature, run, overDictionary: (dictionary) => codesWhere(holds, dictionary, constant) };
}

function codesWhere(holds: Comparison['holds'], dictionary: ByteDictionary, bound: string) {
  const { from, to } = codesEqualTo(dictionary, bound);
  const first = holds(0) ? from : to;
  const last = holds(0) ? to : from;
  return { from: holds(-1) ? NULL_CODE : first, to: holds(1) ? dictionary.size : last };
}

/** The code of `text` as a range of one or, when the dictionary lacks it, the empty range where it would be. */
export function codesEqualTo(dictionary: ByteDictionary, text: string): { from: number; to: number } {
  const isReached = (code: number) => compareScalars(dictionary.get(code) as string, text) >= 0;
  const from = firstIndex(NULL_CODE + 1, dictionary.size, isReached);
  return { from, to: from < dictionary.size && dictionary.get(from) === text ? from + 1 : from };
}

export const COMPARISONS: readonly FunctionDefinition[] = [
  ...OPERATORS.map(
    (operator): FunctionDefinition => ({
      name: operator.symbol,
      arity: [2, 2],
      doc: { usage: `a ${operator.symbol} b`, summary: operator.summary },
      implement: byRowType((args) => implement(operator, args), CONDITION),
    }),
  ),
  {
    name: '!=',
    arity: [2, 2],
    doc: { usage: 'a != b', summary: 'Not equal.' },
    expand: (args) => not(call('==', args)),
  },
  {
    ...documented('notdistinctfrom(a, b)', '1 when the values are equal or both null, and 0 otherwise.'),
    expand: (args) => call('coalesce', [call('==', args), and(args.map(isNull))]),
  },
  {
    ...documented('isdistinctfrom(a, b)', '0 when the values are equal or both null, and 1 otherwise.'),
    expand: (args) => not(call('notdistinctfrom', args)),
  },
];
