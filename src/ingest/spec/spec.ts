/** The one internal form of a load. Native and Hadoop task specs both normalize to it. */
import type { Aggregator } from '../../aggregate/aggregator.js';
import type { ColumnType, NumericType } from '../../base/types.js';
import type { NamedExpr } from '../../engine/plan.js';
import type { Expr } from '../../expression/expr.js';
import type { SegmentSelector } from '../../store/usage.js';
import type { Granularity } from '../../time/granularity.js';
import type { Interval } from '../../time/interval.js';

/** Input that an `inputFormat` decodes. */
export type EncodedSource =
  { readonly type: 'inline'; readonly data: string } | LocalSource | HadoopSource | HttpSource | ObjectSource;

export const SYSTEM_FIELDS = ['__file_uri', '__file_path', '__file_bucket'] as const;
export type SystemField = (typeof SYSTEM_FIELDS)[number];

interface FileSource {
  readonly systemFields: readonly SystemField[];
}

export interface LocalSource extends FileSource {
  readonly type: 'local';
  readonly files: readonly string[];
  readonly search?: FileSearch;
}

export interface HadoopSource extends FileSource {
  readonly type: 'hadoop';
  /** Each is a file, a folder or a glob. */
  readonly paths: readonly string[];
}

/** The password itself, or the environment variable that holds it. */
export type Password = string | { readonly variable: string };

export interface HttpSource extends FileSource {
  readonly type: 'http';
  readonly uris: readonly string[];
  readonly login?: { readonly user: string; readonly password: Password };
  readonly headers: readonly (readonly [name: string, value: string])[];
}

/** The objects in a store that are listed in `uris` or start with one of `prefixes`, and whose keys match `glob`. */
export interface ObjectSource extends FileSource {
  readonly type: 'objects';
  readonly uris: readonly string[];
  readonly prefixes: readonly string[];
  readonly glob?: string;
}

export interface StoredSource {
  readonly type: 'druid';
  readonly dataSource: string;
  readonly interval: Interval;
  readonly filter?: Expr | null;
}

export type Source =
  EncodedSource | StoredSource | { readonly type: 'combining'; readonly delegates: readonly Source[] };

/** The files at any depth below `baseDir` whose names match the wildcards of `filter`. */
export interface FileSearch {
  readonly baseDir: string;
  readonly filter: string;
}

export interface DelimitedFormat {
  readonly type: 'delimited';
  readonly delimiter: string;
  /** CSV has quoting, and TSV has none. */
  readonly hasQuotes: boolean;
  readonly listDelimiter: string;
  /** Absent when each file's header names them. */
  readonly columns?: readonly string[];
  readonly skipHeaderRows: number;
  readonly tryParseNumbers: boolean;
  /** A row with fewer cells is unparseable, and so is one with a value past `maxCells`. */
  readonly minCells?: number;
  readonly maxCells?: number;
}

export type FlattenedField = { readonly name: string } & (
  | { readonly type: 'path' | 'jq'; readonly expr: string }
  | { readonly type: 'tree'; readonly nodes: readonly string[] }
);

export interface Flattening {
  readonly fields: readonly FlattenedField[];
  /** Whether discovery sees the record's own fields too. A spec can name them either way. */
  readonly useFieldDiscovery: boolean;
}

interface NestedFormat {
  readonly flattenSpec?: Flattening | null;
}

/** The liberties that a `featureSpec` can allow. */
export const JSON_FEATURES = [
  'ALLOW_COMMENTS',
  'ALLOW_YAML_COMMENTS',
  'ALLOW_SINGLE_QUOTES',
  'ALLOW_UNQUOTED_FIELD_NAMES',
  'ALLOW_UNQUOTED_CONTROL_CHARS',
  'ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER',
  'ALLOW_NUMERIC_LEADING_ZEROS',
  'ALLOW_NON_NUMERIC_NUMBERS',
  'ALLOW_TRAILING_COMMA',
] as const;

export type JsonFeature = (typeof JSON_FEATURES)[number];

export interface JsonFormat extends NestedFormat {
  readonly type: 'json';
  readonly keepNullColumns: boolean;
  readonly features?: readonly JsonFeature[];
}

