/** The part of a spec that says how the input is written. */
import * as v from 'valibot';
import { invalidInput, notSupported, suggest } from '../../base/errors.js';
import { stringifyJson } from '../../base/json.js';
import {
  byType,
  converted,
  flag,
  integer,
  json,
  mapOf,
  object,
  show,
  text,
  warnWhileParsing,
} from '../../base/schema.js';
import { compileRegex } from '../../expression/regex.js';
import { checkDistinct } from './columns.js';
import { binaryFlattenSpec, flattenSpec } from './flatten.js';
import { type Format, JSON_FEATURES, type JsonFeature } from './spec.js';

type FieldsOf<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

/** Features that tune Druid's parser, and change no value. */
const IDLE_FEATURE = /^(AUTO_CLOSE_SOURCE|IGNORE_UNDEFINED|INCLUDE_SOURCE_IN_LOCATION|USE_FAST_\w+)$/;
const UNSUPPORTED_FEATURE = /^(ALLOW_MISSING_VALUES|STRICT_DUPLICATE_DETECTION|ALLOW_\w+_FOR_NUMBERS)$/;

function allowedFeatures(switches: Map<string, boolean>): JsonFeature[] {
  for (const [name, isOn] of switches) {
    if (UNSUPPORTED_FEATURE.test(name)) {
      if (isOn) throw notSupported(`The JSON feature ${name}`);
    } else if (!IDLE_FEATURE.test(name) && !JSON_FEATURES.some((feature) => feature === name)) {
      throw invalidInput('', `there is no feature ${show(name)}; ${suggest(name, JSON_FEATURES)}`);
    }
  }
  return JSON_FEATURES.filter((feature) => switches.get(feature));
}

export const JSON_FIELDS = {
  flattenSpec,
  featureSpec: v.nullish(v.pipe(mapOf(flag), converted(allowedFeatures)), {}),
  keepNullColumns: v.nullish(flag),
  // These two matter only to streams.
  assumeNewlineDelimited: v.nullish(flag),
  useJsonNodeReader: v.nullish(flag),
};

export function jsonFormat(fields: FieldsOf<typeof JSON_FIELDS>): Format {
  const { flattenSpec, featureSpec: features } = fields;
  if (fields.assumeNewlineDelimited && fields.useJsonNodeReader) {
    throw invalidInput('', 'assumeNewlineDelimited and useJsonNodeReader cannot both be true');
  }
  const keepNullColumns = fields.keepNullColumns ?? flattenSpec?.useFieldDiscovery ?? false;
  return { type: 'json', flattenSpec, features, keepNullColumns };
}

export const CSV_FIELDS = {
  columns: v.nullish(v.array(text), []),
  listDelimiter: v.nullish(v.pipe(text, v.nonEmpty('the delimiter is empty')), '\u0001'),
  hasHeaderRow: v.nullish(flag),
  findColumnsFromHeader: v.nullish(flag),
  skipHeaderRows: v.nullish(integer(0), 0),
  tryParseNumbers: v.nullish(flag, false),
  /** Not Druid's, which fills a short row with nulls and cuts a long one in silence. */
  minCells: v.optional(integer(1)),
  maxCells: v.optional(integer(1)),
};

export const TSV_FIELDS = {
  ...CSV_FIELDS,
  delimiter: v.nullish(v.pipe(text, v.regex(/^[^\r\n]+$/, 'the delimiter is empty or holds a line break')), '\t'),
  /** Not Druid's. A spreadsheet quotes cells whatever the delimiter. */
  quotedCells: v.nullish(flag, false),
};

/** Only TSV has a `delimiter`. */
export function delimitedFormat(
  fields: FieldsOf<typeof CSV_FIELDS> & { delimiter?: string; quotedCells?: boolean },
): Format {
  const { columns, listDelimiter, skipHeaderRows, tryParseNumbers, minCells, maxCells, delimiter = ',' } = fields;
  const hasHeader = fields.findColumnsFromHeader ?? fields.hasHeaderRow;
  if (!hasHeader && columns.length === 0) {
    throw invalidInput(
      '',
      'list the columns or, if the first row names them, set findColumnsFromHeader (hasHeaderRow in a parseSpec) to true',
    );
  }
  if (listDelimiter === delimiter) {
    throw invalidInput('listDelimiter', `${show(delimiter)} separates the columns already; choose another`);
  }
  const repeated = columns.find((name, index) => name !== '' && columns.indexOf(name) < index);
  if (repeated !== undefined) throw invalidInput('columns', `${show(repeated)} is listed more than once`);
  if (fields.quotedCells) warnWhileParsing('quoted-tsv', 'The input has quoted cells; save it with commas.');
  if (minCells || maxCells)
    warnWhileParsing('cell-counts', 'The format has minCells or maxCells; correct the rows instead.');
  return {
    type: 'delimited',
    delimiter,
    hasQuotes: fields.quotedCells ?? true,
    listDelimiter,
    columns: hasHeader ? undefined : columns,
    skipHeaderRows,
    tryParseNumbers,
    minCells,
    maxCells,
  };
}

export const REGEX_FIELDS = {
  pattern: text,
  columns: v.nullish(v.array(text)),
  listDelimiter: CSV_FIELDS.listDelimiter,
};

export function regexFormat({ pattern, columns, listDelimiter }: FieldsOf<typeof REGEX_FIELDS>): Format {
  compileRegex(pattern, 'whole');
  checkDistinct(columns ?? [], 'columns');
  return { type: 'regex', pattern, columns, listDelimiter };
}

export const PARQUET_FIELDS = { binaryAsString: v.nullish(flag, false) };
export const AVRO_FIELDS = { ...PARQUET_FIELDS, extractUnionsByType: v.nullish(flag, false) };

/** Not Druid's. */
const logicalTypes = v.pipe(
  v.nullish(flag, false),
  converted((isOn) => {
    if (isOn) warnWhileParsing('avro-logical-types', 'The format has logicalTypes; convert the file to Parquet.');
    return isOn;
  }),
);

export const inputFormatSchema = byType(
  { noun: 'inputFormat', unsupported: ['orc', 'avro_stream', 'protobuf', 'kafka', 'kinesis'] },
  {
    json: v.pipe(object(JSON_FIELDS), converted(jsonFormat)),
    csv: v.pipe(object(CSV_FIELDS), converted(delimitedFormat)),
    tsv: v.pipe(
      object(TSV_FIELDS),
      converted((fields) => delimitedFormat(fields)),
    ),
    lines: v.pipe(
      object({}),
      v.transform((): Format => ({ type: 'lines' })),
    ),
    regex: v.pipe(object(REGEX_FIELDS), converted(regexFormat)),
    parquet: v.pipe(
      object({ ...PARQUET_FIELDS, flattenSpec: binaryFlattenSpec }),
      v.transform((fields): Format => ({ ...fields, type: 'parquet' })),
    ),
    avro_ocf: v.pipe(
      object({ ...AVRO_FIELDS, flattenSpec: binaryFlattenSpec, schema: v.nullish(json), logicalTypes }),
      v.transform(
        ({ schema, ...fields }): Format => ({
          ...fields,
          type: 'avro',
          readerSchema: schema ? stringifyJson(schema) : undefined,
        }),
      ),
    ),
  },
);

export const encodingSchema = v.pipe(
  text,
  v.transform((encoding) => {
    if (!/^utf-?8$/i.test(encoding)) throw notSupported(`The encoding "${encoding}"`);
  }),
);
