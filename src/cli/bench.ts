/** `mini-druid bench`: times the user's queries, alone or beside another server or datasource. */
import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { invalidInput, messageOf } from '../base/errors.js';
import { show } from '../base/schema.js';
import { Database } from '../database/database.js';
import { type Measurement, type Method, measure, type Side } from './bench/measure.js';
import { type BenchQuery, readQueries, reads, withDataSource } from './bench/queries.js';
import { CAVEAT, chartOf, HEADING, linesOf, summaryOf } from './bench/report.js';
import { type Target, withTarget } from './connect.js';
import { DEFAULT_DATA_DIR, parseFlags, refuseBoth, UsageError, wholeNumber } from './flags.js';
import { clientWith } from './remote.js';
import { say } from './terminal.js';

const FLAGS = {
  url: { type: 'string' },
  against: { type: 'string' },
  'against-credentials': { type: 'string' },
  'against-datasource': { type: 'string' },
  runs: { type: 'string', default: '20' },
  'warm-up': { type: 'string', default: '3' },
  concurrency: { type: 'string', default: '1' },
  tolerance: { type: 'string' },
  json: { type: 'string' },
  chart: { type: 'string' },
} as const;
type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>['flags'];

const MOST_RUNS = 1_000_000;
const MOST_CLIENTS = 1000;
/** Wide enough for a sum of floats. */
const DEFAULT_TOLERANCE = { fractions: 1e-5, integers: 0 };

export async function run(args: string[]): Promise<void> {
  const { flags, file } = parseFlags(args, FLAGS, 'file or folder of queries');
  refuseBoth(flags, 'data', 'url');
  const method = methodOf(flags);
  const queries = await readQueries(file);
  const sidesOn = sidesOf(flags, queries);
  checkOutputs(flags, queries);

  await withTarget(flags, async (target) => {
    const sides = sidesOn(target);
    const measurements: Measurement[] = [];
    say(HEADING);
    for (const query of queries) {
      const measurement = await measure(query, sides, method);
      linesOf(measurement).forEach(say);
      measurements.push(measurement);
    }
    summaryOf(measurements).forEach(say);
    if (measurements.some(({ problem }) => problem)) process.exitCode = 1;

    const names = sides.map(({ name }) => name);
    const results = { note: CAVEAT, sides: names, ...method, queries: measurements };
    if (flags.json) save(flags.json, `${JSON.stringify(results, null, 2)}\n`);
    if (flags.chart) save(flags.chart, chartOf(measurements, names, method.concurrency));
  });
}

function methodOf(flags: Flags): Method {
  const count = (name: 'runs' | 'warm-up' | 'concurrency', least: number, most: number) => {
    const value = wholeNumber(`--${name}`, flags[name]) ?? least;
    if (value >= least && value <= most) return value;
    throw new UsageError(`--${name} takes a number from ${least} to ${most}, but got ${flags[name]}`);
  };
  return {
    runs: count('runs', 1, MOST_RUNS),
    warmUp: count('warm-up', 0, MOST_RUNS),
    concurrency: count('concurrency', 1, MOST_CLIENTS),
    tolerance: toleranceOf(flags.tolerance),
  };
}

function toleranceOf(text: string | undefined): Method['tolerance'] {
  if (text === undefined) return DEFAULT_TOLERANCE;
  const share = text.trim() === '' ? Number.NaN : Number(text);
  if (share >= 0 && share < 1) return { fractions: share, integers: share };
  throw new UsageError(`--tolerance takes a share below 1, such as 0.02, but got "${text}"`);
}

/** Checks the flags before a folder is opened. */
function sidesOf(flags: Flags, queries: readonly BenchQuery[]): (target: Target) => Side[] {
  // One server's password is never sent to the other.
  const auth = flags['against-credentials'] ?? (process.env.MINI_DRUID_AGAINST_CREDENTIALS || undefined);
  const settings = { url: '--against', auth: '--against-credentials or MINI_DRUID_AGAINST_CREDENTIALS' };
  const server = flags.against === undefined ? undefined : clientWith(flags.against, auth, settings);
  const swap = swapOf(flags['against-datasource'], queries);

  const nameOf = (target: Target, dataSource?: string) => {
    const place = target instanceof Database ? (flags.data ?? DEFAULT_DATA_DIR) : target.url;
    if (dataSource === undefined) return place;
    return server ? `${dataSource} at ${place}` : dataSource;
  };
  return (target) => {
    const first: Side = { name: nameOf(target, swap?.from), target, adapt: (body) => body };
    if (!server && !swap) return [first];
    const other = server ?? target;
    const adapt: Side['adapt'] = (body) => (swap ? withDataSource(body, swap.from, swap.to) : body);
    return [first, { name: nameOf(other, swap?.to), target: other, adapt }];
  };
}

function swapOf(text: string | undefined, queries: readonly BenchQuery[]) {
  if (text === undefined) return undefined;
  const [, from, to] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (from === to) throw new UsageError(`--against-datasource takes NAME=OTHER, but got "${text}"`);
  if (!queries.some(({ body }) => reads(body, from))) throw invalidInput('', `No query reads ${show(from)}`);
  return { from, to };
}

/** Before the runs, which may be long. */
function checkOutputs({ json, chart }: Flags, queries: readonly BenchQuery[]): void {
  if (json && chart && resolve(json) === resolve(chart))
    throw new UsageError('Give --json and --chart different files');
  const inputs = new Set(Array.from(new Set(queries.map(({ file }) => file)), (file) => realpathSync(file)));
  for (const output of [json, chart].filter((path) => path !== undefined)) {
    if (!existsSync(dirname(output))) throw invalidInput('', `There is no folder ${dirname(resolve(output))}`);
    if (existsSync(output) && inputs.has(realpathSync(output))) {
      throw invalidInput('', `${output} holds queries, which writing it would lose; name another file`);
    }
  }
}

function save(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (error) {
    throw invalidInput(path, messageOf(error));
  }
}
