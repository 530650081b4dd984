/** Loading a file to disk, each time in a fresh process and folder. Both engines have synced it when the clock stops. */
import { groupBy, longSum, rowCount } from '../cases/case.js';
import { runJob } from '../engines/processes.js';
import type { Answer, EngineName, Load, Question } from '../engines/protocol.js';
import { type Format, inputFile, scratchFolder } from '../files.js';
import { measure } from '../measure.js';
import type { Options } from '../options.js';
import { formatCount, type Measurement, type Report } from '../report.js';
import { DAYS, EDITS, tableLoad } from '../tables.js';
import { BOTH, besideDuckdb, DUCKDB, SUBJECT } from '../trials.js';

const INPUTS: { name: string; format: Format }[] = [
  { name: 'Load gzipped JSON', format: 'json.gz' },
  { name: 'Load plain JSON', format: 'json' },
  { name: 'Load CSV', format: 'csv' },
  { name: 'Load Parquet', format: 'parquet' },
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

export async function loadSection(options: Options, report: Report): Promise<void> {
  const rows = options.rows ?? 1_000_000;
  const title = `Loading ${formatCount(rows)} rows to disk`;
  await report.add({ title, unit: 'ms', subject: SUBJECT, peers: [DUCKDB] }, measureLoads(rows, options));
}

async function* measureLoads(rows: number, options: Options): AsyncGenerator<Measurement> {
  for (const { name, format } of INPUTS.filter(options.isSelected)) {
    const load = tableLoad(EDITS, await inputFile(EDITS, { rows, days: DAYS }, format));
    if (options.prepare) continue;
    const trial = besideDuckdb(BOTH, AUDIT, (engine) => loadAndAudit(engine, load, options.threads));
    yield { name, ...(await measure({ warmUp: 1, timed: options.rounds ?? 5 }, () => trial)) };
  }
}

export function loadAndAudit(engine: EngineName, load: Load, threads: number): Answer & { peakMegabytes: number } {
  const settings = { engine, threads, folder: scratchFolder(engine) };
  const { loadMillis, peakMegabytes } = runJob({ ...settings, load });
  return { millis: loadMillis, peakMegabytes, body: runJob({ ...settings, question: AUDIT }).body };
}
