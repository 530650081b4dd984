/** Functions of JSON, and of other complex values. */
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { type ColumnType, isComplex, JSON_TYPE, parseColumnType } from '../../base/types.js';
import { call, type Expr, stringLiteral } from '../../expression/expr.js';
import type { NestedField } from '../../expression/functions/json-access.js';
import { parseJsonPath } from '../../expression/syntax/json-path.js';
import { convertTo, sqlTypeNamed } from '../cast.js';
import { expressionTypeOf, isSqlTime, sqlArrayOf, type Typed } from '../types.js';
import { literalValue } from './constants.js';
import { direct, exprsOf, routine, summaryOf, withAliases } from './define.js';
import type { SqlCall, SqlFunction } from './definition.js';
import { ANY, AS_TEXT, literalOf, TEXT } from './operands.js';

function valueAt([json, path]: readonly Typed[], type: ColumnType): Expr {
  const pathText = literalValue(path);
  const isStored = json.expr.kind === 'column' && typeof pathText === 'string';
  if (!isStored) return call('json_value', [json.expr, path.expr, stringLiteral(type)]);
  const field: NestedField = { path: parseJsonPath(pathText), type, isRaw: false };
  return call('nested_field', [json.expr], field);
}

function bindValue({ args, node, session }: SqlCall): Typed {
  const type = node.returning ? sqlTypeNamed(node.returning) : 'VARCHAR';
  const stored = isSqlTime(type) ? 'VARCHAR' : type;
  return convertTo({ type: stored, expr: valueAt(args, expressionTypeOf(stored)) }, type, session);
}

function bindDecode({ args }: SqlCall): Typed {
  const name = String(literalValue(args[0]));
  const type = [name, `COMPLEX<${name}>`].map(parseColumnType).find((known) => known && isComplex(known));
  if (!type || !isComplex(type))
    throw invalidInput('', `${show(name)} is no complex type; name one such as 'hyperUnique'`);
  return { type, expr: call('complex_decode_base64', exprsOf(args)) };
}

export const JSON_FUNCTIONS: readonly SqlFunction[] = [
  {
    ...routine(
      'JSON_VALUE(json, path[ RETURNING type])',
      "The value at a path such as `'$.a[0]'`, as a VARCHAR unless `RETURNING` or a CAST names another type.",
      [ANY, AS_TEXT],
      bindValue,
    ),
    arity: [2, 2],
  },
  direct('JSON_QUERY(json, path)', [ANY, AS_TEXT], JSON_TYPE),
  direct('JSON_QUERY_ARRAY(json, path)', [ANY, AS_TEXT], sqlArrayOf(JSON_TYPE)),
  direct('JSON_KEYS(json, path)', [ANY, literalOf(TEXT)], 'VARCHAR ARRAY'),
  direct('JSON_PATHS(json)', [ANY], 'VARCHAR ARRAY'),
  direct('JSON_OBJECT([KEY name VALUE value, ...])', [ANY], JSON_TYPE),
  direct('JSON_MERGE(a, b, ...)', [ANY], JSON_TYPE),
  direct('PARSE_JSON(text)', [TEXT], JSON_TYPE),
  direct('TRY_PARSE_JSON(text)', [TEXT], JSON_TYPE),
  direct('TO_JSON_STRING(a)', [ANY], 'VARCHAR'),
  ...withAliases(
    routine(
      'DECODE_BASE64_COMPLEX(type, text)',
      summaryOf('complex_decode_base64'),
      [literalOf(TEXT), ANY],
      bindDecode,
    ),
    'COMPLEX_DECODE_BASE64',
  ),
];
