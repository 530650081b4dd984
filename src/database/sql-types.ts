/** The types of the library's SQL calls. */

type PlainValue = string | number | bigint | boolean | Date | null | readonly PlainValue[];

/** The value of a `?`. Its SQL type follows from its own, unless it is given as `{ type, value }`. */
export type SqlValue = PlainValue | { readonly type: string; readonly value: PlainValue };

export type SqlRow = Record<string, unknown>;

export interface SqlOptions {
  /** Druid's query context, such as `{ sqlTimeZone: 'Europe/Paris', timeout: 5000 }`. */
  context?: Readonly<Record<string, unknown>>;
  /** Cancels the query, which then throws a `DruidError` of the category `CANCELED`. */
  signal?: AbortSignal;
}
