/** The one internal form of a load. Native and Hadoop task specs both normalize to it. */
import type { Aggregator } from '../../aggregate/aggregator.js';
import type { ColumnType, NumericType } from '../../base/types.js';
import type { NamedExpr } from '../../engine/plan.js';
import type { Expr } from '../../expression/expr.js';
import type { Granularity } from '../../time/granularity.js';
import type { Interval } from '../../time/interval.js';

export type Source =
  | { readonly type: 'inline'; readonly data: string }
  | { readonly type: 'local'; readonly files: readonly string[]; readonly search?: FileSearch }
  /** Each is a file, a folder or a glob. */
  | { readonly type: 'hadoop'; readonly paths: readonly string[] };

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
}

export type Format =
  | { readonly type: 'json'; readonly keepNullColumns: boolean }
  | DelimitedFormat
  | { readonly type: 'parquet'; readonly binaryAsString: boolean };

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

export type Partitioning = { readonly type: 'dynamic'; readonly maxRows: number } | HashedPartitioning;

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
  readonly type: 'index' | 'index_parallel' | 'index_hadoop';
  /** Without subtasks, Druid runs a parallel task as an `index` task, which sizes and numbers shards differently. */
  readonly usesSubTasks?: boolean;
  readonly source: Source;
  readonly format: Format;
  readonly partitioning: Partitioning;
  readonly append: boolean;
  /** How many bad rows are allowed, if the spec or its type of task says. */
  readonly maxBadRows?: number;
  /** The version of the new segments, where it is not the time of the load. */
  readonly version?: string;
}
