/** Estimates and set operations of theta sketches. */
import { type JsonObject, jsonDouble } from '../../../base/json.js';
import type { Long } from '../../../base/types.js';
import { BOUNDED_ESTIMATE_TYPE, THETA_TYPE } from '../../../sketch/formats.js';
import {
  describeTheta,
  estimateTheta,
  intersectTheta,
  subtractTheta,
  type Theta,
  thetaBounds,
  unionTheta,
} from '../../../sketch/theta.js';
import { type FunctionDefinition, MANY } from '../../definition.js';
import { documented, toInt } from '../define.js';
import { expectType, questionsTo } from './sketch-argument.js';

const NO_VALUES = unionTheta([], 16);

const SET_OPERATIONS = {
  UNION: unionTheta,
  INTERSECT: ([first, ...others]: Theta[]) => intersectTheta(first, others),
  NOT: ([first, ...others]: Theta[]) => subtractTheta(first, others),
};

export interface SetOperation {
  readonly func: keyof typeof SET_OPERATIONS;
  readonly size: number;
}

function boundedEstimate(sketch: Theta, numStdDev: number): JsonObject {
  const { lower, upper } = thetaBounds(sketch, numStdDev);
  const estimate = jsonDouble(estimateTheta(sketch));
  return { estimate, highBound: jsonDouble(upper), lowBound: jsonDouble(lower), numStdDev };
}

const question = questionsTo<Theta>(THETA_TYPE);

export const THETA_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    ...question('theta_sketch_estimate', 'DOUBLE', estimateTheta),
    ...documented('theta_sketch_estimate(sketch)', 'The distinct count that a theta sketch estimates.'),
  },
  {
    ...documented(
      'theta_sketch_estimate_with_error_bounds(sketch, deviations)',
      'An object with the estimate of a theta sketch, and its bounds at 1, 2 or 3 standard deviations.',
    ),
    implement: ([sketch]) => {
      expectType(sketch, THETA_TYPE);
      return {
        type: BOUNDED_ESTIMATE_TYPE,
        argTypes: [undefined, 'LONG'],
        acceptsNull: true,
        // A worker's copy of the result would lose the difference between 1 and 1.0.
        isLocal: true,
        run: (theta: Theta | null, deviations: Long | null) => boundedEstimate(theta ?? NO_VALUES, toInt(deviations)),
      };
    },
  },
  question('theta_sketch_text', 'STRING', describeTheta),
  {
    name: 'theta_sketch_set',
    arity: [2, MANY],
    implement: (sketches, { func, size }: SetOperation) => {
      for (const sketch of sketches) expectType(sketch, THETA_TYPE);
      return { type: THETA_TYPE, run: (...operands: Theta[]) => SET_OPERATIONS[func](operands, size) };
    },
  },
];