export interface RegexFormat {
  readonly type: 'regex';
  readonly pattern: string;
  /** Without them, the groups are `column_1` and so on. */
  readonly columns?: readonly string[] | null;
  readonly listDelimiter: string;
}

export interface ParquetFormat extends NestedFormat {
  readonly type: 'parquet';
  readonly binaryAsString: boolean;
}

export interface AvroFormat extends NestedFormat {
  readonly type: 'avro';
  readonly binaryAsString: boolean;
  readonly extractUnionsByType: boolean;
  /** Reads dates and timestamps as milliseconds, and decimals as numbers, as in Parquet. */
  readonly logicalTypes?: boolean;
  /** As JSON text. Without one, each file is read by its own schema. */
  readonly readerSchema?: string;
}

export type Format =
  JsonFormat | DelimitedFormat | { readonly type: 'lines' } | RegexFormat | ParquetFormat | AvroFormat;

export function flatteningOf(format: Format): Flattening | undefined {
  return ('flattenSpec' in format && format.flattenSpec) || undefined;
}

export interface TimestampSpec {
  readonly column: string;
  readonly format: string;
  readonly missingValue?: number;
}

export type MultiValueHandling = 'SORTED_ARRAY' | 'SORTED_SET' | 'ARRAY';

export type Dimension = { readonly name: string } & (
  | { readonly type: 'STRING'; readonly multiValueHandling: MultiValueHandling }
  | { readonly type: NumericType }
  /** Takes its type from its values, unless `castTo` gives one. */
  | { readonly type: 'auto'; readonly castTo?: ColumnType }
);

/** Makes dimensions of the fields that the spec does not name. */
export interface Discovery {
  readonly type: 'STRING' | 'auto';
  readonly exclusions: readonly string[];
  /** Whether a field that is null in every row still becomes a column. */
  readonly keepsEmpty: boolean;
  /** Whether a segment has only the fields that its own rows name. */
  readonly isByRow?: boolean;
}

export interface RowFilter {
  readonly condition: Expr;
  /** The fields that the filter names outside expressions. It sees their booleans and lists as strings. */
  readonly namedFields: ReadonlySet<string>;
}

export interface HashedPartitioning {
  readonly type: 'hashed';
  /** Absent when `targetRows` decides it for each time chunk. */
  readonly shardCount?: number;
  readonly targetRows: number;
  /** With none, the time and every dimension are hashed. */
  readonly dimensions: readonly string[];
}

export interface RangePartitioning {
  readonly type: 'range';
  readonly dimensions: readonly string[];
  /** The size of a segment: a target, or else a maximum. */
  readonly rows: number;
  readonly isMaximum: boolean;
  /** Sizes segments by the input's rows, as if rollup merged none. */
  readonly assumesGrouped: boolean;
}

export type Partitioning =
  { readonly type: 'dynamic'; readonly maxRows: number } | HashedPartitioning | RangePartitioning;

export interface Schema {
  readonly dataSource: string;
  readonly timestamp: TimestampSpec;
  readonly transforms: readonly NamedExpr[];
  readonly filter?: RowFilter;
  readonly dimensions: readonly Dimension[];
  readonly discovery?: Discovery;
  readonly metrics: readonly Aggregator[];
  readonly segmentGranularity: Granularity;
  readonly queryGranularity: Granularity;
  readonly rollup: boolean;
  /** With none, no row is outside. */
  readonly intervals: readonly Interval[];
}

export interface IngestSpec extends Schema {
  readonly type: 'index' | 'index_parallel' | 'index_hadoop' | 'query_controller';
  /** Without subtasks, Druid runs a parallel task as an `index` task, which sizes and numbers shards differently. */
  readonly usesSubTasks?: boolean;
  readonly source: Source;
  readonly format: Format;
  readonly partitioning: Partitioning;
  readonly append: boolean;
  /** Empties the chunks of the `intervals` that get no rows. */
  readonly dropsExisting?: boolean;
  /** How many bad rows are allowed, if the spec or its type of task says. */
  readonly maxBadRows?: number;
  /** The version of the new segments, where it is not the time of the load. */
  readonly version?: string;
}

export interface KillSpec extends SegmentSelector {
  readonly type: 'kill';
  /** Spares the segments that were marked unused after this time. */
  readonly unusedBy: number;
  readonly limit?: number;
}
