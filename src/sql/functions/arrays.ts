/** Functions of arrays. Each takes a multi-value string as the array of its values. */
import { invalidInput } from '../../base/errors.js';
import type { Value } from '../../base/types.js';
import { MANY } from '../../expression/definition.js';
import { call } from '../../expression/expr.js';
import { convertTo } from '../cast.js';
import { commonSqlType } from '../common-type.js';
import { isSqlArray, isSqlText, type SqlType, sqlArrayOf, sqlElementOf, type Typed } from '../types.js';
import { constant, isLiteral, literalValue } from './constants.js';
import { direct, exprsOf, operator } from './define.js';
import type { Session, SqlFunction } from './definition.js';
import { ANY, ARRAY, AS_TEXT, either, literalOf, NUMBER, orNull, TEXT } from './operands.js';

export const LIST = orNull(either(ARRAY, AS_TEXT));
export const ELEMENT = orNull(either(TEXT, NUMBER));
export const INDEX = orNull(NUMBER);

export function arrayFrom(elements: readonly Typed[], session: Session): Typed {
  const element = commonSqlType(elements.map(({ type }) => type));
  const stray = isSqlText(element) && elements.find(({ type }) => !isSqlText(type) && type !== 'NULL');
  if (stray) throw invalidInput('', `the elements mix strings with ${stray.type}; CAST them to one type`);
  const type = sqlArrayOf(element);
  const values = elements.map((value) => convertTo(value, element, session));
  if (values.every(isLiteral)) return constant(type, values.map(literalValue) as Value[]);
  return { type, expr: call('array', exprsOf(values)) };
}

const arrayTypeAt = (index: number) => (types: readonly SqlType[]) =>
  isSqlArray(types[index]) ? types[index] : sqlArrayOf(types[index]);
const elementType = ([array]: readonly SqlType[]) => sqlElementOf(array);

export const ARRAYS: readonly SqlFunction[] = [
  {
    ...operator('ARRAY', [1, MANY], [ANY], ({ args, session }) => arrayFrom(args, session)),
    doc: { usage: 'ARRAY[a, ...]', summary: 'An array of the values, which must be of one type.' },
  },
  operator('ITEM', [2, 2], [ANY], () => {
    throw invalidInput('', 'Druid has no subscripts; use ARRAY_ORDINAL(array, n), or JSON_VALUE for JSON');
  }),
  direct('ARRAY_LENGTH(array)', [LIST], 'INTEGER'),
  direct('ARRAY_OFFSET(array, index)', [LIST, INDEX], elementType),
  direct('ARRAY_ORDINAL(array, number)', [LIST, INDEX], elementType),
  direct('ARRAY_OFFSET_OF(array, a)', [LIST, ANY], 'INTEGER'),
  direct('ARRAY_ORDINAL_OF(array, a)', [LIST, ANY], 'INTEGER'),
  direct('ARRAY_APPEND(array, a)', [LIST, ELEMENT], arrayTypeAt(0)),
  direct('ARRAY_PREPEND(a, array)', [ELEMENT, LIST], arrayTypeAt(1)),
  direct('ARRAY_CONCAT(array, other)', [LIST], arrayTypeAt(0)),
  direct('ARRAY_SLICE(array, start[, end])', [LIST, INDEX], arrayTypeAt(0)),
  direct('ARRAY_QUANTILE(array, rank)', [ARRAY, literalOf(NUMBER)], 'DOUBLE'),
  direct('ARRAY_TO_STRING(array, separator)', [LIST, ANY], 'VARCHAR'),
  direct('STRING_TO_ARRAY(text, separator)', [orNull(TEXT)], 'VARCHAR ARRAY'),
];
