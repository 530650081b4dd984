/** The requests of Avatica's JSON protocol. */
import * as v from 'valibot';
import { invalidInput } from '../../base/errors.js';
import { getField } from '../../base/json.js';
import { converted, integer, json, mapOf, text } from '../../base/schema.js';
import type { SqlParameter } from '../../sql/literals.js';

/** Avatica names a parameter's type after its Java class. */
const SQL_TYPES_BY_JAVA_TYPE: Readonly<Record<string, string>> = {
  STRING: 'VARCHAR',
  CHARACTER: 'VARCHAR',
  BOOLEAN: 'BOOLEAN',
  BYTE: 'INTEGER',
  SHORT: 'INTEGER',
  INTEGER: 'INTEGER',
  LONG: 'BIGINT',
  FLOAT: 'FLOAT',
  DOUBLE: 'DOUBLE',
  NUMBER: 'DECIMAL',
  JAVA_SQL_TIMESTAMP: 'TIMESTAMP',
  JAVA_UTIL_DATE: 'TIMESTAMP',
  JAVA_SQL_DATE: 'DATE',
  ARRAY: 'ARRAY',
};

const parameter = v.pipe(
  v.object({ type: text, value: v.optional(json, null) }),
  converted(({ type, value }): SqlParameter => {
    // An OBJECT, as a null is, has the type of its value.
    if (type === 'OBJECT') return { value };
    const sqlType = getField(SQL_TYPES_BY_JAVA_TYPE, type);
    if (sqlType) return { type: sqlType, value };
    throw invalidInput('', `Druid has no type for a ${type}; pass text, a number, a boolean, a timestamp or an array`);
  }),
);

const connectionId = text;
const statementId = integer();
/** Zero or less means that the client has no wish. */
const rowCount = v.nullish(integer(), -1);
const pattern = v.nullish(text);

function request<const Name extends string, const Entries extends v.ObjectEntries>(name: Name, entries: Entries) {
  return v.object({ request: v.literal(name), ...entries });
}

const METADATA_REQUEST = v.object({
  request: v.picklist(['getCatalogs', 'getSchemas', 'getTables', 'getColumns', 'getTableTypes']),
  connectionId,
  catalog: v.nullish(text),
  schemaPattern: pattern,
  tableNamePattern: pattern,
  columnNamePattern: pattern,
  typeList: v.nullish(v.array(text)),
});

export const requestSchema = v.variant(
  'request',
  [
    request('openConnection', { connectionId, info: v.nullish(mapOf(text), {}) }),
    request('closeConnection', { connectionId }),
    request('connectionSync', { connectionId, connProps: json }),
    request('databaseProperties', { connectionId }),
    request('commit', { connectionId }),
    request('rollback', { connectionId }),
    request('createStatement', { connectionId }),
    request('closeStatement', { connectionId, statementId }),
    request('prepare', { connectionId, sql: text }),
    // Druid takes no notice of `maxRowsTotal`, which `setMaxRows` sends.
    request('prepareAndExecute', { connectionId, statementId, sql: text, maxRowsInFirstFrame: rowCount }),
    request('execute', {
      statementHandle: v.object({ connectionId, id: statementId }),
      parameterValues: v.nullish(v.array(parameter), []),
      // Despite its name, this is the size of the first frame.
      maxRowCount: rowCount,
    }),
    request('fetch', { connectionId, statementId, offset: integer(0), fetchMaxRowCount: rowCount }),
    request('syncResults', { connectionId, statementId, offset: integer(0) }),
    request('executeBatch', {}),
    request('prepareAndExecuteBatch', {}),
    request('getTypeInfo', {}),
    METADATA_REQUEST,
  ],
  ({ received }) => `Avatica has no request ${received}`,
);

export type AvaticaRequest = v.InferOutput<typeof requestSchema>;
export type MetadataRequest = v.InferOutput<typeof METADATA_REQUEST>;
