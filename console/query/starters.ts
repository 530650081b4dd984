/** First queries for a datasource or a column, to run with one click and then edit. */
import { ChartBar, ChartLine, type LucideIcon, Table2 } from 'lucide-preact';
import type { Column, DataSource } from '../api/catalog.js';
import { sqlName } from '../api/sql.js';
import { kindOfType } from '../ui/column-kind.js';
import { openAndRun } from './workbench.js';

export interface Starter {
  readonly title: string;
  readonly icon: LucideIcon;
  readonly start: () => void;
}

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const PERIODS = Object.entries({ PT1S: 1000, PT1M: MINUTE, PT1H: 60 * MINUTE, P1D: DAY, P1W: 7 * DAY, P1M: 31 * DAY });
const MOST_BUCKETS = 400;
const COUNT = 'COUNT(*) AS "rows"';

export function startersOf(dataSource: DataSource): Starter[] {
  const text = dataSource.columns.find(({ type }) => kindOfType(type) === 'text');
  const hasTimes = dataSource.firstTime !== dataSource.lastTime;
  return [
    firstRows(dataSource),
    ...(hasTimes ? [overTime(dataSource, 'Rows over time', COUNT)] : []),
    ...(text ? [topValues(dataSource, text)] : []),
  ];
}

export function starterOfColumn(dataSource: DataSource, column: Column): Starter | undefined {
  const { name, type } = column;
  switch (kindOfType(type)) {
    case 'time':
      return overTime(dataSource, 'Rows over time', COUNT);
    case 'number':
      return overTime(dataSource, `Sum of ${name} over time`, `SUM(${sqlName(name)}) AS ${sqlName(`sum_${name}`)}`);
    case 'text':
      return topValues(dataSource, column);
    case 'other':
      return undefined;
  }
}

export function firstRows({ name }: Pick<DataSource, 'name'>): Starter {
  const query = `SELECT *\nFROM ${sqlName(name)}\nLIMIT 1000`;
  return { title: 'First rows', icon: Table2, start: () => openAndRun(query, 'Table') };
}

function overTime({ name, firstTime, lastTime }: DataSource, title: string, measure: string): Starter {
  const span = Date.parse(lastTime ?? '') - Date.parse(firstTime ?? '');
  const period = PERIODS.find(([, millis]) => span / millis <= MOST_BUCKETS)?.[0] ?? 'P1Y';
  const query = `SELECT TIME_FLOOR(__time, '${period}') AS "time", ${measure}\nFROM ${sqlName(name)}\nGROUP BY 1\nORDER BY 1`;
  return { title, icon: ChartLine, start: () => openAndRun(query, 'Chart') };
}

function topValues(dataSource: DataSource, { name }: Column): Starter {
  // With a second key in the order, Druid too ranks exactly.
  const query = `SELECT ${sqlName(name)}, ${COUNT}\nFROM ${sqlName(dataSource.name)}\nGROUP BY 1\nORDER BY 2 DESC, 1\nLIMIT 20`;
  return { title: `Top values of ${name}`, icon: ChartBar, start: () => openAndRun(query, 'Chart') };
}
