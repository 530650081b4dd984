/** Virtual columns: each kind is a name for an expression. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import {
  byType,
  columnType,
  converted,
  flag,
  integer,
  mapOf,
  object,
  shortOrFull,
  text,
  textOrScalar,
} from '../base/schema.js';
import { call, column, type Expr, eachValue, literal, not, stringLiteral } from './expr.js';
import { expressionSchema } from './schema.js';
import { type JsonPath, parseJqPath, parseJsonPath } from './syntax/json-path.js';

export interface VirtualColumn {
  readonly name: string;
  readonly expr: Expr;
}

function variant<const Entries extends v.ObjectEntries>(
  description: string,
  entries: Entries,
  lower: (fields: v.InferOutput<ReturnType<typeof object<Entries>>>) => VirtualColumn,
) {
  return v.pipe(object(entries), converted(lower), v.description(description));
}

/** The values of a multi-value string for which `test` is true. With none left, it is null. */
export function keepValues(values: Expr, test: (value: Expr) => Expr): Expr {
  const body = test({ kind: 'variable', name: 'value' });
  return call('keep_values', [{ kind: 'lambda', parameters: ['value'], body }, values]);
}

const delegateSchema = shortOrFull(
  v.pipe(text, v.transform(column)),
  byType(
    { noun: 'delegate', defaultType: 'default', unsupported: ['extraction'] },
    {
      default: v.pipe(
        object({ dimension: text }),
        v.transform(({ dimension }) => column(dimension)),
      ),
    },
  ),
);

const pathPartSchema = byType(
  { noun: 'path part' },
  {
    field: v.pipe(
      object({ field: text }),
      v.transform(({ field }) => field),
    ),
    arrayElement: v.pipe(
      object({ index: integer() }),
      v.transform(({ index }) => index),
    ),
  },
);

function pathOf(text: string | null | undefined, parts: JsonPath | null | undefined, isJq: boolean): JsonPath {
  if (typeof text === 'string' && !parts) return isJq ? parseJqPath(text) : parseJsonPath(text);
  if (typeof text !== 'string' && parts) return parts;
  throw invalidInput('', 'give exactly one of "path" and "pathParts"');
}

export const VIRTUAL_COLUMNS = {
  expression: variant(
    'The value of an expression, computed for each value of any multi-value strings in it.',
    { name: text, expression: expressionSchema, outputType: v.nullish(columnType) },
    ({ name, expression, outputType }) => {
      const expr = eachValue(expression);
      return { name, expr: outputType ? call('declared_as', [expr], outputType) : expr };
    },
  ),
  'nested-field': variant(
    'The value at a path inside a JSON column.',
    {
      columnName: text,
      outputName: text,
      expectedType: v.nullish(columnType),
      path: v.nullish(text),
      pathParts: v.nullish(v.array(pathPartSchema)),
      processFromRaw: v.nullish(flag, false),
      useJqSyntax: v.nullish(flag, false),
    },
    ({ columnName, outputName, expectedType, path, pathParts, processFromRaw, useJqSyntax }) => {
      const field = { path: pathOf(path, pathParts, useJqSyntax), type: expectedType, isRaw: processFromRaw };
      return { name: outputName, expr: eachValue(call('nested_field', [column(columnName)], field)) };
    },
  ),
  'nested-object': variant(
    'A JSON object with an expression for each field.',
    { name: text, object: mapOf(object({ expression: expressionSchema })) },
    ({ name, object: fields }) => {
      const args = [...fields].flatMap(([key, { expression }]) => [stringLiteral(key), expression]);
      return { name, expr: call('json_object', args) };
    },
  ),
  'nested-merge': variant(
    'Several JSON columns merged, with the later ones winning.',
    { name: text, columns: v.array(text) },
    ({ name, columns }) => ({ name, expr: call('json_merge', columns.map(column)) }),
  ),
  'mv-filtered': variant(
    'The values of a multi-value string that are in a list, or that are not.',
    {
      name: text,
      delegate: delegateSchema,
      values: v.array(v.nullable(textOrScalar)),
      isAllowList: v.nullish(flag, true),
    },
    ({ name, delegate, values, isAllowList }) => ({ name, expr: keepListed(delegate, values, isAllowList) }),
  ),
  'mv-regex-filtered': variant(
    'The values of a multi-value string that a regular expression matches whole.',
    { name: text, delegate: delegateSchema, pattern: text },
    ({ name, delegate, pattern }) => ({ name, expr: keepMatching(delegate, pattern) }),
  ),
  'mv-prefix-filtered': variant(
    'The values of a multi-value string that start with a prefix.',
    { name: text, delegate: delegateSchema, prefix: text },
    ({ name, delegate, prefix }) => ({ name, expr: keepPrefixed(delegate, prefix) }),
  ),
  fallback: variant(
    'The first of several columns that a segment has.',
    { name: text, columns: v.pipe(v.array(delegateSchema), v.minLength(1, 'list at least one column')) },
    ({ name, columns }) => ({ name, expr: call('first_present', columns) }),
  ),
};

export function keepListed(values: Expr, listed: readonly (string | null)[], isAllowList: boolean): Expr {
  return keepValues(values, (value) => {
    const isListed = call('array_contains', [literal('ARRAY<STRING>', listed), value]);
    return isAllowList ? isListed : not(isListed);
  });
}

export function keepMatching(values: Expr, pattern: string): Expr {
  return keepValues(values, (value) => call('regexp_like', [value, stringLiteral(`\\A(?:${pattern})\\z`)]));
}

export function keepPrefixed(values: Expr, prefix: string): Expr {
  return keepValues(values, (value) => call('starts_with', [value, stringLiteral(prefix)]));
}

export const virtualColumnSchema = byType({ noun: 'virtual column' }, VIRTUAL_COLUMNS);
