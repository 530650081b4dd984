/** The size of each engine's folder. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sumOf } from '../../src/base/collections.js';
import { workloadsOf } from '../cases/all.js';
import { store, storedFolder } from '../databases.js';
import { ENGINE_TITLES } from '../engines/protocol.js';
import { LARGE_ROWS, type Options } from '../options.js';
import { formatCount, type Measurement, type Report } from '../report.js';
import { BOTH, DUCKDB, SUBJECT } from '../trials.js';

export async function diskSection(options: Options, report: Report): Promise<void> {
  const { rows = LARGE_ROWS } = options;
  const measurements: Measurement[] = [];
  for (const { database } of workloadsOf(rows, options)) {
    await store(database, BOTH, options);
    const sizes = BOTH.map((engine) => [ENGINE_TITLES[engine], megabytesIn(storedFolder(database, engine))]);
    measurements.push({ name: database.name, figures: Object.fromEntries(sizes) });
  }
  if (options.prepare) return;
  const title = `${formatCount(rows)} rows on disk`;
  await report.add({ title, unit: 'MB', subject: SUBJECT, peers: [DUCKDB] }, measurements);
}

function megabytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return sumOf(files, ({ parentPath, name }) => statSync(join(parentPath, name)).size) / 1e6;
}
