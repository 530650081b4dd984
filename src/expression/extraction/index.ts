/** Extraction functions: each turns a value into a string. */
import * as v from 'valibot';
import { invalidInput } from '../../base/errors.js';
import { byType, double, flag, integer, oneOf, text, textOrScalar, variant } from '../../base/schema.js';
import { granularitySchema, zoneSchema } from '../../time/schema.js';
import { call, cast, choose, type Expr, isNull, NULL, stringLiteral } from '../expr.js';
import { patternSchema, searchQuerySchema } from '../filter/search-query.js';
import { type LookupMap, lookUp } from '../functions/lookup.js';
import { matchesRegex } from '../functions/matching.js';
import {
  bucket,
  changedCase,
  type Extraction,
  formattedTime,
  regexGroup,
  rewrittenTime,
  substring,
} from './functions.js';
import { inlineLookupSchema } from './lookup-spec.js';

export type { Extraction };

/** Each step of a cascade deepens the tree, which the binder recurses over. */
const MOST_CASCADE_STEPS = 100;

const optionalText = v.nullish(text, null);
const asText: Extraction = (value) => cast(value, 'STRING');
const orElse = (value: Expr, fallback: Expr) => call('coalesce', [value, fallback]);

/** The value as a string where `test` holds for it, and null elsewhere. */
export function keptWhere(test: (value: Expr) => Expr): Extraction {
  return (value) => choose(test(asText(value)), asText(value), NULL);
}

export const MISSING_VALUE_FIELDS = {
  retainMissingValue: v.nullish(flag, false),
  replaceMissingValueWith: v.nullish(textOrScalar, null),
};

interface MissingValues {
  readonly retainMissingValue: boolean;
  readonly replaceMissingValueWith: string | null;
}

export function lookupExtraction(lookup: LookupMap | string, missing: MissingValues): Extraction {
  const { retainMissingValue, replaceMissingValueWith } = missing;
  if (retainMissingValue && replaceMissingValueWith !== null) {
    throw invalidInput('', 'Cannot specify a [replaceMissingValueWith] and set [retainMissingValue] to true');
  }
  return (value) =>
    orElse(lookUp(asText(value), lookup), retainMissingValue ? asText(value) : stringLiteral(replaceMissingValueWith));
}

const SIMPLE_EXTRACTIONS = {
  identity: variant('The value, as a string.', {}, () => asText),
  regex: variant(
    'A group of the first match of a regular expression. Without a match, the value itself or a replacement.',
    {
      expr: patternSchema,
      index: v.nullish(integer(0), 1),
      replaceMissingValue: v.nullish(flag, false),
      replaceMissingValueWith: MISSING_VALUE_FIELDS.replaceMissingValueWith,
    },
    regexGroup.with,
  ),
  partial: variant(
    'The value if a regular expression matches any of it, or null.',
    { expr: patternSchema },
    ({ expr }) => keptWhere((value) => matchesRegex(value, expr)),
  ),
  searchQuery: variant('The value if a search matches it, or null.', { query: searchQuerySchema }, ({ query }) =>
    keptWhere(query),
  ),
  substring: variant(
    'The characters from `index`, counted from 0. Null if the value is too short to have any.',
    { index: v.nullish(integer(0), 0), length: v.nullish(integer(1)) },
    ({ index, length }) => substring.with({ start: index, end: index + (length ?? Number.POSITIVE_INFINITY) }),
  ),
  strlen: variant(
    'The length in UTF-16 code units.',
    {},
    (): Extraction => (value) => asText(call('strlen', [asText(value)])),
  ),
  timeFormat: variant(
    'A time, cut to a granularity and printed by a Joda pattern, as ISO 8601 or as milliseconds.',
    {
      format: optionalText,
      timeZone: v.nullish(zoneSchema, null),
      locale: optionalText,
      granularity: v.nullish(granularitySchema, 'none'),
      asMillis: v.nullish(flag, false),
    },
    formattedTime.with,
  ),
  time: variant(
    'A time read by one pattern and printed by another. Text that does not fit stays as it is.',
    { timeFormat: text, resultFormat: text, joda: v.nullish(flag, false) },
    rewrittenTime.with,
  ),
  lookup: variant(
    'The value that a map in the query has for this key.',
    { lookup: inlineLookupSchema, ...MISSING_VALUE_FIELDS },
    (fields) => lookupExtraction(fields.lookup, fields),
  ),
  registeredLookup: variant(
    'The value that the lookup of that name has for this key.',
    { lookup: text, ...MISSING_VALUE_FIELDS },
    (fields) => lookupExtraction(fields.lookup, fields),
  ),
  stringFormat: variant(
    'The value in a format such as `[%s]`.',
    {
      format: v.pipe(text, v.nonEmpty('the format string should not be empty; write one such as [%s]')),
      nullHandling: v.nullish(oneOf(['nullString', 'emptyString', 'returnNull']), 'nullString'),
    },
    ({ format, nullHandling }): Extraction =>
      (value) => {
        const argument = nullHandling === 'emptyString' ? orElse(asText(value), stringLiteral('')) : asText(value);
        const formatted = call('format', [stringLiteral(format), argument]);
        return nullHandling === 'returnNull' ? choose(isNull(value), NULL, formatted) : formatted;
      },
  ),
  upper: variant('The value in upper case.', { locale: optionalText }, ({ locale }) =>
    changedCase.with({ to: 'upper', locale }),
  ),
  lower: variant('The value in lower case.', { locale: optionalText }, ({ locale }) =>
    changedCase.with({ to: 'lower', locale }),
  ),
  bucket: variant(
    'The start of the bucket that a number is in. Null for text that is no number.',
    { size: v.nullish(double, 1), offset: v.nullish(double, 0) },
    bucket.with,
  ),
};

type Simple = typeof SIMPLE_EXTRACTIONS;

export type ExtractionFn =
  | { [Type in keyof Simple]: { type: Type } & v.InferInput<Simple[Type]> }[keyof Simple]
  | { type: 'cascade'; extractionFns: ExtractionFn[] };

const stepSchema: v.GenericSchema<ExtractionFn, Extraction> = v.lazy(() => extractionSchema);

export const EXTRACTIONS = {
  ...SIMPLE_EXTRACTIONS,
  cascade: variant(
    'Several extraction functions, one after another. With none, null.',
    {
      extractionFns: v.pipe(
        v.array(stepSchema),
        v.maxLength(MOST_CASCADE_STEPS, `a cascade can have at most ${MOST_CASCADE_STEPS} steps`),
      ),
    },
    ({ extractionFns }): Extraction =>
      (value) =>
        extractionFns.length === 0 ? NULL : extractionFns.reduce((result, extract) => extract(result), value),
  ),
};

export const extractionSchema: v.GenericSchema<ExtractionFn, Extraction> = byType<typeof EXTRACTIONS>(
  { noun: 'extraction function', hasJavaScript: true },
  EXTRACTIONS,
);

/** Druid still takes the field's old name. */
export const REQUIRED_EXTRACTION_FIELDS = {
  extractionFn: v.nullish(extractionSchema),
  dimExtractionFn: v.nullish(extractionSchema),
};

export function requiredExtraction(
  fields: Partial<Record<keyof typeof REQUIRED_EXTRACTION_FIELDS, Extraction | null>>,
) {
  const extraction = fields.extractionFn ?? fields.dimExtractionFn;
  if (!extraction) throw invalidInput('extractionFn', 'this field is required');
  return extraction;
}
