/** What a fault is: its public types, and the error by which it refuses a request. */
import { DruidError, type ErrorCategory } from '../base/errors.js';
import type { CallFilter } from './call.js';

export type FaultEffect =
  /** Holds the request up. A query's timeout and its cancellation apply meanwhile. */
  | { type: 'latency'; millis: number }
  /** Fails a query with 504 `Query timeout`, at once or after `millis`. */
  | { type: 'timeout'; millis?: number }
  /** Fails a query with 429 `Query capacity exceeded`. */
  | { type: 'capacityExceeded' }
  /** Refuses the request with 401. */
  | { type: 'unauthorized' }
  /** Refuses the request with 403. */
  | { type: 'forbidden' }
  /** Ends a successful reply after half of its body, or after `afterBytes`. */
  | { type: 'cutOff'; afterBytes?: number; dropConnection?: boolean }
  /** Fails a query that needs a segment in `interval` or, if `partial`, answers it without that segment's rows. */
  | { type: 'missingSegments'; interval?: string; partial?: boolean }
  /** Accepts a task, which then fails and stores nothing. */
  | { type: 'taskFailure'; message?: string }
  /** Lets a task succeed, and keeps its data from queries for `millis`, or until the fault is removed. */
  | { type: 'dataDelay'; millis?: number };

export type FaultType = FaultEffect['type'];

export interface FaultScope extends CallFilter {
  /** How many requests meet the fault. By default, all that match. */
  times?: number;
}

export type Fault = FaultEffect & FaultScope;

export type FaultStatus = Fault & {
  readonly id: number;
  /** How many requests have met it. */
  readonly hits: number;
};

/** Over HTTP, the reply has `body`, which is what Druid sends. */
export class FaultError extends DruidError {
  constructor(
    category: ErrorCategory,
    message: string,
    readonly body: object,
  ) {
    super(category, message, 'fault');
  }
}
