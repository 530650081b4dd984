/** Takes the secrets and the rows out of a spec before it is kept or shown. */
import { isJsonObject, type Json, type JsonObject } from '../base/json.js';

export const REDACTED = '<redacted>';
export const NOT_KEPT = '<not kept>';
/** With the length of the tasks' history, this bounds the memory that it takes. */
const LONGEST_INLINE_DATA_KEPT = 2 ** 16;
const SECRET_WORDS =
  'password|passwd|secret|token|credential|signature|authorization|(?:access|account|api|private)[._-]?key';
const SECRET_FIELD = new RegExp(`${SECRET_WORDS}|^key$|^requestHeaders$|jaas|user\\.info`, 'i');
const SECRET_PARAMETER = new RegExp(`${SECRET_WORDS}|^sig$`, 'i');
const URI = /^[a-z][a-z\d+.:-]*:\/\//i;

export function redactSecrets(value: unknown): unknown {
  if (typeof value === 'string') return URI.test(value) ? redactUri(value) : value;
  if (Array.isArray(value)) return value.map(redactSecrets);
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).map(([name, field]) => {
    // A schema holds no secrets, and its names are the user's columns.
    if (name === 'dataSchema') return [name, field];
    return [name, SECRET_FIELD.test(name) ? REDACTED : redactSecrets(field)];
  });
  return Object.fromEntries(fields);
}

/** For text whose structure is unknown. */
export function mentionsSecret(text: string): boolean {
  return SECRET_FIELD.test(text) || /"key"|requestHeaders|:\/\/[^/]*[@?]|[?&]sig=/i.test(text);
}

function redactUri(uri: string): string {
  return uri
    .replace(/\/\/[^/]*@/g, `//${REDACTED}@`)
    .replace(/(?<=[?&;])([\w.-]+)=[^&;]*/g, (whole, name) =>
      SECRET_PARAMETER.test(name) ? `${name}=${REDACTED}` : whole,
    );
}

/** Replaces inline data of more than `longestKept` characters. */
export function withoutInlineData(spec: JsonObject, longestKept = 0): JsonObject {
  const strip = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(strip);
    if (!isJsonObject(value)) return value;
    if (value.type === 'inline' && String(value.data).length > longestKept) return { ...value, data: NOT_KEPT };
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, strip(field)]));
  };
  return strip(spec) as JsonObject;
}

export function withoutLongInlineData(spec: object): JsonObject {
  return withoutInlineData(spec as JsonObject, LONGEST_INLINE_DATA_KEPT);
}
