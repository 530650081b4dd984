/** A SQL request, from the body of Druid's API or from the arguments of the library. */

import { isDate } from 'node:util/types';
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { isJsonObject, type Json, type JsonObject } from '../base/json.js';
import { flag, json, mapOf, object, oneOf, parseRequest, show, text } from '../base/schema.js';
import { uniqueId } from '../base/unique-id.js';
import type { Warn } from '../base/warnings.js';
import type { SqlParameter } from './literals.js';
import type { PlannedColumn } from './plan-statement.js';
import { RESULT_FORMAT_NAMES, type ResultFormatName } from './result-format.js';

export interface SqlRequest {
  readonly query: string;
  readonly parameters: readonly SqlParameter[];
  /** Always has a `sqlQueryId`. */
  readonly context: JsonObject;
  readonly resultFormat: ResultFormatName;
  readonly header?: boolean;
  readonly typesHeader?: boolean;
  readonly sqlTypesHeader?: boolean;
  /** Rows become JavaScript objects, so arrays and JSON need not be turned into text. */
  readonly isForLibrary?: boolean;
  /** JDBC learns of the columns apart from the rows, or without them, and takes times as numbers. */
  readonly jdbc?: { readonly wantsRows: boolean; onColumns(columns: readonly PlannedColumn[]): void };
}

const isOff = v.nullish(flag, false);
const bodySchema = object({
  query: text,
  parameters: v.nullish(v.array(object({ type: text, value: v.optional(json, null) })), []),
  context: v.nullish(mapOf(json), {}),
  resultFormat: v.nullish(oneOf(RESULT_FORMAT_NAMES), 'object'),
  header: isOff,
  typesHeader: isOff,
  sqlTypesHeader: isOff,
});

export function requestOfBody(input: unknown, warn: Warn): SqlRequest {
  const body = parseRequest(bodySchema, input, 'request', warn);
  for (const field of ['typesHeader', 'sqlTypesHeader'] as const) {
    if (body[field] && !body.header)
      throw invalidInput('', `Cannot include '${field}' without 'header'; set header to true`);
  }
  const context = Object.fromEntries(body.context);
  return { ...body, context: { ...context, sqlQueryId: context.sqlQueryId ?? uniqueId() } };
}

export function requestOfCall(query: unknown, values: unknown, context: unknown, warn: Warn): SqlRequest {
  if (!Array.isArray(values)) throw invalidInput('parameters', 'expected an array, with a value for each ?');
  const parameters = Array.from(values, (value, index) => parameterOf(value, `parameters[${index}]`));
  return { ...requestOfBody({ query, context }, warn), parameters, isForLibrary: true };
}

function parameterOf(value: unknown, field: string): SqlParameter {
  if (isDate(value)) return { type: 'TIMESTAMP', value: plainValueOf(value, field) };
  if (isJsonObject(value) && typeof value.type === 'string') {
    return { type: value.type, value: plainValueOf(value.value, field) };
  }
  return { value: plainValueOf(value, field) };
}

function plainValueOf(value: unknown, field: string): Json {
  if (value === null || ['string', 'number', 'bigint', 'boolean'].includes(typeof value)) return value as Json;
  if (Array.isArray(value)) return Array.from(value, (element) => plainValueOf(element, field));
  if (isDate(value) && !Number.isNaN(value.getTime())) return value.getTime();
  const given = value === undefined || isDate(value) ? String(value) : show(value);
  throw invalidInput(
    field,
    `expected a string, a number, a bigint, a boolean, a Date, an array or null, but got ${given}`,
  );
}
