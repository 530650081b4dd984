/**
 * What the benchmark and its child processes say to each other, all of it JSON. The children are plain JavaScript, so
 * that no TypeScript loader runs in a process that is measured.
 */
export const ENGINE_TITLES = {
  'mini-druid': 'mini-druid',
  duckdb: 'DuckDB',
  'duckdb-enum': 'DuckDB ENUM',
  chdb: 'chdb',
  polars: 'Polars',
};
export type EngineName = keyof typeof ENGINE_TITLES;

export interface Settings {
  engine: EngineName;
  threads: number;
  /** Where the engine keeps its tables. Without one, they stay in memory. */
  folder?: string;
  /** Lets several processes open one DuckDB file. */
  isReadOnly?: boolean;
  /** mini-druid's option of that name. */
  memoryLimit?: string;
  /** Has mini-druid answer over HTTP too. */
  isServer?: boolean;
}

/** One load, in each engine's terms. */
export interface Load {
  specs: object[];
  lookups?: Lookups;
  sql: string;
  /** For Polars. A column in `alsoText` gets a copy that is not coded, such as `pageText`. */
  frames?: { name: string; file: string; coded: string[]; alsoText: string[] }[];
}

export type Lookups = Record<string, Record<string, string>>;

export interface Dialects {
  /** For DuckDB, and for any peer that has no form of its own. */
  sql: string;
  /** Null if the peer has no equivalent. */
  chdb?: string | null;
  polars?: string | null;
}

export interface NativeQuery {
  queryType: 'timeseries' | 'topN' | 'groupBy' | 'scan';
}

/** One question, in each engine's terms. The SQL names its columns as the query does. */
export interface Question extends Dialects {
  /** A native query, or a statement in Druid SQL. */
  query: NativeQuery | string;
  /** For a statement. */
  context?: Record<string, boolean>;
}

export type Row = Record<string, unknown>;

export interface Answer {
  millis: number;
  /** Druid's response body, or a peer's rows. */
  body: Row[];
}

export interface Engine {
  url?: string;
  load(load: Load): Promise<void>;
  ask(question: Question): Promise<Answer>;
  close(): Promise<void>;
}

/** The whole life of a short process: open, perhaps load, perhaps answer, close. */
export interface Job extends Settings {
  load?: Load;
  question?: Question;
}

export interface JobResult extends Answer {
  /** From before the engine opens until its load returns. */
  loadMillis: number;
  /** The most memory that was resident, in millions of bytes. */
  peakMegabytes: number;
}

export type Reply<T> = { value: T } | { error: string };
