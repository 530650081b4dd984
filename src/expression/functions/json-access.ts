/** Functions that read inside JSON. Any other value counts as JSON too, so `$` is a string column's own value. */
import { type Converter, castValue, coercer } from '../../base/cast.js';
import { getField, isJsonLong, isJsonObject, type Json } from '../../base/json.js';
import type { Scope } from '../../base/memory.js';
import { arrayOf, type ColumnType, isArray, isNumeric, JSON_TYPE } from '../../base/types.js';
import { vectorOf } from '../../segment/build-vector.js';
import type { ByteDictionary } from '../../segment/dictionary.js';
import { compactVector } from '../../segment/recode.js';
import type { FunctionDefinition, Implementation, MacroContext } from '../definition.js';
import { call, type Expr } from '../expr.js';
import { formatJsonPath, type JsonPath, parseJsonPath } from '../syntax/json-path.js';
import { coerce, parseExpressionType } from './conversion.js';
import { asComputed } from './declared-type.js';
import { constantText, documented, rememberLast } from './define.js';
import { hashOfPath, inHashOrder } from './hash-order.js';
import { fieldOf } from './json-field.js';
import { rowTypeOf } from './row-type.js';

/** The options of `nested_field`, which is the nested-field virtual column. */
export interface NestedField {
  readonly path: JsonPath;
  readonly type: ColumnType | null | undefined;
  readonly isRaw: boolean;
}

const JSON_ARRAY = arrayOf(JSON_TYPE);

function valueAt(root: Json, path: JsonPath): Json {
  let json = root;
  for (const part of path) {
    if (typeof part === 'number') json = Array.isArray(json) ? (json.at(part) ?? null) : null;
    else json = isJsonObject(json) ? (getField(json, part) ?? null) : null;
  }
  return json;
}

/** A scalar, or an array of scalars. */
function isFlat(json: Json): boolean {
  const isScalar = (value: Json) => !isJsonObject(value) && !Array.isArray(value);
  return Array.isArray(json) ? json.every(isScalar) : isScalar(json);
}

/** Booleans become longs, and the elements of an array take on one type, before they are converted to `type`. */
function flatValueAs(type: ColumnType): Converter {
  const [fromLong, fromDouble] = [coercer('LONG', type), coercer('DOUBLE', type)];
  return (value) => {
    if (typeof value === 'number') return isJsonLong(value) ? fromLong(value) : fromDouble(value);
    if (!isFlat(value as Json)) return null;
    const rowType = rowTypeOf(value as Json);
    const typed = castValue(value, JSON_TYPE, rowType);
    return rowType === type ? typed : coercer(rowType, type)(typed);
  };
}

/** The numbers of a stored field are read once, and later queries find them in an array. */
function implementFlat(type: ColumnType): Implementation {
  const run = flatValueAs(type);
  if (!isNumeric(type) && type !== 'STRING') return { type, run };
  const recode = (field: ByteDictionary, scope: Scope) =>
    field.index(`values as ${type}`, scope, (owner) => {
      const values = Array.from({ length: field.size }, (_, code) => run(field.get(code)));
      const vector = vectorOf(type, values, owner);
      return vector.kind === 'numbers' ? vector : compactVector(vector, owner);
    });
  return { type, run, recode };
}

function flatPathsOf(json: Json): JsonPath[] {
  const flat: JsonPath[] = [];
  const queue = [{ value: json, path: [] as JsonPath }];
  for (const { value, path } of queue) {
    if (isFlat(value)) flat.push(path);
    else {
      const children = Array.isArray(value) ? [...value.entries()] : Object.entries(value as object);
      for (const [part, child] of children) queue.push({ value: child, path: [...path, part] });
    }
  }
  return flat;
}

function keysOf(json: Json): string[] | null {
  return isJsonObject(json) || Array.isArray(json) ? Object.keys(json) : null;
}

function query(json: Expr, path: Expr, { describe }: MacroContext): Expr {
  const argument = describe(path);
  if (argument.constant === undefined) return call('json_at_by_row', [json, path]);
  return call('json_at', [json], parseJsonPath(constantText(argument, 'path')));
}

