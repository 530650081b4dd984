/** `npm run bench`: mini-druid beside DuckDB. It exits with 1 if any answer is wrong. */
import { cpus } from 'node:os';
import { version } from '@duckdb/node-api';
import { type Options, parseOptions, type SectionName, USAGE } from './options.js';
import { printSeries, type Series } from './report.js';
import { coldSection } from './sections/cold.js';
import { loadSection } from './sections/load.js';
import { scaleSection } from './sections/scale.js';
import { serveSection } from './sections/serve.js';
import { featuresSection, queriesSection, sqlSection } from './sections/warm.js';

const SECTIONS: Record<SectionName, (options: Options) => Series[]> = {
  queries: queriesSection,
  features: featuresSection,
  sql: sqlSection,
  load: loadSection,
  scale: scaleSection,
  cold: coldSection,
  serve: serveSection,
};

async function run(options: Options): Promise<void> {
  console.log(`${cpus()[0].model}, ${options.threads} threads each; Node ${process.version}, DuckDB ${version()}`);
  for (const series of options.sections.flatMap((name) => SECTIONS[name](options))) {
    const measurements = await printSeries(series);
    if (measurements.some(({ outcome }) => outcome.kind === 'wrong')) process.exitCode = 1;
  }
}

const options = parseOptions(process.argv.slice(2));
if (options.help) console.log(USAGE);
else await run(options);
