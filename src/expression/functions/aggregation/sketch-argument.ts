/** What the functions of sketches share. */
import { invalidInput } from '../../../base/errors.js';
import type { ColumnType, Value } from '../../../base/types.js';
import { storedTypeOf } from '../../../sketch/formats.js';
import type { Argument, FunctionDefinition } from '../../definition.js';

/** A missing column is null, which passes for any sketch. */
export function isOfType(argument: Argument, type: ColumnType): boolean {
  return storedTypeOf(argument.type) === type || argument.constant === null;
}

export function expectType(argument: Argument, type: ColumnType): void {
  if (isOfType(argument, type)) return;
  const cure = 'name a column or an aggregator of that type, and read an aggregator with fieldAccess';
  throw invalidInput('', `expected a value of type ${type} but got ${argument.type}; ${cure}`);
}

/** Defines internal functions that each ask one question of a sketch of `sketchType`. */
export function questionsTo<Sketch>(sketchType: ColumnType) {
  return <Options>(
    name: string,
    type: ColumnType,
    answer: (sketch: Sketch, options: Options) => Value,
  ): FunctionDefinition => ({
    name,
    arity: [1, 1],
    implement: ([argument], options: Options) => {
      expectType(argument, sketchType);
      return { type, run: (sketch: Sketch) => answer(sketch, options) };
    },
  });
}
