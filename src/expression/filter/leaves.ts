/** The filters that test columns. On a multi-value column, each holds when it holds for any one value. */
import * as v from 'valibot';
import { shortestFloat } from '../../base/double.js';
import { invalidInput } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { doubleToLong } from '../../base/long.js';
import { columnType, flag, json, show, text, textOrScalar, variant } from '../../base/schema.js';
import { type ColumnType, isNumeric, JSON_TYPE } from '../../base/types.js';
import { condense } from '../../time/interval.js';
import { intervalSchema } from '../../time/schema.js';
import { dimensionSpecSchema } from '../dimension-spec.js';
import { and, anyValue, cast, column, type Expr, FALSE, isNull, or, TRUE } from '../expr.js';
import {
  type Extraction,
  extractionSchema,
  REQUIRED_EXTRACTION_FIELDS,
  requiredExtraction,
} from '../extraction/index.js';
import { like, matchesRegex } from '../functions/matching.js';
import { parseLike } from '../like.js';
import { expressionSchema } from '../schema.js';
import { type StringOrder, stringOrderSchema } from '../string-order.js';
import { asDimensionValue, containsElement, equalsValue, inList, type ValueList } from './equality.js';
import { anyValueOf, overlap, passes, scalarValue, unknownIfNullNumber } from './functions.js';
import { type MatchValue, matchValueOf } from './match-value.js';
import { unknownIfNull } from './outcomes.js';
import { type Bounds, endsOf, withinBounds, withinRange } from './range.js';
import { patternSchema, searchQuerySchema } from './search-query.js';

/** The fields with which the older filters name their subject. */
const TARGET = { dimension: text, extractionFn: v.nullish(extractionSchema) };

interface Target {
  readonly dimension: string;
  readonly extractionFn?: Extraction | null;
}

const nullableText = v.nullish(textOrScalar, null);
const optionalFlag = v.nullish(flag, false);

const NO_ENDS = 'lower and upper cannot be null at the same time; give at least one';

/** What the filter tests, for a filter that looks at its type. */
function extracted(target: Target): Expr {
  return target.extractionFn ? textOf(target) : column(target.dimension);
}

/** What the filter tests, for a filter that takes any string or number as text. */
function textOf({ dimension, extractionFn }: Target): Expr {
  const value = scalarValue(column(dimension));
  return extractionFn ? extractionFn(value) : cast(value, 'STRING');
}

/** `bound`, `in` and `like` do not apply an extraction function to a null number. */
function skippingNullNumbers(target: Target, test: Expr): Expr {
  return target.extractionFn ? unknownIfNullNumber(column(target.dimension), test) : test;
}

function inStrings(target: Target, given: readonly (string | null)[]): Expr {
  const values = [...new Set(given)];
  const test = inList.of(extracted(target), { type: 'STRING', values });
  return anyValueOf(target.dimension, values.length > 1 ? skippingNullNumbers(target, test) : test);
}

function bounded(target: Target, bounds: Bounds): Expr {
  if (bounds.ends.length === 0) throw invalidInput('', NO_ENDS);
  return anyValueOf(target.dimension, skippingNullNumbers(target, withinBounds.of(extracted(target), bounds)));
}

function orderOf(ordering: StringOrder | null, alphaNumeric: boolean | null): StringOrder {
  if (ordering === 'natural') throw invalidInput('ordering', 'a bound filter has no natural order; use a range filter');
  if (ordering === null) return alphaNumeric ? 'alphanumeric' : 'lexicographic';
  if (alphaNumeric === null || alphaNumeric === (ordering === 'alphanumeric')) return ordering;
  throw invalidInput('alphaNumeric', `${alphaNumeric} contradicts the ordering "${ordering}"; leave it out`);
}

function limitOf(field: string, given: Json | undefined, type: ColumnType): MatchValue | null {
  if (given === undefined || given === null) return null;
  const limit = matchValueOf(given, type);
  if (limit.value !== null) return limit;
  throw invalidInput(field, `${show(given)} cannot be parsed as the matchValueType ${type}`);
}

function typedList(name: string, type: ColumnType, given: readonly Json[]): Expr {
  if (type !== 'STRING' && !isNumeric(type) && given.length > 1) {
    throw invalidInput('matchValueType', `a list cannot be of ${type}; join equals filters with "or"`);
  }
  const values = given.map((item) => asDimensionValue(item, JSON_TYPE, type));
  // Druid's broker passes the list on as JSON, so a float arrives as the double that its shortest text names.
  const list: ValueList =
    type === 'FLOAT'
      ? { type: 'DOUBLE', values: values.map((one) => one && shortestFloat(one as number)) }
      : { type, values };
  const [first] = list.values;
  if (list.values.length === 0 || !list.values.every((value) => Object.is(value, first)))
    return inList.of(column(name), list);
  return first === null ? isNull(column(name)) : equalsValue.of(column(name), { type: list.type, value: first });
}

