/** How math functions treat the types of their arguments. Unlike operators, they give null for strings. */
import { coercer } from '../../base/cast.js';
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { type ColumnType, isNumeric, type Value } from '../../base/types.js';
import type { Argument, FunctionDefinition, Implementation } from '../definition.js';
import { operandType } from './arithmetic.js';
import { alwaysNull, documented } from './define.js';
import { byRowType } from './row-type.js';

/** `result` is the type of the result, unless that follows the arguments. */
export function numericFunction(
  usage: string,
  summary: string,
  result: ColumnType | undefined,
  implement: (type: 'LONG' | 'DOUBLE', args: readonly Argument[]) => Implementation,
): FunctionDefinition {
  const implementFor = (args: readonly Argument[]): Implementation => {
    const type = operandType(args);
    const isReadable = args.length === 1 ? isNumeric(args[0].type) : type !== 'STRING';
    if (type === 'STRING' || !isReadable) return alwaysNull(result ?? 'DOUBLE');
    return { argTypes: [type], ...implement(type, args) };
  };
  return { ...documented(usage, summary), implement: byRowType(implementFor, result && { type: result }) };
}

/** A function of doubles, given as a template. */
export function doubleTemplate(usage: string, summary: string, inline: (...operands: string[]) => string) {
  return numericFunction(usage, summary, 'DOUBLE', () => ({ type: 'DOUBLE', argTypes: ['DOUBLE'], inline }));
}

export function doubleFunction(usage: string, summary: string, run: (...operands: number[]) => number) {
  return numericFunction(usage, summary, 'DOUBLE', () => ({ type: 'DOUBLE', argTypes: ['DOUBLE'], run }));
}

/** Where only a number will do, any other value gives null unless it spells a number, which is a mistake. */
export function refusingText(name: string, { type }: Argument, result: ColumnType): Implementation {
  const toNumber = coercer(type, 'DOUBLE');
  const run = (value: Value) => {
    if (toNumber(value) === null) return null;
    throw invalidInput(name, `${show(value)} is of type ${type}; cast it to LONG or DOUBLE`);
  };
  return { type: result, acceptsNull: true, run };
}
