/** The aggregates that gather values into an array or a string. Distinct values come out sorted. */
import { COLLECTION_REDUCER } from '../../../aggregate/collection.js';
import { reduction } from '../../../aggregate/fold.js';
import { invalidInput } from '../../../base/errors.js';
import { arrayOf, type ColumnType, isComplex } from '../../../base/types.js';
import { call, cast, type Expr, eachValue, stringLiteral } from '../../../expression/expr.js';
import type { Collecting } from '../../../expression/functions/aggregation/collection.js';
import { documented } from '../../../expression/functions/define.js';
import { isSqlArray, nativeTypeOf, type SqlType, sqlArrayOf, sqlElementOf } from '../../types.js';
import type { BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { constantAt, isText, mismatch, wholeNumberAt } from './arguments.js';
import { asDeclared, followedBy } from './native.js';

const DEFAULT_MAX_SIZE = 1024;
const LEAST_MAX_SIZE = 10;

/** Expressions have no floats, so neither have the arrays that they make. */
export function elementTypeFor(type: SqlType): ColumnType {
  if (isSqlArray(type)) return arrayOf(elementTypeFor(sqlElementOf(type)));
  return type === 'FLOAT' ? 'DOUBLE' : nativeTypeOf(type);
}

/** It is null when there is no value. */
export function collectedArray(value: Expr, collecting: Collecting, type: SqlType): BoundAggregate {
  return {
    type,
    folds: [reduction(COLLECTION_REDUCER, [value], collecting)],
    result: (collection) => call('collected_array', collection, collecting),
  };
}

function optionsOf(site: SqlCall, sizePosition: number): Pick<Collecting, 'isDistinct' | 'maxSizeBytes'> {
  const maxSizeBytes = wholeNumberAt(site, sizePosition, 'maxSizeBytes') ?? DEFAULT_MAX_SIZE;
  if (maxSizeBytes >= LEAST_MAX_SIZE) return { isDistinct: Boolean(site.node.isDistinct), maxSizeBytes };
  throw invalidInput('maxSizeBytes', `expected at least ${LEAST_MAX_SIZE} but got ${maxSizeBytes}`);
}

function arrayAggregate(site: SqlCall): BoundAggregate {
  const [arg] = site.args;
  const collecting = { ...optionsOf(site, 1), elementType: elementTypeFor(arg.type), keepsNull: true };
  return collectedArray(asDeclared(arg), collecting, sqlArrayOf(arg.type));
}

function concatenation(site: SqlCall): BoundAggregate {
  const [arg] = site.args;
  if (!isSqlArray(arg.type)) throw mismatch(arg, 'an array, which MV_TO_ARRAY makes of a multi-value string');
  const elementType = elementTypeFor(sqlElementOf(arg.type));
  const collecting = { ...optionsOf(site, 1), elementType, keepsNull: true };
  return collectedArray(cast(arg.expr, arrayOf(elementType)), collecting, arg.type);
}

function joined(site: SqlCall): BoundAggregate {
  const [arg] = site.args;
  const { expr, type } = arg;
  if (isComplex(nativeTypeOf(type))) {
    throw invalidInput('', `Aggregation [STRING_AGG] does not support type [${type}]; give it strings or numbers`);
  }
  const separator = stringLiteral(String(constantAt(site, 1, 'separator')));
  const textType = isSqlArray(type) ? 'ARRAY<STRING>' : 'STRING';
  const text = isText(type) ? expr : eachValue(cast(cast(expr, elementTypeFor(type)), textType));
  const texts = collectedArray(text, { ...optionsOf(site, 2), elementType: 'STRING' }, 'VARCHAR');
  return followedBy(texts, (array) => call('array_to_string', [array, separator]));
}

function collector(usage: string, summary: string, bind: SqlAggregate['bind']): SqlAggregate {
  const limits = `It takes \`DISTINCT\`, and fails past \`maxSizeBytes\`, which is ${DEFAULT_MAX_SIZE} by default.`;
  return { ...documented(usage, `${summary} ${limits}`), takesDistinct: true, bind };
}

export const COLLECTING_AGGREGATES: readonly SqlAggregate[] = [
  collector('ARRAY_AGG(expr[, maxSizeBytes])', 'An array of the values, nulls included.', arrayAggregate),
  collector('ARRAY_CONCAT_AGG(array[, maxSizeBytes])', 'An array of the elements of the arrays.', concatenation),
  collector('STRING_AGG(expr, separator[, maxSizeBytes])', 'Joins the values that are not null.', joined),
  collector('LISTAGG(expr, separator[, maxSizeBytes])', 'Another name for `STRING_AGG`.', joined),
];
