import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ENGINE_TITLES, type EngineName } from './engines/protocol.js';
import { installedVersion } from './peers/installed.js';

export const SMALL_ROWS = 50_000;
export const LARGE_ROWS = 5_000_000;

const DEFAULT_SECTIONS = ['queries', 'sql', 'first', 'http', 'disk', 'load', 'cold'] as const;
const SECTION_NAMES = [...DEFAULT_SECTIONS, 'large', 'scale', 'serve', 'report'] as const;
export type SectionName = (typeof SECTION_NAMES)[number];

const ENGINES = Object.keys(ENGINE_TITLES) as EngineName[];

export const USAGE = `Usage: npm run bench -- [SECTION]... [OPTION]...

Times the built package beside its peers, and checks every answer. Run \`npm run build\` first, and for chdb and
Polars \`npm ci --prefix bench/peers\`.

Sections that run by default
  queries            Every query on 50k and 5M rows, warm, beside every embedded peer
  sql                Queries in SQL beside DuckDB and beside their native form, on 5M rows
  first              The first run of each query after opening 5M stored rows
  http               Latency, and queries a second from 8 clients, on 5M rows, beside a real Druid if one is named
  disk               Bytes on disk for 5M rows
  load               1M rows from a file to disk
  cold               Whole processes, from start to exit

Other sections
  large              The core queries on ten times 5M rows, under a memory limit of 1 GB
  scale              Loading 2M and 20M rows, ordered and shuffled, with peak memory; ten years of daily segments
  serve              Starting a server beside starting a real Druid, which needs Java and Maven
  report             Times nothing, and prints what is in --json

Options
  --filter PATTERN   Only the measurements whose name matches this regular expression, in any case
  --rows N           N rows instead of the sizes above
  --rounds N         Exactly N timed rounds of each measurement, after as many of warm-up, up to 3
  --threads N        Threads of each engine (default: one per core)
  --peers A,B        Only these peers, beside plain DuckDB: ${ENGINES.slice(1).join(', ')}
  --druid URL        A running Druid on this machine, which is given datasources named bench_*
  --prepare          Generate and store what the sections need, and time nothing
  --reuse            Query what mini-druid stored in an earlier run. The peers' tables are always kept
  --json FILE        Add the tables to FILE, in place of those with the same title
  --chart FILE       In report, draw the warm queries as SVG
  --wikiticker FILE  In cold, load Druid's wikiticker-2015-09-12-sampled.json.gz instead of a generated file
  --help             Print this text`;

export type Options = ReturnType<typeof parseOptions>;

export function parseOptions(args: string[]) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      filter: { type: 'string', default: '' },
      rows: { type: 'string' },
      rounds: { type: 'string' },
      threads: { type: 'string' },
      peers: { type: 'string' },
      druid: { type: 'string' },
      prepare: { type: 'boolean', default: false },
      json: { type: 'string' },
      chart: { type: 'string' },
      reuse: { type: 'boolean', default: false },
      wikiticker: { type: 'string' },
      help: { type: 'boolean', default: false },
    },
  });
  return {
    sections:
      positionals.length > 0 ? positionals.map((name) => oneOf('section', SECTION_NAMES, name)) : DEFAULT_SECTIONS,
    isSelected: ({ name }: { name: string }) => new RegExp(values.filter, 'i').test(name),
    rows: parseCount('--rows', values.rows),
    rounds: parseCount('--rounds', values.rounds),
    threads: parseCount('--threads', values.threads) ?? availableParallelism(),
    engines: chooseEngines(values.peers),
    druid: values.druid,
    prepare: values.prepare,
    json: values.json,
    chart: values.chart,
    reuse: values.reuse,
    wikiticker: values.wikiticker && resolve(values.wikiticker),
    help: values.help,
  };
}

function oneOf<Name extends string>(kind: string, names: readonly Name[], text: string): Name {
  const found = names.find((name) => name === text);
  if (!found) throw new Error(`No ${kind} is named "${text}"; use one of ${names.join(', ')}`);
  return found;
}

/** mini-druid comes first, and then plain DuckDB. */
function chooseEngines(peers: string | undefined): EngineName[] {
  const wanted = peers?.split(',').map((peer) => oneOf('peer', ENGINES.slice(1), peer)) ?? ENGINES;
  return [...new Set<EngineName>(['mini-druid', 'duckdb', ...wanted])].filter((engine) => {
    const isMissing = (engine === 'chdb' || engine === 'polars') && !installedVersion(engine);
    if (isMissing) console.log(`${ENGINE_TITLES[engine]} is skipped; to install it, run: npm ci --prefix bench/peers`);
    return !isMissing;
  });
}

function parseCount(option: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const count = Number(text);
  if (!Number.isInteger(count) || count < 1) throw new Error(`${option} takes a positive whole number, not "${text}"`);
  return count;
}
