/** Druid's error bodies. */
import { inspect } from 'node:util';
import { DruidError, messageOf } from '../base/errors.js';
import { placeOf } from '../sql/syntax/place.js';
import { FaultError } from '../testing/fault.js';

/** Failures that Druid still reports in its older form. Clients tell them apart by the text of `error`. */
const LEGACY_FORMS = new Map([
  ['jsonParse', { error: 'Json parse failed', errorClass: 'com.fasterxml.jackson.core.JsonParseException' }],
  ['TIMEOUT', { error: 'Query timeout', errorClass: 'org.apache.druid.query.QueryTimeoutException' }],
  ['CANCELED', { error: 'Query cancelled', errorClass: 'java.util.concurrent.CancellationException' }],
  [
    'resourceLimit',
    { error: 'Resource limit exceeded', errorClass: 'org.apache.druid.query.ResourceLimitExceededException' },
  ],
  ['UNSUPPORTED', { error: 'Unsupported operation', errorClass: 'org.apache.druid.query.QueryUnsupportedException' }],
  ['internal', { error: 'Unknown exception', errorClass: 'java.lang.RuntimeException' }],
]);

/** The error to show the client. One that was not raised on purpose is logged with its stack. */
export function reportFailure(error: unknown, log: (message: string) => void): DruidError {
  if (error instanceof DruidError) return error;
  for (const line of `Internal error: ${inspect(error)}`.split('\n')) log(line);
  const name = error instanceof Error ? error.name : 'Error';
  return new DruidError('RUNTIME_FAILURE', `Internal error in mini-druid: ${name}: ${messageOf(error)}`, 'internal');
}

/** The Overlord and the Coordinator, which have the management routes, put the message itself in `error`. */
export function errorBody(failure: DruidError, isManagementRoute: boolean): object {
  if (failure instanceof FaultError) return failure.body;
  const { category, code, message, status } = failure;
  const persona = status < 500 ? 'USER' : 'OPERATOR';
  const place = placeOf(message);
  const context = place ? { sourceType: 'sql', ...place } : {};
  const details = { errorCode: code, persona, category, errorMessage: message, context };
  if (isManagementRoute) return { error: message, ...details };
  const legacy = LEGACY_FORMS.get(code) ?? LEGACY_FORMS.get(category);
  return legacy ? { ...legacy, host: null, ...details } : { error: 'druidException', ...details };
}
