/** A request, over HTTP or in the library. The journal records it, and faults are matched against it. */

export interface Call {
  readonly source: 'http' | 'library';
  /** A library call has those of the route that does the same. */
  readonly method: string;
  readonly path: string;
  /** JSON, or else text. */
  readonly body: unknown;
}

export const CALL_KINDS = ['native', 'sql', 'task', 'supervisor', 'metadata', 'status'] as const;

/** A native query, a SQL query, a new task, the supervisor API, any other route, and the probes under `/status`. */
export type CallKind = (typeof CALL_KINDS)[number];

/** What a call is about. */
export interface Subject {
  readonly kind: CallKind;
  /** That of a native query, or `sql`. */
  readonly queryType: string | null;
  /** Those that the call names, to read or to write. */
  readonly dataSources: readonly string[];
}

/** Chooses the calls that meet each condition that is given. */
export interface CallFilter {
  /** A path such as `/druid/v2`, which may follow a method and end in `*`: `POST /druid/indexer/*`. */
  route?: string;
  kind?: CallKind;
  source?: Call['source'];
  dataSource?: string;
  /** That of a native query, such as `topN`, or `sql`. */
  queryType?: string;
}

export const NATIVE_PATH = '/druid/v2';
export const SQL_PATH = '/druid/v2/sql';
export const TASK_PATH = '/druid/indexer/v1/task';
export const SUPERVISOR_PATH = '/druid/indexer/v1/supervisor';

/** The router ignores doubled and final slashes. */
export function plainPath(path: string): string {
  return path.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '');
}
