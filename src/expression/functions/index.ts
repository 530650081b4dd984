/** Every function, by name. */
import { invalidInput, suggest } from '../../base/errors.js';
import type { FunctionDefinition } from '../definition.js';
import { EXTRACTION_FUNCTIONS } from '../extraction/functions.js';
import { FILTER_FUNCTIONS } from '../filter/functions.js';
import { AGGREGATION_FUNCTIONS } from './aggregation/index.js';
import { ARITHMETIC } from './arithmetic.js';
import { ARRAYS } from './array.js';
import { ARRAY_SEARCHES } from './array-search.js';
import { BASE64 } from './base64.js';
import { BITWISE } from './bitwise.js';
import { COMPARISONS } from './comparison.js';
import { CONVERSIONS } from './conversion.js';
import { DECLARED_TYPES } from './declared-type.js';
import { HUMAN_READABLE } from './human-readable.js';
import { IP_ADDRESSES } from './ip-address.js';
import { JSON_VALUES } from './json.js';
import { JSON_ACCESS } from './json-access.js';
import { LAMBDAS } from './lambda.js';
import { LOGIC } from './logic.js';
import { LOOKUPS } from './lookup.js';
import { MATCHING } from './matching.js';
import { MATH, REDUCTIONS } from './math.js';
import { MULTI_VALUE } from './multi-value.js';
import { ONLY_VALUE } from './only-value.js';
import { STRINGS } from './string.js';
import { TIME } from './time.js';
import { TIME_BUCKET } from './time-bucket.js';
import { TIME_STEP } from './time-step.js';

/** By the heading that the reference lists them under. */
export const FUNCTION_GROUPS: Readonly<Record<string, readonly FunctionDefinition[]>> = {
  Operators: [...ARITHMETIC, ...COMPARISONS],
  General: [...LOGIC, ONLY_VALUE, ...CONVERSIONS, ...DECLARED_TYPES],
  String: [...STRINGS, ...BASE64, ...HUMAN_READABLE],
  Math: MATH,
  Bitwise: BITWISE,
  Reduction: REDUCTIONS,
  Time: [...TIME, TIME_BUCKET, TIME_STEP],
  Array: [...ARRAYS, ...ARRAY_SEARCHES],
  'Multi-value string': MULTI_VALUE,
  Lambda: LAMBDAS,
  JSON: [...JSON_ACCESS, ...JSON_VALUES],
  'IP address': IP_ADDRESSES,
  Matching: [...MATCHING, ...FILTER_FUNCTIONS],
  Lookups: [...LOOKUPS, ...EXTRACTION_FUNCTIONS],
  Sketches: AGGREGATION_FUNCTIONS,
};

const FUNCTIONS = new Map(
  Object.values(FUNCTION_GROUPS)
    .flat()
    .map((definition) => [definition.name.toLowerCase(), definition]),
);

/** Any function, internal ones included. */
export function functionNamed(name: string): FunctionDefinition {
  const definition = FUNCTIONS.get(name.toLowerCase());
  if (!definition) throw new Error(`There is no function "${name}"`);
  return definition;
}

/** A function as a user names it, in any case. */
export function publicFunctionNamed(name: string): FunctionDefinition {
  const definition = FUNCTIONS.get(name.toLowerCase());
  if (definition?.doc) return definition;
  const known = [...FUNCTIONS.values()].filter(({ doc }) => doc).map((candidate) => candidate.name);
  throw invalidInput('', `function '${name}' is not defined; ${suggest(name, known)}`);
}

export function checkArity({ name, arity: [least, most] }: FunctionDefinition, count: number): void {
  if (count >= least && count <= most) return;
  let expected = `${least} to ${most}`;
  if (least === most) expected = `${least}`;
  else if (!Number.isFinite(most)) expected = `at least ${least}`;
  throw invalidInput(name, `needs ${expected} argument${most === 1 ? '' : 's'} but got ${count}`);
}
