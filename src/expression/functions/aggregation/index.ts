/** The functions that aggregators and post-aggregators lower to. */
import type { FunctionDefinition } from '../../definition.js';
import { ACCUMULATOR_FUNCTIONS } from './accumulator.js';
import { COLLECTION_FUNCTIONS } from './collection.js';
import { HASHED_INPUT_FUNCTIONS } from './hashed-input.js';
import { HLL_FUNCTIONS } from './hll.js';
import { HYPER_UNIQUE_FUNCTIONS } from './hyper-unique.js';
import { NUMERIC_INPUT } from './numeric-input.js';
import { QUANTILES_FUNCTIONS } from './quantiles.js';
import { RANKING_FUNCTIONS } from './ranking.js';
import { SERIALIZED_FUNCTIONS } from './serialized.js';
import { STATISTICS_FUNCTIONS } from './statistics.js';
import { THETA_FUNCTIONS } from './theta.js';
import { TIME_PAIR_FUNCTIONS } from './time-pair.js';

export const AGGREGATION_FUNCTIONS: readonly FunctionDefinition[] = [
  ...NUMERIC_INPUT,
  ...TIME_PAIR_FUNCTIONS,
  ...STATISTICS_FUNCTIONS,
  ...ACCUMULATOR_FUNCTIONS,
  ...COLLECTION_FUNCTIONS,
  ...HYPER_UNIQUE_FUNCTIONS,
  ...HASHED_INPUT_FUNCTIONS,
  ...THETA_FUNCTIONS,
  ...HLL_FUNCTIONS,
  ...QUANTILES_FUNCTIONS,
  ...SERIALIZED_FUNCTIONS,
  ...RANKING_FUNCTIONS,
];
