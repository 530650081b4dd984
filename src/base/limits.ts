/** The limits that a user can raise. The docs print this table. */
import { type DruidError, limitExceeded } from './errors.js';

export const LIMITS = {
  maxBodyBytes: { value: 64 * 2 ** 20, summary: 'The size of an HTTP request body, after decompression.' },
  maxBodyValues: { value: 2_000_000, summary: 'The JSON values in an HTTP request body, at any depth.' },
  maxLineBytes: { value: 64 * 2 ** 20, summary: 'The size of one row of an input file.' },
  maxBuckets: { value: 1_000_000, summary: 'The time buckets of a timeseries or topN result, empty ones included.' },
  maxResultRows: { value: 10_000_000, summary: 'The rows of a result that is not streamed.' },
  maxIntermediateRows: { value: 200_000_000, summary: 'The rows that a join or a multi-value grouping makes at once.' },
  queryTimeoutMillis: { value: 300_000, summary: 'The time for a query whose context has no `timeout`.' },
  maxSnapshots: { value: 1000, summary: "The test kit's snapshots that an instance keeps at once." },
  maxTopicBytes: {
    value: 256 * 2 ** 20,
    summary: "The events that the test kit's topics keep. Only those that were read are forgotten.",
  },
  maxForks: { value: 100, summary: 'The open forks of an instance, with those of its forks.' },
  maxJdbcConnections: { value: 25, summary: 'The open JDBC connections of a server, as in Druid.' },
  maxJdbcStatements: { value: 4, summary: 'The open statements of one JDBC connection, as in Druid.' },
  jdbcIdleMillis: { value: 300_000, summary: 'The time after which an unused JDBC connection closes, as in Druid.' },
} as const;

/** Of a SQL statement or an expression. A token takes far more memory than its text. */
export const MOST_TOKENS = 1_000_000;

export type LimitName = keyof typeof LIMITS;
export type Limits = Readonly<Record<LimitName, number>>;

export const DEFAULT_LIMITS = Object.fromEntries(
  Object.entries(LIMITS).map(([name, { value }]) => [name, value]),
) as Limits;

/** `problem` says what passed the limit and, where there is one, a better cure than raising it. */
export function overLimit(limits: Limits, name: LimitName, problem: string): DruidError {
  return limitExceeded(`${problem} (the limit ${name} is ${limits[name]}; raise it with --limit ${name}=N)`);
}
