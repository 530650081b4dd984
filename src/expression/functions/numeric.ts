/** How math functions treat the types of their arguments. Unlike operators, they give null for strings alone. */
import { coercer } from '../../base/cast.js';
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { type ColumnType, isNumeric, type Value } from '../../base/types.js';
import { type Argument, type FunctionDefinition, type Implementation, isNullConstant } from '../definition.js';
import { operandType } from './arithmetic.js';
import { alwaysNull, documented } from './define.js';
import { asFunction, byRowType } from './row-type.js';

/** Beside a value of another type, what is no number counts as 0. */
function readingAsZero(code: Implementation, args: readonly Argument[]): Implementation {
  const type = code.argTypes?.[0] as ColumnType;
  const toNumbers = args.map((arg) => coercer(arg.type, type));
  const compute = asFunction(
    code,
    args.map(() => ({ type })),
    code.type,
  );
  return {
    type: code.type,
    run: (...values: Value[]) => compute(values.map((value, at) => toNumbers[at](value) ?? 0)),
  };
}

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
    const code = { argTypes: [type], ...implement(type, args) };
    return args.every((arg) => isNumeric(arg.type) || isNullConstant(arg)) ? code : readingAsZero(code, args);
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
