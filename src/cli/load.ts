/** `mini-druid ingest FILE`: loads a data file without a spec, and says what it chose. */
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { DruidError } from '../base/errors.js';
import { show } from '../base/schema.js';
import { Database } from '../database/database.js';
import { describeLoad, formatCount } from '../database/describe-load.js';
import { inferLoad, type LoadReport, load } from '../database/load.js';
import type { Profile } from '../database/profile.js';
import type { Inference } from '../ingest/infer/infer.js';
import { FolderInUseError } from '../store/lock.js';
import { openOptionsOf, refuseBoth } from './flags.js';
import { type LoadFlags, loadOptionsOf, spellAsFlag } from './load-flags.js';
import { note, print, progressBar, say } from './terminal.js';

const EXTENSIONS = /(\.[a-z]\w*)?(\.(gz|bz2|zip|xz|zst|sz))?$/i;

export async function loadFile(file: string, flags: LoadFlags): Promise<void> {
  refuseBoth(flags, 'dry-run', 'print-spec');
  const dataSource = flags.name ?? basename(file).replace(EXTENSIONS, '');
  const options = { ...loadOptionsOf(flags), onProgress: progressBar() };
  const request = { dataSource, input: file, options, spell: spellAsFlag };
  const database = await openFor(flags);
  try {
    if (flags['print-spec']) {
      const inference = await inferLoad(database, request);
      describeChoices(inference).forEach(note);
      await print([`${JSON.stringify(inference.spec, null, 2)}\n`]);
    } else {
      const report = await load(database, request);
      [...describeChoices(report), ...describeOutcome(report)].forEach(say);
    }
  } finally {
    await database.close();
  }
}

export function throughServer(url: string): string {
  return `print the file's spec with --print-spec, and pipe that to "mini-druid ingest - --url ${url}"`;
}

/** A run that stores nothing makes no folder, and opens one only to see what it would add to or replace. */
async function openFor(flags: LoadFlags): Promise<Database> {
  const { dataDir = '', ...inMemory } = openOptionsOf(flags);
  const stores = !flags['dry-run'] && !flags['print-spec'];
  const needsFolder = stores || ((flags.append || flags.replace) && existsSync(dataDir));
  return Database.open(needsFolder ? { ...inMemory, dataDir } : inMemory).catch((error) => {
    if (!(error instanceof FolderInUseError && error.url)) throw error;
    throw new DruidError('CONFLICT', `A server has this data folder; ${throughServer(error.url)}`);
  });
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