export const LEAF_FILTERS = {
  selector: variant('The column has this value, which may be null.', { ...TARGET, value: nullableText }, (fields) =>
    inStrings(fields, [fields.value]),
  ),
  extraction: variant(
    'An older spelling of a selector with an extraction function.',
    { dimension: text, value: nullableText, ...REQUIRED_EXTRACTION_FIELDS },
    (fields) => inStrings({ dimension: fields.dimension, extractionFn: requiredExtraction(fields) }, [fields.value]),
  ),
  in: variant(
    'The column has one of these values.',
    { ...TARGET, values: v.array(v.nullable(textOrScalar)) },
    (fields) => inStrings(fields, fields.values),
  ),
  equals: variant(
    'The column equals a value of any type.',
    { column: text, matchValueType: columnType, matchValue: json },
    (fields) => {
      const match = limitOf('matchValue', fields.matchValue, fields.matchValueType);
      if (!match) throw invalidInput('matchValue', 'this cannot be null; use a null filter');
      return anyValueOf(fields.column, equalsValue.of(column(fields.column), match));
    },
  ),
  null: variant('The column is null.', { column: text }, (fields) =>
    anyValueOf(fields.column, isNull(column(fields.column))),
  ),
  inType: variant(
    'The column equals one of these strings or numbers.',
    {
      column: text,
      matchValueType: columnType,
      values: v.nullish(v.array(json)),
      sortedValues: v.nullish(v.array(json)),
    },
    ({ column: name, matchValueType, values, sortedValues }) => {
      const given = values ?? sortedValues;
      if (!given || (values && sortedValues)) throw invalidInput('', 'give exactly one of values and sortedValues');
      return anyValueOf(name, typedList(name, matchValueType, given));
    },
  ),
  arrayContainsElement: variant(
    'An array column has this element, which may be null.',
    { column: text, elementMatchValueType: columnType, elementMatchValue: v.optional(json) },
    ({ column: name, elementMatchValueType, elementMatchValue }) =>
      anyValueOf(
        name,
        containsElement.of(column(name), matchValueOf(elementMatchValue ?? null, elementMatchValueType)),
      ),
  ),
  bound: variant(
    'The column is between two strings, in one of the string orders.',
    {
      ...TARGET,
      lower: nullableText,
      upper: nullableText,
      lowerStrict: optionalFlag,
      upperStrict: optionalFlag,
      ordering: v.nullish(stringOrderSchema, null),
      alphaNumeric: v.nullish(flag, null),
    },
    (fields) => {
      const ends = endsOf(fields.lower, fields.lowerStrict, fields.upper, fields.upperStrict);
      return bounded(fields, { ends, order: orderOf(fields.ordering, fields.alphaNumeric) });
    },
  ),
  range: variant(
    'The column is between two values of any type.',
    {
      column: text,
      matchValueType: columnType,
      lower: v.optional(json),
      upper: v.optional(json),
      lowerOpen: optionalFlag,
      upperOpen: optionalFlag,
    },
    ({ column: name, matchValueType: type, lower, upper, lowerOpen, upperOpen }) => {
      const ends = endsOf(limitOf('lower', lower, type), lowerOpen, limitOf('upper', upper, type), upperOpen);
      if (ends.length === 0) throw invalidInput('', NO_ENDS);
      return anyValueOf(name, withinRange.of(column(name), ends));
    },
  ),
  interval: variant(
    'The column, as milliseconds, is in one of these intervals.',
    { ...TARGET, intervals: v.pipe(v.array(intervalSchema), v.minLength(1, 'list at least one interval')) },
    (fields) => {
      const tests = condense(fields.intervals).map(({ start, end }) => {
        const ends = endsOf(String(doubleToLong(start)), false, String(doubleToLong(end)), true);
        return bounded(fields, { ends, order: 'numeric' });
      });
      return or(tests);
    },
  ),
  like: variant(
    'The column fits a pattern in which `%` is any text and `_` is any one character.',
    { ...TARGET, pattern: text, escape: v.nullish(text, null) },
    (fields) => {
      const test = like(textOf(fields), parseLike(fields.pattern, fields.escape));
      return anyValueOf(fields.dimension, skippingNullNumbers(fields, test));
    },
  ),
  regex: variant(
    'A Java regular expression matches any part of the column.',
    { ...TARGET, pattern: patternSchema },
    (fields) => anyValueOf(fields.dimension, matchesRegex(textOf(fields), fields.pattern)),
  ),
  search: variant('A search query spec matches the column.', { ...TARGET, query: searchQuerySchema }, (fields) => {
    const test = fields.query(textOf(fields));
    return anyValueOf(fields.dimension, test === TRUE ? unknownIfNull(textOf(fields), test) : test);
  }),
  columnComparison: variant(
    'Every two of these dimensions, as strings, have a value in common.',
    { dimensions: v.pipe(v.array(dimensionSpecSchema), v.minLength(2, 'list at least 2 dimensions')) },
    ({ dimensions }) => {
      const values = dimensions.map((dimension) => dimension.extract(dimension.values));
      return and(values.flatMap((value, index) => values.slice(0, index).map((earlier) => overlap(earlier, value))));
    },
  ),
  expression: variant('An expression is true.', { expression: expressionSchema }, ({ expression }) =>
    anyValue(passes(expression)),
  ),
  true: variant('Every row.', {}, () => TRUE),
  false: variant('No row.', {}, () => FALSE),
};
