/** A `metadataUpdateSpec`: where a cluster lists its segments. No message here quotes what may hold a password. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { isJsonObject } from '../base/json.js';
import { byType, converted, object, parseRequest, text } from '../base/schema.js';
import { passwordSchema } from '../ingest/spec/remote-sources.js';
import type { Password } from '../ingest/spec/spec.js';

export interface MetadataSpec {
  /** In the form that `pg` reads, with the user and the password. */
  readonly connectionString: string;
  /** Where TLS is only preferred, the same without it. */
  readonly plainConnectionString?: string;
  /** The host, the port and the database, for messages. */
  readonly place: string;
  /** Quoted for SQL. */
  readonly table: string;
}

/** The parameters of a JDBC URI that mean the same to `pg`. */
const SHARED_PARAMETERS = ['user', 'password', 'ssl', 'sslmode', 'sslcert', 'sslkey', 'sslrootcert', 'options'];
const DEFAULT_PORT = '5432';
const TABLE_NAME = /^(?:[a-z_][\w$]*\.)?[a-z_][\w$]*$/i;

const postgresSchema = object({
  connectURI: v.pipe(text, converted(urlOf)),
  user: v.nullish(text),
  password: v.nullish(v.pipe(passwordSchema, converted(resolvePassword))),
  segmentTable: v.pipe(text, v.regex(TABLE_NAME, 'expected the name of a table, such as druid_segments')),
});

const specSchema = byType(
  { noun: 'metadata store', unsupported: ['mysql', 'derby', 'sqlserver'] },
  { postgresql: postgresSchema },
);

export function metadataSpecOf(input: unknown): MetadataSpec {
  if (!isJsonObject(input)) {
    const fields = 'type, connectURI, user, password and segmentTable';
    throw invalidInput('metadataUpdateSpec', `expected an object with the fields ${fields}`);
  }
  const named = object({ metadataUpdateSpec: specSchema });
  const spec = parseRequest(named, { metadataUpdateSpec: input }, 'spec', () => {}).metadataUpdateSpec;
  const { connectURI: url, user, password, segmentTable } = spec;
  if (user) url.searchParams.set('user', user);
  if (password) url.searchParams.set('password', password);
  // Druid leaves the name unquoted, so PostgreSQL folds it to lower case.
  const table = segmentTable.toLowerCase().replace(/[^.]+/g, '"$&"');
  const plain = new URL(url);
  plain.searchParams.set('sslmode', 'disable');
  const plainConnectionString = url.searchParams.get('sslmode') === 'prefer' ? plain.href : undefined;
  return { connectionString: url.href, plainConnectionString, place: url.host + url.pathname, table };
}

function urlOf(jdbcUri: string): URL {
  const given = URL.parse(jdbcUri.replace(/^jdbc:/, '').replace(/^postgresql:(?!\/\/)/, '$&//localhost/'));
  if (given?.protocol !== 'postgresql:' || given.hostname === '' || /[;=@]/.test(given.host + given.pathname)) {
    throw invalidInput('', 'expected a URI with one host, such as jdbc:postgresql://localhost:5432/druid');
  }
  const url = new URL(given);
  // `pg` would take what is left out from PGPORT and PGSSLMODE, which JDBC ignores.
  url.port ||= DEFAULT_PORT;
  // Like libpq, and unlike `pg` by default, JDBC checks no certificate under `sslmode=require`.
  url.search = 'uselibpqcompat=true';
  for (const [name, value] of given.searchParams) {
    if (SHARED_PARAMETERS.includes(name)) url.searchParams.set(name, name === 'ssl' ? sslValueOf(value) : value);
  }
  const { options = '', ssl, sslmode = ssl ? undefined : 'prefer' } = Object.fromEntries(url.searchParams);
  if (sslmode) url.searchParams.set('sslmode', sslmode === 'allow' ? 'prefer' : sslmode);
  const schema = given.searchParams.get('currentSchema')?.replace(/[\\ ]/g, '\\$&');
  if (schema) url.searchParams.set('options', `${options} -c search_path=${schema}`);
  return url;
}

/** To JDBC, a bare `ssl` turns it on. */
function sslValueOf(value: string): string {
  return value === 'false' ? '0' : 'true';
}

function resolvePassword(password: Password): string {
  if (typeof password === 'string') return password;
  const value = process.env[password.variable];
  if (value === undefined) throw invalidInput('', `the environment variable ${password.variable} is not set`);
  return value;
}
