/** Every reducer, by name. */
import { defineMaker } from '../base/portable.js';
import type { Argument } from '../expression/definition.js';
import type { Reducer } from './fold.js';
import { HYPER_UNIQUE_REDUCER } from './hyper-unique.js';
import { WIDE_LONG_REDUCER } from './numeric.js';

const REDUCERS = [WIDE_LONG_REDUCER, HYPER_UNIQUE_REDUCER];

interface ReducerSite {
  readonly name: string;
  readonly options: unknown;
  readonly inputs: readonly Argument[];
  readonly mergesStates?: boolean;
}

export const reducerFunctions = defineMaker('reducer', ({ name, options, inputs, mergesStates }: ReducerSite) => {
  const definition = REDUCERS.find((candidate) => candidate.name === name);
  if (!definition) throw new Error(`There is no reducer "${name}"`);
  const reducer = definition.implement(options as never) as Reducer;
  return { ...reducer, add: mergesStates ? reducer.merge : reducer.adder(inputs) };
});
