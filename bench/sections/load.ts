/** Loading a file to disk, each time in a fresh process and folder. Both engines have synced it when the clock stops. */
import { groupBy, longSum, rowCount } from '../cases/case.js';
import { runJob } from '../engines/processes.js';
import type { Answer, EngineName, Load, Question } from '../engines/protocol.js';
import { dataPath, emptyFolder, type Format, inputFile } from '../files.js';
import { besideDuckdb, measure } from '../measure.js';
import type { Options } from '../options.js';
import { formatCount, type Measurement, type Series } from '../report.js';
import { DAYS, EDITS, tableLoad } from '../tables.js';

const INPUTS: { name: string; format: Format }[] = [
  { name: 'Load gzipped JSON', format: 'json.gz' },
  { name: 'Load plain JSON', format: 'json' },
  { name: 'Load CSV', format: 'csv' },
];

/** Asked of a second process, to see that what reached the disk is right. */
export const AUDIT: Question = {
  query: groupBy('edits', ['channel'], {
    intervals: ['2000/2100'],
    granularity: 'day',
    aggregations: [
      rowCount,
      longSum('delta'),
      longSum('textLength', 'strlen(page) + strlen(user) + nvl(strlen(cityName), 0)'),
      { type: 'stringLast', name: 'lastComment', fieldName: 'comment' },
    ],
  }),
  sql: `SELECT date_trunc('day', time) AS timestamp, channel, count(*) AS rows, sum(delta) AS delta,
      sum(length(page) + length(user) + coalesce(length(cityName), 0)) AS textLength,
      arg_max(comment, time) AS lastComment
    FROM edits GROUP BY ALL ORDER BY 1, 2`,
};

export function loadSection(options: Options): Series[] {
  const rows = options.rows ?? 1_000_000;
  return [{ title: `Loading ${formatCount(rows)} rows to disk`, measurements: measureLoads(rows, options) }];
}

async function* measureLoads(rows: number, options: Options): AsyncGenerator<Measurement> {
  for (const { name, format } of INPUTS.filter(options.isSelected)) {
    const load = tableLoad(EDITS, await inputFile(EDITS, { rows, days: DAYS }, format));
    const run = besideDuckdb((engine) => loadAndAudit(engine, load, options.threads));
    yield { name, outcome: await measure({ warmUp: 1, timed: options.rounds ?? 5 }, () => ({ question: AUDIT, run })) };
  }
}

export function loadAndAudit(engine: EngineName, load: Load, threads: number): Answer & { peakMegabytes: number } {
  const settings = { engine, threads, folder: emptyFolder(dataPath('scratch', engine)) };
  const { loadMillis, peakMegabytes } = runJob({ ...settings, load });
  return { millis: loadMillis, peakMegabytes, body: runJob({ ...settings, question: AUDIT }).body };
}
