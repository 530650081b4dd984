/** Druid's own errors, for faults to raise. Clients decide whether to retry by these statuses and fields. */
import type { ErrorCategory } from '../base/errors.js';
import type { Slice } from '../store/timeline.js';
import { formatInterval } from '../time/interval.js';
import { FaultError } from './fault.js';

export function unauthorized(): FaultError {
  const error = 'Unauthorized request';
  return new FaultError('UNAUTHORIZED', error, { error, errorMessage: null, errorClass: null, host: null });
}

export function forbidden(): FaultError {
  return new FaultError('FORBIDDEN', 'Unauthorized', { 'Access-Check-Result': 'Unauthorized' });
}

export function timedOut(queryId: string): FaultError {
  const errorClass = 'org.apache.druid.query.QueryTimeoutException';
  return queryError('TIMEOUT', 'Query timeout', errorClass, `Query [${queryId}] timed out!`);
}

export function capacityExceeded(): FaultError {
  const errorClass = 'org.apache.druid.query.QueryCapacityExceededException';
  const message = 'Too many concurrent queries, total query capacity of 1 exceeded. Please try your query again later.';
  return queryError('CAPACITY_EXCEEDED', 'Query capacity exceeded', errorClass, message);
}

export function segmentMissing({ segment: { version, partition }, interval }: Slice): FaultError {
  const descriptor = `interval=${formatInterval(interval)}, version='${version}', partitionNumber=${partition}`;
  const message = `No results found for segments[[SegmentDescriptor{${descriptor}}]]`;
  return queryError(
    'RUNTIME_FAILURE',
    'Unknown exception',
    'org.apache.druid.segment.SegmentMissingException',
    message,
  );
}

function queryError(category: ErrorCategory, error: string, errorClass: string, errorMessage: string): FaultError {
  const origin = { errorClass, host: null };
  return new FaultError(category, errorMessage, {
    error,
    ...origin,
    errorCode: 'legacyQueryException',
    persona: 'OPERATOR',
    category,
    errorMessage,
    context: { ...origin, legacyErrorCode: error },
  });
}
