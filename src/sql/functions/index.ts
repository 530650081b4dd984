/** Every scalar function and operator of Druid SQL, by name. */
import { documented } from '../../expression/functions/define.js';
import { SQL_AGGREGATES } from './aggregates/index.js';
import { ARITHMETIC } from './arithmetic.js';
import { ARRAYS } from './arrays.js';
import { COMPARISONS } from './comparison.js';
import type { SqlFunction } from './definition.js';
import { JSON_FUNCTIONS } from './json.js';
import { LOGIC } from './logic.js';
import { MATH } from './math.js';
import { MEMBERSHIP } from './membership.js';
import { MULTI_VALUE } from './multi-value.js';
import { SKETCH_FUNCTIONS } from './sketches.js';
import { TEXTS } from './text.js';
import { TIMES } from './time.js';
import { TIME_ARITHMETIC } from './time-arithmetic.js';
import { WINDOW_FUNCTIONS } from './windows.js';

/** Under the headings of the reference. */
export const SQL_FUNCTION_GROUPS: Readonly<Record<string, readonly SqlFunction[]>> = {
  General: [...LOGIC, ...COMPARISONS],
  Numeric: [...ARITHMETIC, ...MATH],
  String: TEXTS,
  Time: [...TIMES, ...TIME_ARITHMETIC],
  Array: [...ARRAYS, ...MEMBERSHIP],
  'Multi-value string': MULTI_VALUE,
  JSON: JSON_FUNCTIONS,
  Sketch: SKETCH_FUNCTIONS,
};

const SCALARS = Object.values(SQL_FUNCTION_GROUPS).flat();

export const SQL_FUNCTIONS: ReadonlyMap<string, SqlFunction> = new Map(SCALARS.map((scalar) => [scalar.name, scalar]));

/** The binder knows this by name, as it reads the grouping and not the rows. */
const GROUPING = documented('GROUPING(key, ...)', 'A bit for each key, set where the grouping set lacks it.');

/** Druid counts a window function among the aggregates. */
export const SQL_AGGREGATE_GROUPS: Readonly<Record<string, readonly Omit<SqlFunction, 'bind'>[]>> = {
  Aggregate: [...SQL_AGGREGATES.values(), GROUPING],
  Window: Object.values(WINDOW_FUNCTIONS),
};

const routinesOf = (functions: readonly Omit<SqlFunction, 'bind'>[], isAggregator: boolean) =>
  functions.flatMap(({ name, doc }) => (doc ? { name, isAggregator, usage: doc.usage } : []));

export const SQL_ROUTINES = [
  ...routinesOf(SCALARS, false),
  ...routinesOf(Object.values(SQL_AGGREGATE_GROUPS).flat(), true),
];
