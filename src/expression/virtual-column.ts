/** Virtual columns: each kind is a name for an expression. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { byType, columnType, flag, integer, mapOf, object, text, textOrScalar, variant } from '../base/schema.js';
import { type ColumnType, isNumeric } from '../base/types.js';
import { ownTypesName } from '../segment/own-types.js';
import { type Dimension, dimensionSpecSchema } from './dimension-spec.js';
import { and, anyValue, call, cast, column, type Expr, eachValue, not, stringLiteral } from './expr.js';
import { inList } from './filter/equality.js';
import { scalarValue } from './filter/functions.js';
import { isTrue } from './filter/outcomes.js';
import { patternSchema } from './filter/search-query.js';
import { asLoaded, asShown, hasMappedValues } from './functions/declared-type.js';
import type { NestedField } from './functions/json-access.js';
import { matchesRegex, startsWith } from './functions/matching.js';
import { hasValues, keepValues } from './functions/multi-value.js';
import { expressionSchema } from './schema.js';
import { type JsonPath, parseJqPath, parseJsonPath } from './syntax/json-path.js';

export interface VirtualColumn {
  readonly name: string;
  readonly expr: Expr;
  /** What a scan shows, where that can differ from what the rest of a query reads. It may refer to this column. */
  readonly shown?: Expr;
  /** For a column that filters values, whether the row has any left. A topN leaves out the rows that have none. */
  readonly hasValues?: Expr;
  /** Whether Druid takes it not to exist beside these columns. Only the types of stored columns are known. */
  isAbsent?(columns: ReadonlyMap<string, ColumnType | undefined>): boolean;
}

function isScalar(type: ColumnType | null | undefined): boolean {
  return type ? type === 'STRING' || isNumeric(type) : false;
}

function extractedValues({ values, extract }: Dimension): Expr {
  return eachValue(extract(values));
}

function filtered(name: string, delegate: Dimension, test: (value: Expr) => Expr): VirtualColumn {
  const texts = cast(eachValue(delegate.extract(scalarValue(delegate.values))), 'STRING');
  const source = column(delegate.column);
  return {
    name,
    expr: keepValues(texts, test),
    hasValues: and([hasValues(source), hasMappedValues(source), anyValue(test(texts))]),
    isAbsent: (columns) => !columns.has(delegate.column),
  };
}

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
    ({ name, expression, outputType }): VirtualColumn => {
      const values = eachValue(expression);
      const expr = outputType ? call('declared_as', [values], outputType) : values;
      const shown = asShown(column(name));
      if (expression.kind !== 'column') return { name, expr, shown };
      return { name, expr, shown: asLoaded(shown, column(ownTypesName(expression.name)), outputType) };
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
    ({ columnName, outputName, expectedType, path, pathParts, processFromRaw, useJqSyntax }): VirtualColumn => {
      const field: NestedField = {
        path: pathOf(path, pathParts, useJqSyntax),
        type: expectedType,
        isRaw: processFromRaw,
      };
      const read = (options: NestedField) => eachValue(call('nested_field', [column(columnName)], options));
      return {
        name: outputName,
        expr: read(field),
        shown: isScalar(expectedType) ? read({ ...field, type: null }) : undefined,
        isAbsent: (columns) => !processFromRaw && field.path.length > 0 && isScalar(columns.get(columnName)),
      };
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
      delegate: dimensionSpecSchema,
      values: v.array(v.nullable(textOrScalar)),
      isAllowList: v.nullish(flag, true),
    },
    ({ name, delegate, values, isAllowList }) =>
      filtered(name, delegate, (value) => {
        const isListed = isTrue(inList.of(value, { type: 'STRING', values }));
        return isAllowList ? isListed : not(isListed);
      }),
  ),
  'mv-regex-filtered': variant(
    'The values of a multi-value string that a regular expression matches whole.',
    { name: text, delegate: dimensionSpecSchema, pattern: patternSchema },
    ({ name, delegate, pattern }) => filtered(name, delegate, (value) => matchesRegex(value, pattern, 'whole')),
  ),
  'mv-prefix-filtered': variant(
    'The values of a multi-value string that start with a prefix.',
    { name: text, delegate: dimensionSpecSchema, prefix: text },
    ({ name, delegate, prefix }) => filtered(name, delegate, (value) => startsWith(value, prefix)),
  ),
  fallback: variant(
    'The first of several columns that a segment has.',
    { name: text, columns: v.pipe(v.array(dimensionSpecSchema), v.minLength(1, 'list at least one column')) },
    ({ name, columns }) => ({
      name,
      expr: call(
        'first_present',
        columns.flatMap((spec) => [column(spec.column), extractedValues(spec)]),
      ),
    }),
  ),
};

export const virtualColumnSchema = byType({ noun: 'virtual column' }, VIRTUAL_COLUMNS);
