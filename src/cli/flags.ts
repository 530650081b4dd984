/** The command line's flags, and what the commands share of them. */
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { messageOf, suggest } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import type { OpenOptions } from '../database/options.js';
import { noteWarning } from './terminal.js';

export const DEFAULT_DATA_DIR = './mini-druid-data';

export const USAGE = `An embedded analytics engine with Apache Druid's API.

Usage:
  mini-druid serve [flags]              Serve Druid's HTTP API
  mini-druid ingest FILE [flags]        Load CSV, TSV, JSON, Parquet or Avro, without a spec
  mini-druid ingest SPEC.json [flags]   Run an ingestion task ("-" reads standard input)
  mini-druid query QUERY.json [flags]   Answer a native query ("-" reads standard input)
  mini-druid sql ['SELECT ...'] [flags] Answer a SQL statement, or without one open a shell
  mini-druid replay FILE|DIR [flags]    Run a Druid request log or a folder of queries, and report on them
  mini-druid bench FILE|DIR [flags]     Time queries, alone or beside another server or datasource
  mini-druid verify [DIR] [flags]       Check every stored byte of a data folder
  mini-druid export DATASOURCE --out DIR [flags]
                                        Write a datasource as Druid's segment files, or as Parquet
  mini-druid index SPEC.json [flags]    Write segment files, and publish them to a cluster's PostgreSQL
  mini-druid pull URL DATASOURCE --interval START/END [flags]
                                        Copy rows from a running Druid

Flags of every command:
  --data DIR            The data folder (default ${DEFAULT_DATA_DIR})
  --threads N           Threads per query or task (default: one per usable core)
  --memory-limit SIZE   Such as 512MB or 2GB (default: half the usable memory)
  --strict              Refuse what would raise a portability warning
  --limit NAME=N        Change a limit (repeatable): ${Object.keys(LIMITS).join(`,\n${' '.repeat(24)}`)}
  --input-map URI=DIR   Read what is below URI, such as s3://bucket/logs, from DIR (repeatable)
  --credentials U:P     The server's user and password (or set MINI_DRUID_CREDENTIALS)

Flags of serve:
  --port N              Listen on N alone; 0 picks a free port (default 8888, 8081, 8082 and 8090)
  --host H              The address to listen on (default 127.0.0.1)
  --memory              Keep the data in memory, and nothing on disk
  --load SPEC.json      Run this task, or start this Kafka supervisor, before serving (repeatable)
  --test-kit            Let clients reset and restore a data folder, as they can with --memory
  --sample              Load the sample datasource, unless one of its name exists
  --input-root DIR      Let tasks read below DIR, besides the working folder (repeatable)
  --input-host NAME     Let tasks fetch from NAME or NAME:PORT (repeatable)
  --allow-host NAME     Accept NAME in Host and Origin headers (repeatable)
  --allow-anonymous     Serve other machines without credentials

Flags of ingest, query, sql and bench:
  --url URL             Go through the server at URL, instead of opening a folder

Flags of ingest FILE:
  --name NAME           The datasource (default: the file's name)
  --append, --replace   Add to a datasource that exists, or replace all of it
  --dry-run             Store nothing, and report cardinalities and rollup ratios
  --print-spec          Store nothing, and print the equivalent Druid spec
  --time-column NAME    The column that holds the time; --no-time if none does
  --time-format FORMAT  posix, millis, or a Joda pattern such as 'dd.MM.yyyy HH:mm'
  --date-order ORDER    dmy, mdy or ymd, for dates such as 03/04/2024
  --type COLUMN=TYPE    string, long, double or json (repeatable)
  --decimal MARK        point or comma, for numbers such as 1,234
  --delimiter TEXT      What separates the cells
  --header-line N       The line that names the columns; --columns A,B,C if none does
  --encoding NAME       Such as windows-1252 or utf-16le (default UTF-8)
  --max-bad-rows N      How many rows may be unreadable (default 0)

Flags of query and sql:
  --profile             Print the time and rows of each node of the plan, instead of the result

Flags of query:
  --pretty              Indent the result, as is done anyway on a terminal

Flags of sql:
  --format FORMAT       table (the default), csv or json

Flags of bench:
  --runs N              Timed runs of each query by each client (default 20), after --warm-up N (default 3)
  --concurrency N       Clients that ask at once (default 1)
  --against URL         Compare with this server, which is sent --against-credentials U:P
  --against-datasource NAME=OTHER
                        Compare with the same queries on the datasource OTHER
  --tolerance SHARE     How far the two sides' numbers may differ, such as 0.02 for estimates
  --json FILE           Write the results as JSON; --chart FILE draws them as SVG

Flags of export:
  --format FORMAT       segments (the default), or parquet with the spec that loads it
  --publish FILE        Publish the segments as the metadataUpdateSpec in FILE says

Flags of pull:
  --name NAME           The datasource to store the rows in (default: the same)
  --exclude COLUMN      Leave a column out (repeatable)

Flags of replay:
  --load SPEC.json      Run this task first, in memory (repeatable)
  --format FORMAT       text (the default) or json`;

