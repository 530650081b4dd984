/** The parts of a spec that say where the input is and how it is written. */
import * as v from 'valibot';
import { invalidInput, notSupported } from '../../base/errors.js';
import { isJsonObject } from '../../base/json.js';
import { byType, converted, flag, integer, object, show, text, type VariantInput } from '../../base/schema.js';
import { filterSchema } from '../../expression/filter/index.js';
import { intervalSchema } from '../../time/schema.js';
import type { EncodedSource, Format, Source, StoredSource } from './spec.js';
import { isEmpty, unsupportedField } from './unsupported.js';

const localSource = v.pipe(
  object({
    baseDir: v.nullish(text),
    filter: v.nullish(text),
    files: v.nullish(v.array(text), []),
    systemFields: unsupportedField('The field "systemFields" of an inputSource'),
  }),
  converted(({ baseDir, filter, files }): Source => {
    if (baseDir && filter) return { type: 'local', files, search: { baseDir, filter } };
    if (baseDir) throw invalidInput('', 'a baseDir needs a filter, such as "*.json"');
    if (files.length === 0) throw invalidInput('', 'give a list of files, or a baseDir and a filter');
    return { type: 'local', files };
  }),
);

const inlineSource = v.pipe(
  object({ data: v.pipe(text, v.nonEmpty('the data is empty')) }),
  v.transform(({ data }): Source => ({ type: 'inline', data })),
);

const storedSource = v.pipe(
  object({
    dataSource: text,
    interval: intervalSchema,
    filter: v.nullish(filterSchema),
    segments: unsupportedField('The field "segments" of an inputSource'),
  }),
  v.transform(({ dataSource, interval, filter }): Source => ({ type: 'druid', dataSource, interval, filter })),
);

const UNSUPPORTED_SOURCES = ['http', 's3', 'google', 'azure', 'azureStorage', 'hdfs', 'sql', 'iceberg', 'delta'];
const SINGLE_SOURCES = { local: localSource, inline: inlineSource, druid: storedSource };

export type InputSourceSpec = VariantInput<typeof SINGLE_SOURCES> | { type: 'combining'; delegates: InputSourceSpec[] };

const combiningSource = v.pipe(
  object({ delegates: v.pipe(v.array(v.lazy(() => inputSourceSchema)), v.nonEmpty('list at least one source')) }),
  v.transform(({ delegates }): Source => ({ type: 'combining', delegates })),
);

const SOURCES = { ...SINGLE_SOURCES, combining: combiningSource };

export const inputSourceSchema: v.GenericSchema<InputSourceSpec, Source> = byType<typeof SOURCES>(
  { noun: 'inputSource', unsupported: UNSUPPORTED_SOURCES },
  SOURCES,
);

/** The sources that hold rows themselves, in the order in which they are read. */
export function leavesOf(source: Source): (EncodedSource | StoredSource)[] {
  return source.type === 'combining' ? source.delegates.flatMap(leavesOf) : [source];
}

/** Stored rows need no `inputFormat`. Their columns are discovered as those of this one are. */
export const STORED_FORMAT: Format = { type: 'json', keepNullColumns: true };

/** A comma separates paths, except inside the braces of a glob. */
const HADOOP_PATH = /(?:\{[^{}]*\}|[^,])+/g;

const staticInputSpec = v.pipe(
  object({ paths: text }),
  converted(({ paths: list }): Source => {
    const paths = (list.match(HADOOP_PATH) ?? []).map((path) => path.trim()).filter((path) => path !== '');
    if (paths.length === 0) throw invalidInput('paths', 'name at least one file, folder or glob');
    return { type: 'hadoop', paths };
  }),
);

export const hadoopInputSpecSchema = byType(
  { noun: 'inputSpec', unsupported: ['granularity', 'dataSource', 'multi'] },
  { static: staticInputSpec },
);

export const flattenSpec = unsupportedField(
  'A flattenSpec',
  (spec) => isJsonObject(spec) && isEmpty(spec.fields) && spec.useFieldDiscovery !== false,
);

export const JSON_FIELDS = {
  flattenSpec,
  featureSpec: unsupportedField('A featureSpec'),
  keepNullColumns: v.nullish(flag, false),
};

export const CSV_FIELDS = {
  columns: v.nullish(v.array(text), []),
  listDelimiter: v.nullish(v.pipe(text, v.nonEmpty('the delimiter is empty')), '\u0001'),
  hasHeaderRow: v.nullish(flag),
  findColumnsFromHeader: v.nullish(flag),
  skipHeaderRows: v.nullish(integer(0), 0),
  tryParseNumbers: v.nullish(flag, false),
};

export const TSV_FIELDS = {
  ...CSV_FIELDS,
  delimiter: v.nullish(v.pipe(text, v.regex(/^[^\r\n]+$/, 'the delimiter is empty or holds a line break')), '\t'),
};

type CsvFields = v.InferOutput<v.ObjectSchema<typeof CSV_FIELDS, undefined>>;

/** Only TSV has a `delimiter`. */
export function delimitedFormat(fields: CsvFields & { delimiter?: string }): Format {
  const { columns, listDelimiter, skipHeaderRows, tryParseNumbers, delimiter = ',' } = fields;
  const hasHeader = fields.findColumnsFromHeader ?? fields.hasHeaderRow;
  if (!hasHeader && columns.length === 0) {
    throw invalidInput('', 'list the columns, or set findColumnsFromHeader to true if the first row names them');
  }
  if (listDelimiter === delimiter) {
    throw invalidInput('listDelimiter', `${show(delimiter)} separates the columns already; choose another`);
  }
  const repeated = columns.find((name, index) => name !== '' && columns.indexOf(name) < index);
  if (repeated !== undefined) throw invalidInput('columns', `${show(repeated)} is listed more than once`);
  return {
    type: 'delimited',
    delimiter,
    hasQuotes: fields.delimiter === undefined,
    listDelimiter,
    columns: hasHeader ? undefined : columns,
    skipHeaderRows,
    tryParseNumbers,
  };
}

export const inputFormatSchema = byType(
  { noun: 'inputFormat', unsupported: ['orc', 'avro_ocf', 'avro_stream', 'protobuf', 'regex', 'lines', 'kafka'] },
  {
    json: v.pipe(
      object(JSON_FIELDS),
      v.transform(({ keepNullColumns }): Format => ({ type: 'json', keepNullColumns })),
    ),
    csv: v.pipe(object(CSV_FIELDS), converted(delimitedFormat)),
    tsv: v.pipe(
      object(TSV_FIELDS),
      converted((fields) => delimitedFormat(fields)),
    ),
    parquet: v.pipe(
      object({ flattenSpec, binaryAsString: v.nullish(flag, false) }),
      v.transform(({ binaryAsString }): Format => ({ type: 'parquet', binaryAsString })),
    ),
  },
);

export const encodingSchema = v.pipe(
  text,
  v.transform((encoding) => {
    if (!/^utf-?8$/i.test(encoding)) throw notSupported(`The encoding "${encoding}"`);
  }),
);
