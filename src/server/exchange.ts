/** Reading requests and writing replies, the same way on every route. */
import type { FastifyReply, FastifyRequest } from 'fastify';
import { atField, DruidError } from '../base/errors.js';
import { type Json, stringifyJson } from '../base/json.js';
import type { Limits } from '../base/limits.js';
import { integer, parseRequest, show } from '../base/schema.js';
import type { Warn } from '../base/warnings.js';
import type { Caller, Warnings } from '../database/caller.js';
import type { Encounter } from '../testing/encounter.js';
import { type Interval, parseInterval } from '../time/interval.js';
import { WARNINGS_HEADER, warningsHeader } from './headers.js';
import { indentJson, parseJsonBody } from './json-text.js';

export const JSON_TYPE = 'application/json';

/** What is known about a request in progress, for its work and for the journal. */
interface Exchange extends Caller {
  readonly limits: Limits;
  warnings: Warnings;
  interceptor?: Encounter;
  error?: string;
  isCutOff?: boolean;
}

const exchanges = new WeakMap<FastifyRequest, Exchange>();
const parsedBodies = new WeakMap<FastifyRequest, Json>();

export function openExchange(request: FastifyRequest, { warnings, abandoned }: Caller, limits: Limits): void {
  exchanges.set(request, { warnings, abandoned, limits });
}

export function exchangeOf(request: FastifyRequest): Exchange {
  return exchanges.get(request) as Exchange;
}

/** A request that the router refuses has no exchange. */
export function noteError({ request }: FastifyReply, { message }: Error): void {
  const exchange = exchanges.get(request);
  if (exchange) exchange.error = message;
}

/** Parses the body once, for the route and the journal. */
export function jsonOf(request: FastifyRequest): Json {
  const json = parsedBodies.get(request) ?? parseJsonBody(request.body as Uint8Array, exchangeOf(request).limits);
  parsedBodies.set(request, json);
  return json;
}

/** Reads JSON whatever the body's label, since curl's `-d` calls everything a form. */
export function readJsonBody(request: FastifyRequest, warn: Warn): Json {
  const { body, headers } = request;
  if (!(body instanceof Uint8Array) || body.length === 0) {
    const cure = 'send JSON, and with curl check the name after -d @';
    throw new DruidError('INVALID_INPUT', `The request has no body; ${cure}`, 'jsonParse');
  }
  const json = jsonOf(request);
  const type = headers['content-type'] ?? JSON_TYPE;
  if (!type.toLowerCase().startsWith(JSON_TYPE)) {
    warn('content-type', `The body is labelled ${show(type)}; send the header "Content-Type: ${JSON_TYPE}"`);
  }
  return json;
}

/** A parameter of the query string, each time that it is given. A bare one, such as `?full`, is the empty string. */
export function parameters(request: FastifyRequest, name: string): string[] {
  return [(request.query as Record<string, string | string[]> | null)?.[name] ?? []].flat();
}

export function parameter(request: FastifyRequest, name: string): string | undefined {
  return parameters(request, name).at(0);
}

export function countParameter(request: FastifyRequest, name: string): number | undefined {
  const text = parameter(request, name);
  return text === undefined ? undefined : parseRequest(integer(0), text, name, () => {});
}

/** An interval in the path or the query string, where `_` may stand for its slash. */
export function intervalParameter(request: FastifyRequest, name: string): Interval | undefined {
  const text = (request.params as Record<string, string | undefined>)[name] ?? parameter(request, name);
  return text === undefined ? undefined : atField(name, () => parseInterval(text.replace('_', '/')));
}

export function hasParameter(request: FastifyRequest, name: string): boolean {
  return parameter(request, name) !== undefined;
}

export function sendJson(reply: FastifyReply, value: unknown): FastifyReply {
  return sendJsonText(reply, stringifyJson(value));
}

export function sendJsonText(reply: FastifyReply, text: string): FastifyReply {
  return reply.type(JSON_TYPE).send(hasParameter(reply.request, 'pretty') ? indentJson(text) : text);
}

export function withWarnings(reply: FastifyReply, warnings: Warnings): FastifyReply {
  const { raised } = warnings;
  exchangeOf(reply.request).warnings = warnings;
  return raised.length > 0 ? reply.header(WARNINGS_HEADER, warningsHeader(raised)) : reply;
}
