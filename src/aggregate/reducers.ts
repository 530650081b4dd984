/** Every reducer, by name. */
import { defineMaker } from '../base/portable.js';
import type { Argument } from '../expression/definition.js';
import { BIT_SET_REDUCER } from './bit-set.js';
import { BITWISE_REDUCER } from './bitwise.js';
import { COLLECTION_REDUCER } from './collection.js';
import { EXPRESSION_REDUCER } from './expression-reducer.js';
import type { Reducer } from './fold.js';
import { HLL_REDUCER } from './hll.js';
import { HYPER_UNIQUE_REDUCER } from './hyper-unique.js';
import { WIDE_LONG_REDUCER } from './numeric.js';
import { QUANTILES_REDUCER } from './quantiles.js';
import { VARIANCE_REDUCER } from './statistics.js';
import { THETA_REDUCER } from './theta.js';

const REDUCERS = [
  WIDE_LONG_REDUCER,
  HYPER_UNIQUE_REDUCER,
  THETA_REDUCER,
  HLL_REDUCER,
  QUANTILES_REDUCER,
  VARIANCE_REDUCER,
  EXPRESSION_REDUCER,
  COLLECTION_REDUCER,
  BITWISE_REDUCER,
  BIT_SET_REDUCER,
];

export interface ReducerSite {
  readonly name: string;
  readonly options: unknown;
  readonly inputs: readonly Argument[];
  readonly mergesStates?: boolean;
}

export const reducerFunctions = defineMaker('reducer', ({ name, options, inputs, mergesStates }: ReducerSite) => {
  const definition = REDUCERS.find((candidate) => candidate.name === name);
  if (!definition) throw new Error(`There is no reducer "${name}"`);
  const reducer = definition.implement(options as never) as Reducer;
  const { create, merge } = reducer;
  // Loops read this object, so every reducer gives it the same shape.
  return { reducer, create, merge, add: mergesStates ? merge : reducer.adder(inputs) };
});
