/** `DatabaseMetaData` as queries of INFORMATION_SCHEMA. JDBC fixes the names of the columns, and the order of the rows. */
import type { SqlParameter } from '../../sql/literals.js';
import type { MetadataRequest } from './messages.js';

interface Listing {
  readonly select: readonly string[];
  readonly from: string;
  /** The column that each of the request's fields is matched against. */
  readonly filters: Partial<Record<FilterName, string>>;
  readonly orderBy: string;
}

type FilterName = keyof typeof CONDITIONS;

const MATCHES_PATTERN = "LIKE ? ESCAPE '\\'";
const CONDITIONS = {
  catalog: '= ?',
  schemaPattern: MATCHES_PATTERN,
  tableNamePattern: MATCHES_PATTERN,
  columnNamePattern: MATCHES_PATTERN,
};

const noText = (...names: string[]) => names.map((name) => `CAST(NULL AS VARCHAR) AS ${name}`);
const noNumber = (...names: string[]) => names.map((name) => `-1 AS ${name}`);

const TABLE_NAME = ['TABLE_CATALOG AS TABLE_CAT', 'TABLE_SCHEMA AS TABLE_SCHEM', 'TABLE_NAME'];
const TABLE_FILTERS = { catalog: 'TABLE_CATALOG', schemaPattern: 'TABLE_SCHEMA', tableNamePattern: 'TABLE_NAME' };

const LISTINGS: Record<MetadataRequest['request'], Listing> = {
  getCatalogs: { select: ['DISTINCT CATALOG_NAME AS TABLE_CAT'], from: 'SCHEMATA', filters: {}, orderBy: '1' },
  getTableTypes: { select: ['DISTINCT TABLE_TYPE'], from: 'TABLES', filters: {}, orderBy: '1' },
  getSchemas: {
    select: ['SCHEMA_NAME AS TABLE_SCHEM', 'CATALOG_NAME AS TABLE_CATALOG'],
    from: 'SCHEMATA',
    filters: { catalog: 'CATALOG_NAME', schemaPattern: 'SCHEMA_NAME' },
    orderBy: 'TABLE_SCHEM',
  },
  getTables: {
    select: [
      ...TABLE_NAME,
      'TABLE_TYPE',
      ...noText('REMARKS', 'TYPE_CAT', 'TYPE_SCHEM', 'TYPE_NAME', 'SELF_REFERENCING_COL_NAME', 'REF_GENERATION'),
    ],
    from: 'TABLES',
    filters: TABLE_FILTERS,
    orderBy: 'TABLE_TYPE, TABLE_SCHEM, TABLE_NAME',
  },
  getColumns: {
    select: [
      ...TABLE_NAME,
      'COLUMN_NAME',
      'CAST(JDBC_TYPE AS INTEGER) AS DATA_TYPE',
      'DATA_TYPE AS TYPE_NAME',
      ...noNumber('COLUMN_SIZE', 'BUFFER_LENGTH', 'DECIMAL_DIGITS', 'NUM_PREC_RADIX'),
      "CASE IS_NULLABLE WHEN 'YES' THEN 1 ELSE 0 END AS NULLABLE",
      ...noText('REMARKS'),
      'COLUMN_DEFAULT AS COLUMN_DEF',
      ...noNumber('SQL_DATA_TYPE', 'SQL_DATETIME_SUB', 'CHAR_OCTET_LENGTH'),
      'CAST(ORDINAL_POSITION AS INTEGER) AS ORDINAL_POSITION',
      'IS_NULLABLE',
      ...noText('SCOPE_CATALOG', 'SCOPE_SCHEMA', 'SCOPE_TABLE'),
      ...noNumber('SOURCE_DATA_TYPE'),
      "'NO' AS IS_AUTOINCREMENT",
      "'NO' AS IS_GENERATEDCOLUMN",
    ],
    from: 'COLUMNS',
    filters: { ...TABLE_FILTERS, columnNamePattern: 'COLUMN_NAME' },
    orderBy: 'TABLE_SCHEM, TABLE_NAME, ORDINAL_POSITION',
  },
};

export function metadataQuery(request: MetadataRequest): { sql: string; parameters: SqlParameter[] } {
  const { select, from, filters, orderBy } = LISTINGS[request.request];
  const conditions = ['TRUE'];
  const parameters: SqlParameter[] = [];
  for (const [name, column] of Object.entries(filters) as [FilterName, string][]) {
    const value = request[name];
    if (typeof value !== 'string') continue;
    conditions.push(`${column} ${CONDITIONS[name]}`);
    parameters.push({ value });
  }
  if (request.request === 'getTables' && request.typeList) {
    conditions.push(`TABLE_TYPE IN (${['NULL', ...request.typeList.map(() => '?')].join(', ')})`);
    parameters.push(...request.typeList.map((value) => ({ value })));
  }
  const source = `INFORMATION_SCHEMA.${from} WHERE ${conditions.join(' AND ')}`;
  return { sql: `SELECT ${select.join(', ')} FROM ${source} ORDER BY ${orderBy}`, parameters };
}
