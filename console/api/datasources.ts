/** What the page of one datasource shows, beyond the catalog. */
import type { Json } from '../../src/base/json.js';
import { kindOfType } from '../ui/column-kind.js';
import type { Column, DataSource } from './catalog.js';
import { send } from './http.js';
import { askInBackground, NATIVE_PATH, selectRows, sqlName, sqlTable, sqlText } from './sql.js';
import { latestReport } from './tasks.js';

export interface Segment {
  readonly start: string;
  readonly end: string;
  readonly version: string;
  readonly partition_num: number;
  readonly num_rows: number;
  readonly size: number;
}

export interface Rollup {
  /** Null when the segments differ. */
  readonly isOn: boolean | null;
  /** How many rows of input went into each stored row, and how that is known. */
  readonly ratio?: { readonly value: number; readonly basis: string };
  /** The aggregator of each metric. */
  readonly aggregators: ReadonlyMap<string, string>;
}

export interface ColumnProfile {
  /** Null is not counted. */
  readonly cardinality: number;
  readonly hasNulls: boolean;
  /** For numbers and times. */
  readonly range?: readonly [Json, Json];
  /** For text. */
  readonly commonest?: readonly string[];
}

interface Analysis {
  readonly rollup: boolean | null;
  readonly aggregators: Record<string, { type: string } | null> | null;
}

const COMMONEST_SHOWN = 4;
const ALL_TIME = '-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z';

export function readSegments({ name }: DataSource, signal: AbortSignal): Promise<Segment[]> {
  const query = `
    SELECT "start", "end", version, partition_num, num_rows, "size" FROM sys.segments
    WHERE datasource = ${sqlText(name)} AND is_active = 1 AND num_rows > 0 ORDER BY "start", version, partition_num`;
  return selectRows(query, signal);
}

export async function readRollup(dataSource: DataSource, signal: AbortSignal): Promise<Rollup> {
  const query = {
    queryType: 'segmentMetadata',
    dataSource: dataSource.name,
    intervals: [ALL_TIME],
    merge: true,
    toInclude: { type: 'none' },
    analysisTypes: ['aggregators', 'rollup'],
    aggregatorMergeStrategy: 'lenient',
  };
  const [analysis] = await askInBackground<Analysis[]>(NATIVE_PATH, JSON.stringify(query), signal);
  const metrics = Object.entries(analysis?.aggregators ?? {});
  const aggregators = new Map(metrics.map(([name, aggregator]) => [name, aggregator?.type ?? 'mixed']));
  const isOn = analysis?.rollup ?? null;
  return { isOn, aggregators, ratio: isOn === false ? undefined : await readRatio(dataSource, aggregators, signal) };
}

/** Segments do not say how many rows went in. By Druid's convention a metric called `count` does. */
async function readRatio(dataSource: DataSource, aggregators: Rollup['aggregators'], signal: AbortSignal) {
  if (aggregators.get('count') === 'longSum') {
    const query = `SELECT SUM("count") AS total FROM ${sqlTable(dataSource.name)}`;
    const [{ total }] = await selectRows<{ total: number | bigint }>(query, signal);
    return { value: Number(total) / dataSource.rowCount, basis: 'by its count metric' };
  }
  const rows = (await latestReport(dataSource.name, signal))?.rows;
  return rows?.stored ? { value: (rows.stored + rows.rolledUp) / rows.stored, basis: 'in its latest task' } : undefined;
}

/** Gives nothing for a column whose values cannot be compared, such as a sketch. */
export async function readProfile(
  dataSource: DataSource,
  { name, type }: Column,
  signal: AbortSignal,
): Promise<ColumnProfile | undefined> {
  const kind = kindOfType(type);
  if (kind === 'other') return undefined;
  const groups = `SELECT ${sqlName(name)} AS v, COUNT(*) AS n FROM ${sqlTable(dataSource.name)} GROUP BY 1`;
  const bounds = kind === 'text' ? '' : ', MIN(v) AS lowest, MAX(v) AS highest';
  const [{ present, total, lowest, highest }] = await selectRows<Record<string, number>>(
    `SELECT COUNT(v) AS present, COUNT(*) AS total${bounds} FROM (${groups})`,
    signal,
  );
  const counts = { cardinality: present, hasNulls: total > present };
  if (kind !== 'text') return { ...counts, range: present > 0 ? [lowest, highest] : undefined };
  const top = await selectRows<{ v: string | null }>(`${groups} ORDER BY 2 DESC LIMIT ${COMMONEST_SHOWN + 1}`, signal);
  return { ...counts, commonest: top.flatMap(({ v }) => v ?? []).slice(0, COMMONEST_SHOWN) };
}

export function coordinatorPathOf(name: string): string {
  return `druid/coordinator/v1/datasources/${encodeURIComponent(name)}`;
}

/** Marks every segment unused, which deletes nothing. */
export async function dropDataSource(name: string): Promise<void> {
  await send(coordinatorPathOf(name), { method: 'DELETE' });
}
