/** The functions that aggregators and post-aggregators lower to. */
import type { FunctionDefinition } from '../../definition.js';
import { HYPER_UNIQUE_FUNCTIONS } from './hyper-unique.js';
import { NUMERIC_INPUT } from './numeric-input.js';
import { RANKING_FUNCTIONS } from './ranking.js';
import { SKETCH_FROM_TEXT } from './serialized.js';
import { TIME_PAIR_FUNCTIONS } from './time-pair.js';

export const AGGREGATION_FUNCTIONS: readonly FunctionDefinition[] = [
  ...NUMERIC_INPUT,
  ...TIME_PAIR_FUNCTIONS,
  ...HYPER_UNIQUE_FUNCTIONS,
  ...RANKING_FUNCTIONS,
  SKETCH_FROM_TEXT,
];
