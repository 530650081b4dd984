/** The datasources and their columns, kept up to date for every view. */
import { signal } from '@preact/signals';
import { sumOf } from '../../src/base/collections.js';
import { messageOf } from '../../src/base/errors.js';
import { poll } from './poll.js';
import { quotedName, selectRows, sqlTable, sqlText } from './sql.js';

export interface Column {
  readonly name: string;
  /** SQL's name for it, such as `BIGINT`, or else Druid's, such as `COMPLEX<json>`. */
  readonly type: string;
}

interface Stored {
  readonly name: string;
  readonly bytes: number;
}

interface Extent {
  readonly rowCount: number;
  readonly firstTime: string | null;
  readonly lastTime: string | null;
}

export interface DataSource extends Stored, Extent {
  readonly columns: readonly Column[];
  /** Changes when the data does. */
  readonly stamp: string;
}

const PAUSE_MILLIS = 2000;
const STORED_QUERY = `
  SELECT datasource AS name, SUM("size") AS bytes, SUM(is_available) AS available, version
  FROM sys.segments WHERE is_active = 1 GROUP BY datasource, version ORDER BY datasource, version`;

/** Undefined until the first answer. */
export const dataSources = signal<readonly DataSource[] | undefined>(undefined);
export const catalogError = signal<string | undefined>(undefined);

let latestRefresh = Promise.resolve();

export function watchCatalog(): void {
  void poll(() => refreshCatalog().then(() => true), PAUSE_MILLIS);
}

/** Refreshes take turns, so that an older answer never replaces a newer one. */
export function refreshCatalog(): Promise<void> {
  latestRefresh = latestRefresh.then(readCatalog).catch((error) => {
    catalogError.value = messageOf(error);
  });
  return latestRefresh;
}

export function dataSourceNamed(name: string | undefined): DataSource | undefined {
  return dataSources.value?.find((dataSource) => dataSource.name === name);
}

/** Those that a query, which may be half written, seems to read. */
export function dataSourcesIn(query: string): DataSource[] {
  const words = new Set(query.match(/[\p{L}\p{N}_]+/gu));
  const isNamed = ({ name }: DataSource) =>
    query.includes(quotedName(name)) || query.includes(JSON.stringify(name)) || words.has(name);
  return (dataSources.value ?? []).filter(isNamed);
}

/** Each name with its type. Until the query names a datasource, those of all are given. */
export function columnsIn(query: string): Column[] {
  const named = dataSourcesIn(query);
  const columns = (named.length > 0 ? named : (dataSources.value ?? [])).flatMap((dataSource) => dataSource.columns);
  return [...new Map(columns.map((column) => [column.name, column])).values()];
}

async function readCatalog(): Promise<void> {
  const versions = await selectRows<Stored>(STORED_QUERY);
  const described = await Promise.all([...Map.groupBy(versions, ({ name }) => name).values()].map(describe));
  const latest = described.filter((dataSource) => dataSource !== undefined);
  const known = dataSources.value;
  const isSame = known?.length === latest.length && latest.every((dataSource, index) => dataSource === known[index]);
  if (!isSame) dataSources.value = latest;
  catalogError.value = undefined;
}

/** `versions` has a row for each version of one datasource's segments. Gives nothing until queries can see it. */
async function describe(versions: Stored[]): Promise<DataSource | undefined> {
  const [{ name }] = versions;
  const stamp = JSON.stringify(versions);
  const known = dataSourceNamed(name);
  if (known?.stamp === stamp) return known;
  const columns = await selectRows<Column>(`
    SELECT COLUMN_NAME AS name, DATA_TYPE AS type FROM INFORMATION_SCHEMA.COLUMNS
    WHERE TABLE_SCHEMA = 'druid' AND TABLE_NAME = ${sqlText(name)} ORDER BY ORDINAL_POSITION`);
  if (columns.length === 0) return undefined;
  const [extent] = await selectRows<Extent>(
    `SELECT COUNT(*) AS rowCount, MIN(__time) AS firstTime, MAX(__time) AS lastTime FROM ${sqlTable(name)}`,
  );
  const bytes = sumOf(versions, (row) => row.bytes);
  return { name, bytes, ...extent, columns, stamp };
}
