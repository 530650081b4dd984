/** `npm run bench`: mini-druid beside its peers. It exits with 1 if any answer is wrong, or mini-druid gives none. */
import { cpus } from 'node:os';
import { version } from '@duckdb/node-api';
import { ENGINE_TITLES } from './engines/protocol.js';
import { LARGE_ROWS, type Options, parseOptions, type SectionName, USAGE } from './options.js';
import { installedVersion } from './peers/installed.js';
import { Report, type Table } from './report.js';
import { readResults, saveChart, saveResult } from './results.js';
import { coldSection } from './sections/cold.js';
import { diskSection } from './sections/disk.js';
import { httpSection } from './sections/http.js';
import { largeSection } from './sections/large.js';
import { loadSection } from './sections/load.js';
import { firstSection, queriesSection, queriesTitle, sqlSection } from './sections/queries.js';
import { scaleSection } from './sections/scale.js';
import { serveSection } from './sections/serve.js';

const SECTIONS: Record<SectionName, (options: Options, report: Report) => Promise<void>> = {
  queries: queriesSection,
  sql: sqlSection,
  first: firstSection,
  http: httpSection,
  disk: diskSection,
  load: loadSection,
  cold: coldSection,
  large: largeSection,
  scale: scaleSection,
  serve: serveSection,
  report: reportSection,
};

async function reportSection({ json, chart, rows = LARGE_ROWS }: Options, report: Report): Promise<void> {
  if (!json) throw new Error('Name the results to report with --json');
  const results = readResults(json);
  for (const result of results) await report.add(result, result.measurements);
  if (!chart) return;
  const charted = results.find(({ title }) => title === queriesTitle(rows));
  if (!charted) throw new Error(`${json} has no table "${queriesTitle(rows)}" to draw`);
  saveChart(chart, charted);
}

function describeSetting({ threads, engines }: Options): string {
  const heavy = engines.filter((engine) => engine === 'chdb' || engine === 'polars');
  const versions = [`Node ${process.version}`, `DuckDB ${version()}`];
  versions.push(...heavy.map((peer) => `${ENGINE_TITLES[peer]} ${installedVersion(peer)}`));
  return `${cpus()[0].model}, ${threads} threads each; ${versions.join(', ')}`;
}

function hasFault({ subject, measurements }: Table): boolean {
  return measurements.some(
    ({ failures = {} }) => subject in failures || Object.values(failures).some(({ kind }) => kind === 'wrong'),
  );
}

async function run(options: Options): Promise<void> {
  const setting = describeSetting(options);
  console.log(setting);
  // A table that was read from the file keeps the setting that it was measured in.
  const report = new Report((table) => options.json && saveResult(options.json, { setting, ...table }));
  for (const name of options.sections) await SECTIONS[name](options, report);
  report.printWins();
  if (report.tables.some(hasFault)) process.exitCode = 1;
}

const options = parseOptions(process.argv.slice(2));
if (options.help) console.log(USAGE);
else await run(options);
