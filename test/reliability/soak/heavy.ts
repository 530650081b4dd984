/** A large datasource that never changes, and the statements that work it hardest. Each answers with one number. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines, taskOf } from './ledger.js';

const ROWS_PER_PAIR = 10;
/** A prime, so that multiplying by it shuffles the numbers below any smaller or round count. */
const SHUFFLE = 15_485_863;

/** Two loads, whose dictionaries a query has to merge. `n` has each number below `rowCount` once. */
export function heavyTasks(folder: string, rowCount: number): object[] {
  return [0, 1].map((half) => {
    const rows = Array.from({ length: rowCount / 2 }, (_, at) => {
      const n = ((2 * at + half) * SHUFFLE) % rowCount;
      return { t: 1.7e12 + at, n, name: `name ${n}`, pair: Math.floor(n / ROWS_PER_PAIR) };
    });
    const path = join(folder, `heavy-${half}.json`);
    writeFileSync(path, jsonLines(rows));
    const dimensions = ['name', { type: 'long', name: 'n' }, { type: 'long', name: 'pair' }];
    return taskOf('heavy', { type: 'local', files: [path] }, dimensions, half === 1);
  });
}

export function heavyStatements(rowCount: number): Record<string, [statement: string, answer: number]> {
  const half = rowCount / 2;
  return {
    sort: [`SELECT n FROM heavy ORDER BY n * 0.5 DESC LIMIT 1 OFFSET ${half}`, half - 1],
    join: [
      'SELECT COUNT(*) FROM heavy a JOIN heavy b ON a.pair = b.pair WHERE a.n <> b.n',
      rowCount * (ROWS_PER_PAIR - 1),
    ],
    group: ['SELECT COUNT(*) FROM (SELECT name, SUM(n) FROM heavy GROUP BY 1)', rowCount],
    window: ['SELECT SUM(place - n) FROM (SELECT n, RANK() OVER (ORDER BY n) AS place FROM heavy)', rowCount],
  };
}
