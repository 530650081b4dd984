/** Dimension specs: what a query groups by, and under which name. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import {
  byType,
  columnType,
  flag,
  object,
  shortOrFull,
  text,
  textOrScalar,
  type VariantInput,
  variant,
} from '../base/schema.js';
import type { ColumnType } from '../base/types.js';
import { and, anyValue, cast, column, type Expr, not, TRUE } from './expr.js';
import {
  type Extraction,
  keptWhere,
  lookupExtraction,
  MISSING_VALUE_FIELDS,
  REQUIRED_EXTRACTION_FIELDS,
  requiredExtraction,
} from './extraction/index.js';
import { inlineLookupSchema } from './extraction/lookup-spec.js';
import { inList } from './filter/equality.js';
import { asOutputType, scalarValue } from './filter/functions.js';
import { isTrue } from './filter/outcomes.js';
import { patternSchema } from './filter/search-query.js';
import { matchesRegex, startsWith } from './functions/matching.js';
import { keepValues } from './functions/multi-value.js';

export interface Dimension {
  readonly column: string;
  readonly outputName: string;
  readonly outputType: ColumnType;
  /** The column, still multi-value, without the values that the spec filters out. */
  readonly values: Expr;
  /** For a spec that filters values, whether the row has any left. A topN leaves out the rows that have none. */
  readonly hasValues?: Expr;
  /** One of `values` after the extraction function. */
  extract(value: Expr): Expr;
  /** One of `values` after the extraction function, in the output type. */
  key(value: Expr): Expr;
}

interface Names {
  readonly dimension: string;
  readonly outputName?: string | null;
  readonly outputType?: ColumnType | null;
}

function dimensionOf({ dimension, outputName, outputType }: Names, extract: Extraction, values = column(dimension)) {
  const type = outputType ?? 'STRING';
  const key = (value: Expr) => asOutputType(extract(value), type);
  return { column: dimension, outputName: outputName ?? dimension, outputType: type, values, extract, key };
}

const unchanged: Extraction = (value) => value;

/** A dimension that is the column as it is, as a string. */
export function dimensionNamed(name: string): Dimension {
  return dimensionOf({ dimension: name }, unchanged);
}

function extractedDimension(names: Names, extract: Extraction): Dimension {
  return dimensionOf(names, (value) => extract(scalarValue(value)));
}

/** Keeps the values that pass `test` once they are extracted. A row with none left is null, whatever the extraction. */
function filtered(delegate: Dimension, test: (text: Expr) => Expr): Dimension {
  const textOf = (value: Expr) => cast(scalarValue(delegate.extract(value)), 'STRING');
  const values = keepValues(delegate.values, (value) => test(textOf(value)));
  const extract: Extraction = (value) => keptWhere(test)(textOf(value));
  const hasValues = and([delegate.hasValues ?? TRUE, anyValue(test(textOf(delegate.values)))]);
  return { ...dimensionOf({ ...delegate, dimension: delegate.column }, extract, values), hasValues };
}

const listedValues = v.pipe(v.array(v.nullable(textOrScalar)), v.minLength(1, 'list at least one value'));
const NAMES = { dimension: text, outputName: v.nullish(text), outputType: v.nullish(columnType) };

const PLAIN_SPECS = {
  default: variant(
    'A column, under another name or in another type.',
    NAMES,
    (names): Dimension => dimensionOf(names, unchanged),
  ),
  extraction: variant(
    'A column after an extraction function.',
    { ...NAMES, ...REQUIRED_EXTRACTION_FIELDS },
    (fields): Dimension => extractedDimension(fields, requiredExtraction(fields)),
  ),
  lookup: variant(
    'A column through a lookup, which is given as a map or by name.',
    {
      dimension: text,
      outputName: text,
      lookup: v.nullish(inlineLookupSchema),
      name: v.nullish(text),
      ...MISSING_VALUE_FIELDS,
    },
    (fields): Dimension => {
      const lookup = fields.lookup ?? fields.name;
      if (!lookup || (fields.lookup && fields.name)) throw invalidInput('', 'give exactly one of name and lookup');
      return extractedDimension(fields, lookupExtraction(lookup, fields));
    },
  ),
};

export type DimensionSpec =
  | string
  | { dimension: string; outputName?: string | null }
  | VariantInput<typeof PLAIN_SPECS>
  | {
      type: 'listFiltered';
      delegate: DimensionSpec;
      values: v.InferInput<typeof listedValues>;
      isWhitelist?: boolean | null;
    }
  | { type: 'regexFiltered'; delegate: DimensionSpec; pattern: string }
  | { type: 'prefixFiltered'; delegate: DimensionSpec; prefix: string };

const delegate: v.GenericSchema<DimensionSpec, Dimension> = v.lazy(() => dimensionSpecSchema);

export const DIMENSION_SPECS = {
  ...PLAIN_SPECS,
  listFiltered: variant(
    'Only the values of a dimension that are in a list, or that are not.',
    {
      delegate,
      values: listedValues,
      isWhitelist: v.nullish(flag, true),
    },
    ({ delegate, values, isWhitelist }) =>
      filtered(delegate, (value) => {
        const isListed = isTrue(inList.of(value, { type: 'STRING', values }));
        return isWhitelist ? isListed : not(isListed);
      }),
  ),
  regexFiltered: variant(
    'Only the values of a dimension that a regular expression matches whole.',
    { delegate, pattern: patternSchema },
    ({ delegate, pattern }) => filtered(delegate, (value) => matchesRegex(value, pattern, 'whole')),
  ),
  prefixFiltered: variant(
    'Only the values of a dimension that start with a prefix.',
    { delegate, prefix: text },
    ({ delegate, prefix }) => filtered(delegate, (value) => startsWith(value, prefix)),
  ),
};

const nameForm = v.pipe(text, v.transform(dimensionNamed));
/** Without a `type`, Druid reads these two fields and no others. */
const untypedForm = v.pipe(
  object({ dimension: NAMES.dimension, outputName: NAMES.outputName }),
  v.transform((names) => dimensionOf(names, unchanged)),
);
const typedForm = byType({ noun: 'dimension spec' }, DIMENSION_SPECS);

export const dimensionSpecSchema: v.GenericSchema<DimensionSpec, Dimension> = shortOrFull(
  nameForm,
  v.lazy((input) => {
    const { type } = input as JsonObject;
    // Druid's request log gives this type to a dimension that was only a name.
    return type && type !== 'LegacyDimensionSpec' ? typedForm : untypedForm;
  }),
);
