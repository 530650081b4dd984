/** The aggregates that gather values into an array or a string. Distinct values come out sorted. */
import { COLLECTION_REDUCER } from '../../../aggregate/collection.js';
import { reduction } from '../../../aggregate/fold.js';
import { invalidInput } from '../../../base/errors.js';
import { arrayOf } from '../../../base/types.js';
import { call, cast, type Expr, eachValue } from '../../../expression/expr.js';
import type { Collecting } from '../../../expression/functions/aggregation/collection.js';
import {
  expressionTypeOf,
  isSqlArray,
  isSqlComplex,
  isSqlText,
  type SqlType,
  sqlArrayOf,
  sqlElementOf,
} from '../../types.js';
import { literalValue } from '../constants.js';
import type { BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { ANY, ARRAY, AS_TEXT, literalOf, type Operand } from '../operands.js';
import { aggregate, type Bind, SETTING, wholeSetting } from './define.js';
import { asDeclared, followedBy } from './native.js';

const DEFAULT_MAX_SIZE = 1024;
const LEAST_MAX_SIZE = 10;
const SEPARATOR = literalOf(AS_TEXT);

/** It is null when there is no value. */
export function collectedArray(value: Expr, collecting: Collecting, type: SqlType): BoundAggregate {
  return {
    type,
    folds: [reduction(COLLECTION_REDUCER, [value], collecting)],
    result: (collection) => call('collected_array', collection, collecting),
  };
}

function optionsOf(site: SqlCall, sizePosition: number): Pick<Collecting, 'isDistinct' | 'maxSizeBytes'> {
  const maxSizeBytes = wholeSetting(site.args[sizePosition]) ?? DEFAULT_MAX_SIZE;
  if (maxSizeBytes >= LEAST_MAX_SIZE) return { isDistinct: Boolean(site.node.isDistinct), maxSizeBytes };
  throw invalidInput('maxSizeBytes', `expected at least ${LEAST_MAX_SIZE} but got ${maxSizeBytes}`);
}

function arrayAggregate(site: SqlCall): BoundAggregate {
  const [arg] = site.args;
  const collecting = { ...optionsOf(site, 1), elementType: expressionTypeOf(arg.type), keepsNull: true };
  return collectedArray(asDeclared(arg), collecting, sqlArrayOf(arg.type));
}

function concatenation(site: SqlCall): BoundAggregate {
  const [arg] = site.args;
  const elementType = expressionTypeOf(sqlElementOf(arg.type));
  const collecting = { ...optionsOf(site, 1), elementType, keepsNull: true };
  return collectedArray(cast(arg.expr, arrayOf(elementType)), collecting, arg.type);
}

function joined(site: SqlCall): BoundAggregate {
  const [{ expr, type }, separator] = site.args;
  if (isSqlComplex(type)) {
    throw invalidInput('', `Aggregation [STRING_AGG] does not support type [${type}]; give it strings or numbers`);
  }
  if (literalValue(separator) === null)
    throw invalidInput('separator', "expected a string but got NULL; use '' for none");
  const textType = isSqlArray(type) ? 'ARRAY<STRING>' : 'STRING';
  const text = isSqlText(type) ? expr : eachValue(cast(cast(expr, expressionTypeOf(type)), textType));
  const texts = collectedArray(text, { ...optionsOf(site, 2), elementType: 'STRING' }, 'VARCHAR');
  return followedBy(texts, (array) => call('array_to_string', [array, separator.expr]));
}

function collector(usage: string, summary: string, operands: readonly Operand[], bind: Bind): SqlAggregate {
  const limits = `It takes \`DISTINCT\`, and fails past \`maxSizeBytes\`, which is ${DEFAULT_MAX_SIZE} by default.`;
  return { ...aggregate(usage, `${summary} ${limits}`, [...operands, SETTING], bind), takesDistinct: true };
}

export const COLLECTING_AGGREGATES: readonly SqlAggregate[] = [
  collector('ARRAY_AGG(expr[, maxSizeBytes])', 'An array of the values, nulls included.', [ANY], arrayAggregate),
  collector(
    'ARRAY_CONCAT_AGG(array[, maxSizeBytes])',
    'An array of the elements of the arrays.',
    [ARRAY],
    concatenation,
  ),
  collector(
    'STRING_AGG(expr, separator[, maxSizeBytes])',
    'Joins the values that are not null.',
    [ANY, SEPARATOR],
    joined,
  ),
  collector('LISTAGG(expr, separator[, maxSizeBytes])', 'Another name for `STRING_AGG`.', [ANY, SEPARATOR], joined),
];
