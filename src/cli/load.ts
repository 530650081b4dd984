/** `mini-druid ingest FILE`: loads a data file without a spec, and says what it chose. */
import { existsSync } from 'node:fs';
import { DruidError, messageOf } from '../base/errors.js';
import { show } from '../base/schema.js';
import type { DruidHttp } from '../cluster/http.js';
import { Database } from '../database/database.js';
import { describeLoad, formatCount } from '../database/describe-load.js';
import type { Profile } from '../database/dry-run.js';
import { inferLoad, type LoadReport, load, type StoredData } from '../database/load.js';
import type { Inference } from '../ingest/infer/infer.js';
import type { TypeName } from '../ingest/infer/options.js';
import { dataSourceFor } from '../ingest/infer/origin.js';
import { FolderInUseError } from '../store/lock.js';
import { parseInterval } from '../time/interval.js';
import { heldByServer } from './connect.js';
import { openOptionsOf, refuseBoth } from './flags.js';
import { type LoadFlags, loadOptionsOf, spellAsFlag } from './load-flags.js';
import { note, print, progressBar, say } from './terminal.js';

export async function loadFile(file: string, flags: LoadFlags & { url?: string }): Promise<void> {
  refuseBoth(flags, 'dry-run', 'print-spec');
  const dataSource = flags.name ?? dataSourceFor(file);
  const options = { ...loadOptionsOf(flags), onProgress: progressBar() };
  const { database, server } = await openFor(flags);
  try {
    const stored = server && (await storedOn(server, dataSource));
    const request = { dataSource, input: file, options, spell: spellAsFlag, stored };
    if (flags['print-spec']) {
      const inference = await inferLoad(database, request);
      describeChoices(inference).forEach(note);
      await print([`${JSON.stringify(inference.spec, null, 2)}\n`]);
    } else if (server && !flags['dry-run']) {
      const inference = await inferLoad(database, request);
      describeChoices(inference).forEach(say);
      const { runRemoteTask } = await import('./remote.js');
      describeLoad(await runRemoteTask(server, inference.spec, progressBar()).catch(inTermsOfFlags)).forEach(say);
    } else {
      const report = await load(database, request);
      [...describeChoices(report), ...describeOutcome(report)].forEach(say);
    }
  } finally {
    await database.close();
  }
}

/**
 * With a `server`, the database is an empty one that only reads the file. A run that stores nothing makes no folder, and
 * opens one only to see what it would add to or replace.
 */
async function openFor(flags: LoadFlags & { url?: string }): Promise<{ database: Database; server?: DruidHttp }> {
  const { dataDir = '', ...inMemory } = openOptionsOf(flags);
  const through = async (url: string) => {
    const { serverAt } = await import('./remote.js');
    return { server: serverAt(url, flags), database: await Database.open(inMemory) };
  };
  if (flags.url !== undefined) return through(flags.url);
  const stores = !flags['dry-run'] && !flags['print-spec'];
  const needsFolder = stores || ((flags.append || flags.replace) && existsSync(dataDir));
  try {
    return { database: await Database.open(needsFolder ? { ...inMemory, dataDir } : inMemory) };
  } catch (error) {
    if (!(error instanceof FolderInUseError && error.url)) throw error;
    if (stores) throw heldByServer(error.url);
    return through(error.url);
  }
}

const TYPES_BY_SQL_TYPE: Readonly<Record<string, TypeName>> = {
  BIGINT: 'long',
  FLOAT: 'double',
  DOUBLE: 'double',
  VARCHAR: 'string',
};

async function storedOn(server: DruidHttp, dataSource: string): Promise<StoredData> {
  const ask = async (query: string) => {
    const body = { query, resultFormat: 'array', parameters: [{ type: 'VARCHAR', value: dataSource }] };
    return server.json<string[][]>('/druid/v2/sql', body);
  };
  const spans = await ask('SELECT DISTINCT "start", "end" FROM sys.segments WHERE datasource = ? AND is_active = 1');
  const columns = await ask(
    "SELECT COLUMN_NAME, DATA_TYPE FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = 'druid' AND TABLE_NAME = ?",
  );
  return {
    intervals: spans.map((ends) => parseInterval(ends.join('/'))),
    types: new Map(columns.map(([name, type]) => [name, TYPES_BY_SQL_TYPE[type] ?? 'json'])),
  };
}

/** The server's message sends the user to a spec, which there is none of. */
function inTermsOfFlags(error: unknown): never {
  const message = messageOf(error).replace('maxParseExceptions in the tuningConfig', spellAsFlag('maxBadRows', 'N'));
  throw new DruidError('RUNTIME_FAILURE', message);
}

function describeChoices({ format, time, columns }: Inference): string[] {
  const formats = time?.formats.map((name) => (name === 'auto' ? 'ISO 8601' : name)).join(' or ');
  return [
    `Format: ${format}`,
    time ? `Time: ${show(time.column)}, read as ${formats}` : 'Time: none, so every row is at 1970-01-01',
    'Columns:',
    ...aligned(columns.map(({ name, type, note = '' }) => [name, type, note])),
  ];
}

function describeOutcome(report: LoadReport): string[] {
  const { profile, rows, dataSource } = report;
  if (!profile) return describeLoad(report);
  const [, ...badRows] = describeLoad(report);
  const summary = `Dry run: ${formatCount(rows.stored)} of ${formatCount(rows.read)} rows would go into ${dataSource}`;
  return [...describeProfile(profile), ...badRows, `${summary}. Nothing was stored.`];
}

function describeProfile({ cardinalities, rollups }: Profile): string[] {
  return [
    'Different values:',
    ...aligned(cardinalities.map(({ name, cardinality }) => [name, formatCount(cardinality)])),
    'Rollup, with the numeric columns as metrics:',
    ...aligned(
      rollups.map(({ granularity, without, rows, ratio }) => [
        without === undefined ? granularity : `${granularity}, without ${without}`,
        `${ratio.toFixed(1)} to 1`,
        `${formatCount(rows)} left`,
      ]),
    ),
  ];
}

function aligned(rows: readonly string[][]): string[] {
  const widths = rows[0]?.map((_, index) => Math.max(...rows.map((cells) => cells[index].length)));
  return rows.map((cells) => `  ${cells.map((cell, index) => cell.padEnd(widths[index])).join('  ')}`.trimEnd());
}
