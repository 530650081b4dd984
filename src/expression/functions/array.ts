/** Functions that build arrays and take them apart. Where an array is wanted, a scalar is an array of one. */
import { naturalOrder } from '../../base/compare.js';
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { arrayOf, type ColumnType, elementOf, isArray, isNumeric, type Long, type Value } from '../../base/types.js';
import {
  type Argument,
  commonTypeOf,
  constantOf,
  type FunctionDefinition,
  type Implementation,
} from '../definition.js';
import { compileRegex } from '../regex.js';
import { javaText } from './conversion.js';
import { alwaysNull, COUNT, documented, rememberLast, toInt } from './define.js';
import { byRowType } from './row-type.js';
import { checkArrayLength } from './sizes.js';

export type List = readonly Value[];

export const isFirst = (index: number) => index === 0;

export function arrayTypeOf({ type }: Argument): ColumnType {
  return isArray(type) ? type : arrayOf(type === 'FLOAT' ? 'DOUBLE' : type);
}

function elementAt(usage: string, summary: string, first: 0 | 1): FunctionDefinition {
  const implement = ([array]: readonly Argument[]): Implementation => ({
    type: elementOf(arrayTypeOf(array)),
    argTypes: [arrayTypeOf(array), 'LONG'],
    acceptsNull: true,
    run: (values: List | null, position: Long | null) => values?.[toInt(position) - first] ?? null,
  });
  return { ...documented(usage, summary), takesArray: isFirst, implement };
}

type Combine = (values: List, added: List, type: ColumnType) => List;

function append(values: List, added: List): List {
  checkArrayLength(values.length + added.length);
  return [...values, ...added];
}

function sortedUnion(values: List, added: List, type: ColumnType): List {
  const compare = naturalOrder(elementOf(type));
  const sorted = [...append(values, added)].sort(compare);
  return sorted.filter((value, index) => index === 0 || compare(sorted[index - 1], value) !== 0);
}

/** The element is converted to the type of the array, which is the argument at `position`. */
function addingElement(usage: string, summary: string, position: 0 | 1, combine: Combine): FunctionDefinition {
  const implement = (args: readonly Argument[]): Implementation => {
    const type = arrayTypeOf(args[position]);
    const argTypes = args.map((_, index) => (index === position ? type : elementOf(type)));
    const run = (...given: Value[]) => {
      const values = given[position] as List | null;
      return values && combine(values, [given[1 - position]], type);
    };
    return { type, argTypes, acceptsNull: true, run };
  };
  return { ...documented(usage, summary), takesArray: (index) => index === position, implement: byRowType(implement) };
}

function addingArray(usage: string, summary: string, combine: Combine): FunctionDefinition {
  const implement = ([array]: readonly Argument[]): Implementation => {
    const type = arrayTypeOf(array);
    return { type, argTypes: [type], run: (values: List, added: List) => combine(values, added, type) };
  };
  return { ...documented(usage, summary), takesArray: () => true, implement: byRowType(implement) };
}

function slice(values: List | null, from: Long | null, to?: Long | null): List | null {
  if (values === null) return null;
  const start = toInt(from);
  const end = to === undefined ? values.length : toInt(to);
  if (start < 0 || start > values.length || start > end) return null;
  checkArrayLength(end - start);
  return Array.from({ length: end - start }, (_, index) => values[start + index] ?? null);
}

/** Java drops empty strings from the end, unless the separator never occurs. */
function splitterOf(separator: string): (text: string) => List {
  const regex = /[\\^$.|?*+()[\]{}]/.test(separator) ? compileRegex(separator) : undefined;
  return (text) => {
    if (text === '') return [text];
    const pieces = regex ? regex.split(text) : text.split(separator);
    while (pieces.at(-1) === '') pieces.pop();
    return pieces;
  };
}

function quantileOf(values: List, rank: number): number {
  const sorted = Float64Array.from(values.filter((value) => value !== null) as number[]).sort();
  if (sorted.length === 0 || !(rank >= 0 && rank <= 1)) return Number.NaN;
  const position = rank * (sorted.length - 1);
  const below = Math.floor(position);
  return below === position ? sorted[below] : sorted[below] + (position - below) * (sorted[below + 1] - sorted[below]);
}

export const ARRAYS: readonly FunctionDefinition[] = [
  {
    ...documented('array(a, ...)', 'An array of the values, in the narrowest type that holds them all.'),
    implement: (args) => {
      const common = commonTypeOf(args);
      const element = common === 'FLOAT' ? 'DOUBLE' : common;
      return { type: arrayOf(element), argTypes: [element], acceptsNull: true, run: (...values: Value[]) => values };
    },
  },
  {
    ...documented('array_length(array)', 'The number of elements.'),
    takesArray: isFirst,
    implement: ([array]) => ({ ...COUNT, argTypes: [arrayTypeOf(array)], run: (values: List) => values.length }),
  },
  elementAt('array_offset(array, index)', 'The element at `index`, counting from 0, or null.', 0),
  elementAt('array_ordinal(array, number)', 'The element at `number`, counting from 1, or null.', 1),
  addingElement('array_append(array, a)', 'The array with `a` at its end.', 0, append),
  addingElement('array_prepend(a, array)', 'The array with `a` at its start.', 1, (rest, first) => append(first, rest)),
  addingElement('array_set_add(array, a)', 'The distinct elements and `a`, sorted.', 0, sortedUnion),
  addingArray('array_concat(array, other)', 'The elements of both, in the type of the first.', append),
  addingArray('array_set_add_all(array, other)', 'The distinct elements of both, sorted.', sortedUnion),
  {
    ...documented(
      'array_slice(array, start[, end])',
      'The elements from `start` up to `end`, with null past the last.',
    ),
    takesArray: isFirst,
    implement: ([array]) => {
      const type = arrayTypeOf(array);
      return { type, argTypes: [type, 'LONG'], acceptsNull: true, run: slice };
    },
  },
  {
    ...documented('array_to_string(array, separator)', 'Joins the elements.'),
    takesArray: isFirst,
    implement: ([array]) => {
      const type = arrayTypeOf(array);
      const run = (values: List | null, separator: string | null) => {
        if (values === null || (values.length === 1 && values[0] === null)) return null;
        return values.map((value) => javaText(value, elementOf(type))).join(separator ?? '');
      };
      return { type: 'STRING', argTypes: [type, 'STRING'], acceptsNull: true, run };
    },
  },
  {
    ...documented('string_to_array(text, separator)', 'Splits at each match of a regular expression.'),
    implement: () => {
      const splitterFor = rememberLast(splitterOf);
      const run = (text: string | null, separator: string | null) =>
        text === null ? null : splitterFor(separator ?? '')(text);
      return { type: 'ARRAY<STRING>', argTypes: ['STRING'], acceptsNull: true, run };
    },
  },
  {
    ...documented('array_quantile(array, rank)', 'The value at a `rank` from 0 to 1 among numbers, interpolated.'),
    implement: byRowType(
      ([{ type }, rankArgument]) => {
        const rank = constantOf(rankArgument, 'rank');
        if (typeof rank !== 'number') throw invalidInput('', `the rank must be a number, not ${show(rank)}`);
        if (!isArray(type) || !isNumeric(elementOf(type))) return alwaysNull('DOUBLE');
        return { type: 'DOUBLE', argTypes: ['ARRAY<DOUBLE>', 'DOUBLE'], run: quantileOf };
      },
      { type: 'DOUBLE' },
    ),
  },
];
