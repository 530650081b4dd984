/** Functions of multi-value strings. Most are array functions whose result is a VARCHAR again. */
import { invalidInput } from '../../base/errors.js';
import type { Value } from '../../base/types.js';
import { call, type Expr, not } from '../../expression/expr.js';
import { inList } from '../../expression/filter/equality.js';
import { isTrue } from '../../expression/filter/outcomes.js';
import { coerce } from '../../expression/functions/conversion.js';
import { matchesRegex, startsWith } from '../../expression/functions/matching.js';
import { keepValues } from '../../expression/functions/multi-value.js';
import { expressionTypeOf, isSqlArray, sqlElementOf, type Typed } from '../types.js';
import { INDEX, LIST } from './arrays.js';
import { literalValue } from './constants.js';
import { direct, giving, type Lowering, routine, summaryOf } from './define.js';
import type { SqlFunction } from './definition.js';
import { markAsMultiValue } from './marked-arrays.js';
import { ANY, ARRAY, either, literalOf, type Operand, orNull, passedOn, TEXT } from './operands.js';

type ValueTest = (value: Expr, criterion: Typed) => Expr;

const VALUE = orNull(TEXT);
/** The calls that Druid plans as columns of their own. */
const COLUMN_LIKE = ['nested_field', 'if_multi_value'];

function ofValues(usage: string, operands: readonly Operand[], native: string): SqlFunction {
  const lower: Lowering = (args) => markAsMultiValue(call(native, args));
  return routine(usage, summaryOf(native), operands, giving('VARCHAR', lower));
}

function filtering(usage: string, summary: string, operands: readonly Operand[], test: ValueTest): SqlFunction {
  const lower: Lowering = ([values], { args: [{ type }, criterion] }) =>
    keepValues(isSqlArray(type) ? markAsMultiValue(values) : values, (value) => test(value, criterion));
  return routine(usage, summary, operands.map(passedOn), giving('VARCHAR', lower));
}

const isListed: ValueTest = (value, list) => {
  const values = literalValue(list) as Value[] | null | undefined;
  if (!values) return isTrue(call('array_contains', [list.expr, value]));
  return isTrue(inList.of(value, { type: expressionTypeOf(sqlElementOf(list.type)), values }));
};

const toArray: Lowering = ([values]) => {
  if (values.kind === 'column' || (values.kind === 'call' && COLUMN_LIKE.includes(values.name))) {
    return coerce(values, 'ARRAY<STRING>');
  }
  throw invalidInput('', 'the argument should be an identifier expression; give a column, or use ARRAY[...]');
};

export const MULTI_VALUE: readonly SqlFunction[] = [
  direct('MV_LENGTH(array)', [LIST], 'INTEGER', 'array_length'),
  direct('MV_OFFSET(array, index)', [LIST, INDEX], 'VARCHAR', 'array_offset'),
  direct('MV_ORDINAL(array, number)', [LIST, INDEX], 'VARCHAR', 'array_ordinal'),
  direct('MV_OFFSET_OF(array, a)', [LIST, ANY], 'INTEGER', 'array_offset_of'),
  direct('MV_ORDINAL_OF(array, a)', [LIST, ANY], 'INTEGER', 'array_ordinal_of'),
  direct('MV_TO_STRING(array, separator)', [LIST, ANY], 'VARCHAR', 'array_to_string'),
  ofValues('MV_APPEND(array, a)', [LIST, VALUE], 'array_append'),
  ofValues('MV_PREPEND(a, array)', [VALUE, LIST], 'array_prepend'),
  ofValues('MV_CONCAT(array, other)', [LIST], 'array_concat'),
  ofValues('MV_SLICE(array, start[, end])', [LIST, INDEX], 'array_slice'),
  ofValues('STRING_TO_MV(text, separator)', [VALUE], 'string_to_array'),
  ofValues('ARRAY_TO_MV(array)', [LIST], 'array_to_mv'),
  routine('MV_TO_ARRAY(column)', summaryOf('mv_to_array'), [either(TEXT, ARRAY)], giving('VARCHAR ARRAY', toArray)),
  filtering('MV_FILTER_ONLY(values, array)', 'The values that are in the array.', [VALUE, ARRAY], isListed),
  filtering('MV_FILTER_NONE(values, array)', 'The values that are not in the array.', [VALUE, ARRAY], (value, list) =>
    not(isListed(value, list)),
  ),
  filtering(
    'MV_FILTER_REGEX(values, pattern)',
    'The values that a regular expression matches whole.',
    [either(TEXT, ARRAY), literalOf(TEXT)],
    (value, pattern) => matchesRegex(value, String(literalValue(pattern)), 'whole'),
  ),
  filtering(
    'MV_FILTER_PREFIX(values, prefix)',
    'The values that start with a prefix.',
    [either(TEXT, ARRAY), literalOf(TEXT)],
    (value, prefix) => startsWith(value, String(literalValue(prefix))),
  ),
];
