/** A datasource that keeps changing, and what each question must answer for each version of it. */
import type { Random } from '../../reference/generate/random.js';

export interface Row {
  t: number;
  load: number;
  key: string;
  n: number;
}

const START = Date.parse('2024-01-01T00:00:00Z');
const DAY = 86_400_000;
const DAYS = 6;
const MOST_ROWS_TO_APPEND_TO = 20_000;
const INTERVAL = '2024-01-01/2024-02-01';
const NATIVE = { dataSource: 'ledger', intervals: [INTERVAL], granularity: 'all' };
const SUM = [{ type: 'longSum', name: 'n', fieldName: 'n' }];

export function taskOf(dataSource: string, inputSource: object, dimensions: unknown[], appendToExisting: boolean) {
  const dataSchema = {
    dataSource,
    timestampSpec: { column: 't' },
    dimensionsSpec: { dimensions },
    granularitySpec: { segmentGranularity: 'day', rollup: false },
  };
  const ioConfig = { inputSource, inputFormat: { type: 'json' }, appendToExisting };
  return { type: 'index_parallel', spec: { dataSchema, ioConfig } };
}

export const jsonLines = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');

/** The next task, and the rows that it leaves. A load spans two days, so that half of one would show. */
export function nextChange(random: Random, rows: Row[], load: number): { kind: string; task: object; rows: Row[] } {
  const kind = rows.length === 0 ? 'replace' : random.pick(['replace', 'append', 'append', 'compact', 'kill']);
  if (kind === 'kill') return { kind, task: { type: 'kill', dataSource: 'ledger', interval: INTERVAL }, rows };
  if (kind === 'compact') {
    const ioConfig = { type: 'compact', inputSpec: { type: 'interval', interval: INTERVAL } };
    const granularitySpec = { segmentGranularity: 'day' };
    return { kind, task: { type: 'compact', dataSource: 'ledger', ioConfig, granularitySpec }, rows };
  }
  const from = START + random.integer(0, DAYS - 2) * DAY;
  const added = random.list(500, 3000, (n) => ({ t: from + (n % 2) * DAY + n, load, key: `k${(n + load) % 40}`, n }));
  const appends = kind === 'append' && rows.length < MOST_ROWS_TO_APPEND_TO;
  const kept = appends ? rows : rows.filter(({ t }) => t < from || t >= from + 2 * DAY);
  const dimensions = ['key', { type: 'long', name: 'load' }, { type: 'long', name: 'n' }];
  const task = taskOf('ledger', { type: 'inline', data: jsonLines(added) }, dimensions, appends);
  return { kind: appends ? 'append' : 'replace', task, rows: [...kept, ...added] };
}

const sumOf = (rows: Row[]) => rows.reduce((total, { n }) => total + n, 0);
const sumsBy = (rows: Row[], keyOf: (row: Row) => unknown) =>
  [...Map.groupBy(rows, keyOf)].map(([key, group]) => [key, sumOf(group)]);

/** Both `read` and `expected` give rows, in any order. */
export const QUESTIONS = [
  {
    body: { ...NATIVE, queryType: 'groupBy', dimensions: ['load'], aggregations: SUM },
    read: (answer) => answer.map(({ event }) => [event.load, event.n]),
    expected: (rows: Row[]) => sumsBy(rows, ({ load }) => load),
  },
  {
    body: { ...NATIVE, queryType: 'topN', dimension: 'key', metric: 'n', threshold: 40, aggregations: SUM },
    read: ([{ result }]) => result.map(({ key, n }) => [key, n]),
    expected: (rows: Row[]) => sumsBy(rows, ({ key }) => key),
  },
  {
    body: { ...NATIVE, queryType: 'scan', filter: { type: 'selector', dimension: 'key', value: 'k7' } },
    read: (answer) => answer.flatMap(({ events }) => events).map(({ __time, load }) => [__time, load]),
    expected: (rows: Row[]) => rows.filter(({ key }) => key === 'k7').map(({ t, load }) => [t, load]),
  },
  {
    body: { query: 'SELECT TIMESTAMP_TO_MILLIS(FLOOR(__time TO DAY)), SUM(n) FROM ledger GROUP BY 1' },
    read: (answer) => answer.map(Object.values),
    expected: (rows: Row[]) => sumsBy(rows, ({ t }) => t - (t % DAY)),
  },
  {
    // Both sides must read the same version.
    body: { query: 'SELECT COUNT(*), MAX(b.total) FROM ledger a CROSS JOIN (SELECT SUM(n) AS total FROM ledger) b' },
    read: (answer) => answer.map(Object.values),
    expected: (rows: Row[]) => [[rows.length, sumOf(rows)]],
  },
];
