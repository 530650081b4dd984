/**
 * What the benchmark and its child processes say to each other, all of it JSON. The children are plain JavaScript, so
 * that no TypeScript loader runs in a process that is measured.
 */
export const ENGINES = ['mini-druid', 'duckdb'] as const;
export type EngineName = (typeof ENGINES)[number];
export type PerEngine<T> = Record<EngineName, T>;

export interface Settings {
  engine: EngineName;
  threads: number;
  /** Where the engine keeps its tables. Without one, they stay in memory. */
  folder?: string;
}

/** One load, in each engine's terms. */
export interface Load {
  specs: object[];
  lookups?: Record<string, Record<string, string>>;
  sql: string;
}

export interface NativeQuery {
  queryType: 'timeseries' | 'topN' | 'groupBy' | 'scan';
}

/** One question, in each engine's terms. The SQL names its columns as the query does. */
export interface Question {
  /** A native query, or a statement in Druid SQL. */
  query: NativeQuery | string;
  sql: string;
}

export type Row = Record<string, unknown>;

export interface Answer {
  millis: number;
  /** Druid's response body, or DuckDB's rows. */
  body: Row[];
}

export interface Engine {
  load(load: Load): Promise<void>;
  ask(question: Question): Promise<Answer>;
  close(): Promise<void>;
}

/** The whole life of a short process: open, perhaps load, perhaps answer, close. */
export interface Job extends Settings {
  load?: Load;
  question?: Question;
}

export interface JobResult {
  /** From before the engine opens until its load returns. */
  loadMillis: number;
  /** The most memory that was resident, in millions of bytes. */
  peakMegabytes: number;
  body: Row[];
}

export type Reply<T> = { value: T } | { error: string };
