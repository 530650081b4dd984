/** A first or last aggregator's state is a value with its time, so that rolled-up rows can be compared again. */
import { converter } from '../../../base/cast.js';
import { type ColumnType, elementOf, isArray, isNumeric, JSON_TYPE, type Value } from '../../../base/types.js';
import type { Table } from '../../../segment/table.js';
import { PAIR_TYPES, type PairedType, pairedTypeOf, type TimePair } from '../../../sketch/time-pair.js';
import type { FunctionDefinition } from '../../definition.js';
import { call, cast, doubleLiteral, type Expr, longLiteral } from '../../expr.js';
import { javaText } from '../conversion.js';

export const timePair = (time: Expr, value: Expr, type: PairedType): Expr => call('time_pair', [time, value], type);

/** A pair that is taken apart at once is never made. */
export function valueOfPair(pair: Expr): Expr {
  return pair.kind === 'call' && pair.name === 'time_pair' ? pair.args[1] : call('pair_value', [pair]);
}

/** Cuts text to at most `mostBytes` of UTF-8, between characters. */
function chop(text: string, mostBytes: number): string {
  if (text.length * 3 <= mostBytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(mostBytes)).read);
}

const CONVERSIONS = ['convert', 'coerce', 'as_computed'];

/** A column that is only converted, as SQL converts each to the table's type, is still a column. */
function isMissingColumn(expr: Expr, table: Table): boolean {
  if (expr.kind === 'each') return isMissingColumn(expr.body, table);
  if (expr.kind === 'call') return CONVERSIONS.includes(expr.name) && isMissingColumn(expr.args[0], table);
  return expr.kind === 'column' ? !table.columns.has(expr.name) : expr.kind === 'literal' && expr.value === null;
}

export const TIME_PAIR_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    name: 'time_pair',
    arity: [2, 2],
    implement: (_, type: PairedType) => ({
      type: PAIR_TYPES[type],
      acceptsNull: true,
      argTypes: ['DOUBLE', type],
      run: (time: number | null, value: Value): TimePair | null => (time === null ? null : { time, value }),
    }),
  },
  { name: 'pair_time', arity: [1, 1], implement: () => ({ type: 'DOUBLE', run: (pair: TimePair) => pair.time }) },
  {
    name: 'pair_value',
    arity: [1, 1],
    implement: ([pair]) => ({ type: pairedTypeOf(pair.type) ?? 'STRING', run: (pair: TimePair) => pair.value }),
  },
  {
    name: 'time_of_input',
    arity: [2, 2],
    expand: ([input, time], { describe, table }) => {
      // Druid passes over the segments that lack the column, but not if it reads the column through an expression.
      if (isMissingColumn(input, table)) return doubleLiteral(null);
      return pairedTypeOf(describe(input).type) ? call('pair_time', [input]) : time;
    },
  },
  {
    name: 'value_of_input',
    arity: [1, 1],
    expand: ([input], { describe }, type: ColumnType) => {
      const { type: inputType, isMultiValue } = describe(input);
      if ((isArray(inputType) || inputType === JSON_TYPE) && type === 'STRING') return call('as_java_text', [input]);
      if (isMultiValue || isArray(inputType)) return call('list_as_one_value', [input], type);
      return cast(pairedTypeOf(inputType) ? call('pair_value', [input]) : input, type);
    },
  },
  {
    // Java's text for a list, which is what Druid keeps of a multi-value cell.
    name: 'list_as_one_value',
    arity: [1, 1],
    takesArray: () => true,
    implement: ([list], type: ColumnType) => {
      const convert = converter(elementOf(list.type), type);
      const textOf = (values: Value[]) => (isNumeric(type) ? null : javaText(values, list.type));
      return { type, run: (values: Value[]) => (values.length === 1 ? convert(values[0]) : textOf(values)) };
    },
  },
  {
    name: 'as_java_text',
    arity: [1, 1],
    implement: ([{ type }]) => ({ type: 'STRING', run: (value: Value) => javaText(value, type) }),
  },
  {
    name: 'first_of_input',
    arity: [1, 1],
    expand: ([input], { describe }) => {
      const { type, isMultiValue } = describe(input);
      return isMultiValue || isArray(type) ? call('array_offset', [input, longLiteral(0)]) : input;
    },
  },
  {
    name: 'chop',
    arity: [1, 1],
    implement: (_, mostBytes: number) => ({ type: 'STRING', run: (text: string) => chop(text, mostBytes) }),
  },
];