function expandNestedField([source]: readonly Expr[], { describe }: MacroContext, field: NestedField): Expr {
  const { path, type, isRaw } = field;
  const isPlainColumn = path.length === 0 && !describe(source).type.includes(JSON_TYPE);
  if (isPlainColumn && !isRaw)
    return type ? call('convert', [isArray(type) ? coerce(source, type) : source], type) : source;
  const found = call('json_at', [source], path);
  if (type === JSON_ARRAY) return call('json_elements', [found]);
  return isRaw || type === JSON_TYPE ? found : call('json_flat', [found], type ?? JSON_TYPE);
}

/** A nested-field column with each value in its own type. Nothing for any other column. */
export function withoutExpectedType(value: Expr): Expr | undefined {
  if (value.kind === 'call' && value.name === 'as_computed') return withoutExpectedType(value.args[0]);
  const body = value.kind === 'each' ? value.body : value;
  if (body.kind !== 'call' || body.name !== 'nested_field') return undefined;
  return { ...body, options: { ...(body.options as NestedField), type: null } };
}

/** As `asComputed`, and a nested-field column of numbers loses its `expectedType` too, which Druid ignores for text. */
export const withoutExpectedNumber = (value: Expr): Expr => call('without_expected_number', [value]);

function expandWithoutExpectedNumber([value]: readonly Expr[], { describe }: MacroContext): Expr {
  const untyped = withoutExpectedType(value);
  if (!untyped) return asComputed(value);
  return isNumeric(describe(value).type) ? untyped : value;
}

export const JSON_ACCESS: readonly FunctionDefinition[] = [
  {
    ...documented(
      'json_value(json, path[, type])',
      "The scalar or array of scalars at a path such as `'$.a[0]'`, or null.",
    ),
    expand: ([json, path, type], context) => {
      const result = type ? parseExpressionType(constantText(context.describe(type), 'type')) : JSON_TYPE;
      return call('json_flat', [query(json, path, context)], result);
    },
  },
  {
    ...documented('json_query(json, path)', 'The JSON at a path.'),
    expand: ([json, path], context) => query(json, path, context),
  },
  {
    ...documented(
      'json_query_array(json, path)',
      'The array at a path, as an array of JSON. A scalar is an array of one.',
    ),
    expand: ([json, path], context) => call('json_elements', [query(json, path, context)]),
  },
  {
    ...documented('json_keys(json, path)', 'The names of the fields, or the indexes of the elements, at a path.'),
    implement: ([, pathText]) => {
      const path = parseJsonPath(constantText(pathText, 'path'));
      return {
        type: 'ARRAY<STRING>',
        argTypes: [JSON_TYPE, undefined],
        run: (json: Json) => keysOf(valueAt(json, path)),
      };
    },
  },
  {
    ...documented('json_paths(json)', 'The path of each scalar and each array of scalars.'),
    implement: () => ({
      type: 'ARRAY<STRING>',
      argTypes: [JSON_TYPE],
      acceptsNull: true,
      run: (json: Json) => inHashOrder(flatPathsOf(json), hashOfPath).map(formatJsonPath),
    }),
  },
  { name: 'nested_field', arity: [1, 1], expand: expandNestedField },
  { name: 'without_expected_number', arity: [1, 1], expand: expandWithoutExpectedNumber },
  {
    name: 'json_at',
    arity: [1, 1],
    implement: (_, path: JsonPath) => ({
      type: JSON_TYPE,
      argTypes: [JSON_TYPE],
      run: (json: Json) => valueAt(json, path),
      recode: path.length === 0 ? undefined : (documents, scope) => fieldOf(documents, path, scope),
    }),
  },
  {
    name: 'json_at_by_row',
    arity: [2, 2],
    implement: () => {
      const pathOf = rememberLast(parseJsonPath);
      const run = (json: Json, path: string | null) => valueAt(json, pathOf(path ?? ''));
      return { type: JSON_TYPE, argTypes: [JSON_TYPE, 'STRING'], acceptsNull: true, run };
    },
  },
  {
    name: 'json_elements',
    arity: [1, 1],
    implement: () => {
      const flatElementsOf = flatValueAs(JSON_ARRAY);
      return { type: JSON_ARRAY, run: (json: Json) => flatElementsOf(json) ?? castValue(json, JSON_TYPE, JSON_ARRAY) };
    },
  },
  { name: 'json_flat', arity: [1, 1], implement: (_, type: ColumnType) => implementFlat(type) },
];
