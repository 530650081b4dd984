export interface QueryProfile {
  /** All of the query. What no node has went into planning, and into reading and writing out the result. */
  readonly millis: number;
  /** The stored rows within the query's intervals, in the segments that were scanned. */
  readonly rowsScanned: number;
  readonly segmentsScanned: number;
  /** The other segments of the query's datasources. */
  readonly segmentsSkipped: number;
  /** A native query may run several, such as one for a subquery, or none. */
  readonly plans: readonly ProfiledNode[];
}

export interface ProfiledNode {
  /** Such as `scan`, `filter` or `aggregate`. */
  readonly node: string;
  /** Without the time of its inputs. */
  readonly millis: number;
  /** How many it gave. */
  readonly rows: number;
  /** As in `EXPLAIN PLAN FOR`. */
  readonly details: object;
  readonly inputs: readonly ProfiledNode[];
}