/** A command line that cannot be understood. */
export class UsageError extends Error {}

const ENGINE_FLAGS = {
  data: { type: 'string' },
  threads: { type: 'string' },
  'memory-limit': { type: 'string' },
  strict: { type: 'boolean' },
  limit: { type: 'string', multiple: true },
  'input-map': { type: 'string', multiple: true },
} as const;
const SHARED_FLAGS = { ...ENGINE_FLAGS, credentials: { type: 'string' } } as const;

type FlagTable = NonNullable<ParseArgsConfig['options']>;
type FlagValues<Table extends FlagTable> = ReturnType<typeof parseArgs<{ options: Table }>>['values'];
export type SharedFlags = FlagValues<typeof SHARED_FLAGS>;

/** `fileName` is the usage's name for the one file that the command takes, if it takes one, or for `count` arguments. */
export function parseFlags<const Own extends FlagTable>(
  args: string[],
  own: Own,
  fileName?: string,
  { isOptional = false, count = 1 } = {},
): { flags: FlagValues<typeof SHARED_FLAGS & Own>; file: string; positionals: string[] } {
  const options = { ...SHARED_FLAGS, ...own };
  const known = Object.keys(options).map((name) => `--${name}`);
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option' || known.includes(token.rawName)) continue;
    throw new UsageError(`There is no flag ${token.rawName} here; ${suggest(token.rawName, known)}`);
  }

  const { values, positionals } = asUsage(() => parseArgs({ args, options, allowPositionals: true }));
  const expectedCount = fileName === undefined ? 0 : count;
  if (positionals.length < expectedCount && !isOptional) throw new UsageError(`Name the ${fileName} to read`);
  if (positionals.length > expectedCount) throw new UsageError(`Unexpected argument "${positionals[expectedCount]}"`);
  return { flags: values, file: positionals[0], positionals };
}

export function openOptionsOf(flags: SharedFlags): OpenOptions {
  const limits = (flags.limit ?? []).map((assignment) => {
    const [, name, value] = /^([^=]+)=(.*)$/.exec(assignment) ?? [];
    if (name === undefined) throw new UsageError(`--limit takes NAME=N, but got "${assignment}"`);
    return [name, wholeNumber(`--limit ${name}`, value)];
  });
  const inputMap = (flags['input-map'] ?? []).map((assignment) => {
    // A prefix may hold an equals sign, as in `day=2024-01-01`.
    const [, prefix, folder] = /^(.+)=([^=]+)$/.exec(assignment) ?? [];
    if (prefix === undefined) throw new UsageError(`--input-map takes URI=DIR, but got "${assignment}"`);
    return [prefix, folder];
  });
  return {
    dataDir: flags.data ?? DEFAULT_DATA_DIR,
    threads: wholeNumber('--threads', flags.threads),
    memoryLimit: flags['memory-limit'],
    strict: flags.strict,
    limits: Object.fromEntries(limits),
    inputMap: Object.fromEntries(inputMap),
    onWarning: noteWarning,
  };
}

/** A server runs with its own settings, and a flag that would have no effect must not pass in silence. */
export function refuseEngineFlags(flags: SharedFlags, url: string): void {
  const given = Object.keys(ENGINE_FLAGS).find((name) => Object.hasOwn(flags, name) && name !== 'data');
  if (given) throw new UsageError(`--${given} cannot apply to the server at ${url}; give it to "mini-druid serve"`);
}

export function credentialsOf(flags: SharedFlags): string | undefined {
  return flags.credentials ?? (process.env.MINI_DRUID_CREDENTIALS || undefined);
}

export function wholeNumber(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw new UsageError(`${flag} takes a whole number, but got "${text}"`);
}

export function refuseBoth<Flags extends object>(flags: Flags, one: keyof Flags & string, other: keyof Flags & string) {
  if (flags[one] !== undefined && flags[other] !== undefined)
    throw new UsageError(`Give --${one} or --${other}, not both`);
}

function asUsage<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw new UsageError(messageOf(error).replaceAll('\n', ' '));
  }
}
