/** `mini-druid replay`: runs a request log or a folder of queries, and reports what is supported and what is portable. */
import { existsSync } from 'node:fs';
import { sumOf } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import { Database } from '../database/database.js';
import { formatCount } from '../database/describe-load.js';
import { indentJson } from '../server/json-text.js';
import { kitOf } from '../testing/kit.js';
import { because, type Replayed, replay, type Verdict } from '../testing/replay.js';
import { fieldAt } from '../testing/subject.js';
import { DEFAULT_DATA_DIR, openOptionsOf, parseFlags, UsageError } from './flags.js';
import { readSpec } from './ingest.js';
import { loadSpecs } from './load-specs.js';
import { type Found, queriesIn, queryFiles } from './replay-input.js';
import { note, print, say } from './terminal.js';

const FLAGS = { load: { type: 'string', multiple: true }, format: { type: 'string', default: 'text' } } as const;
const MOST_REASONS_SHOWN = 20;
const LABELS: Record<Verdict, string> = {
  supported: 'supported',
  notPortable: 'not portable',
  unsupported: 'not supported',
  failed: 'failed',
  withoutData: 'without data',
  skipped: 'skipped',
};
const VERDICTS = Object.keys(LABELS) as Verdict[];

/** The queries that share a verdict and a reason. */
interface Finding {
  readonly verdict: Verdict;
  readonly reason: string;
  count: number;
  readonly first: string;
}

interface Report {
  readonly counts: Record<Verdict, number>;
  /** The most common come first. */
  readonly findings: readonly Finding[];
}

export async function run(args: string[]): Promise<void> {
  const { flags, file } = parseFlags(args, FLAGS, 'request log, or the folder of queries,');
  if (!['text', 'json'].includes(flags.format))
    throw new UsageError(`--format takes text or json, but got "${flags.format}"`);
  const files = queryFiles(file);
  const specs = await Promise.all((flags.load ?? []).map(readSpec));
  if (flags.data !== undefined && !existsSync(flags.data))
    throw invalidInput('', `There is no data folder ${flags.data}`);
  const dataDir = flags.data ?? (existsSync(DEFAULT_DATA_DIR) ? DEFAULT_DATA_DIR : undefined);
  // Warnings go into the report, so here they neither print nor refuse.
  await using opened = await Database.open({ ...openOptionsOf(flags), dataDir, strict: false, onWarning: undefined });
  // What `--load` stores stays in the fork.
  const database = await (await kitOf(opened).tools()).snapshots.fork();
  await loadSpecs(database, specs);
  const report = await replayAll(database, files);
  const { unsupported, failed, withoutData, notPortable } = report.counts;
  if (totalOf(report) === 0) {
    const expected = "Druid's request log, a .json file with a query, a .sql file, or a folder of those";
    throw invalidInput('', `There is no query in ${file}; name ${expected}`);
  }
  if (flags.format === 'json') await print([`${indentJson(JSON.stringify(report))}\n`]);
  else describe(report).forEach(say);
  if (unsupported + failed + withoutData > 0 || (flags.strict && notPortable > 0)) process.exitCode = 1;
}

async function replayAll(database: Database, files: readonly string[]): Promise<Report> {
  const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Report['counts'];
  const findings = new Map<string, Finding>();
  for (const file of files) {
    const statementIds = await statementIdsIn(file);
    let isEmpty = true;
    for await (const found of queriesIn(file)) {
      isEmpty = false;
      const { verdict, reasons } = await judge(database, found, statementIds);
      counts[verdict]++;
      for (const reason of reasons) {
        findings.getOrInsertComputed(`${verdict} ${reason}`, () => ({ verdict, reason, count: 0, first: found.place }))
          .count++;
      }
    }
    if (isEmpty && files.length > 1) note(`There is no query in ${file}`);
  }
  return { counts, findings: [...findings.values()].sort((a, b) => b.count - a.count) };
}

/** Druid logs the native queries that it makes of a SQL statement, and then the statement. */
async function statementIdsIn(file: string): Promise<Set<unknown>> {
  const ids = new Set<unknown>();
  for await (const found of queriesIn(file)) {
    if ('body' in found && !('queryType' in found.body)) ids.add(fieldAt(found.body, 'context.sqlQueryId'));
  }
  ids.delete(undefined);
  return ids;
}

async function judge(database: Database, found: Found, statementIds: ReadonlySet<unknown>): Promise<Replayed> {
  if ('problem' in found) return because('failed', found.problem);
  const isOfStatement = 'queryType' in found.body && statementIds.has(fieldAt(found.body, 'context.sqlQueryId'));
  return isOfStatement
    ? because('skipped', 'Druid made it of a SQL statement, which is run instead')
    : replay(database, found);
}

function totalOf({ counts }: Report): number {
  return sumOf(VERDICTS, (verdict) => counts[verdict]);
}

function describe(report: Report): string[] {
  const { counts, findings } = report;
  const present = VERDICTS.filter((verdict) => counts[verdict] > 0);
  const sections = present.flatMap((verdict) => {
    const all = findings.filter((finding) => finding.verdict === verdict);
    const lines = all
      .slice(0, MOST_REASONS_SHOWN)
      .flatMap(({ count, reason, first }) => [`  ${formatCount(count)} x ${reason}`, `      first at ${first}`]);
    const rest =
      all.length > MOST_REASONS_SHOWN ? [`  ... and ${all.length - MOST_REASONS_SHOWN} more in --format json`] : [];
    return all.length === 0 ? [] : [`${LABELS[verdict]}:`, ...lines, ...rest, ''];
  });
  const total = totalOf(report);
  const shares = present.map((verdict) => `${formatCount(counts[verdict])} ${LABELS[verdict]}`);
  return [...sections, `${formatCount(total)} ${total === 1 ? 'query' : 'queries'}: ${shares.join(', ')}`];
}
