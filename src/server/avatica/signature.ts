/** A statement's columns and parameters, as the driver shows them in `ResultSetMetaData` and `ParameterMetaData`. */
import { getField } from '../../base/json.js';
import { JDBC_TYPES, UNSPECIFIED_SCALE } from '../../sql/jdbc-types.js';
import type { PlannedColumn } from '../../sql/plan-statement.js';
import { isSqlArray, isSqlText, type SqlType, sqlElementOf, typeNameOf } from '../../sql/types.js';

/** `ResultSetMetaData.columnNullable`. Plans do not track which columns cannot be null. */
const NULLABLE = 1;
const JAVA_CLASSES: Readonly<Record<string, string>> = {
  BOOLEAN: 'java.lang.Boolean',
  TINYINT: 'java.lang.Byte',
  SMALLINT: 'java.lang.Short',
  INTEGER: 'java.lang.Integer',
  BIGINT: 'java.lang.Long',
  DECIMAL: 'java.math.BigDecimal',
  REAL: 'java.lang.Float',
  FLOAT: 'java.lang.Double',
  DOUBLE: 'java.lang.Double',
  CHAR: 'java.lang.String',
  VARCHAR: 'java.lang.String',
  TIMESTAMP: 'java.sql.Timestamp',
  DATE: 'java.sql.Date',
  ARRAY: 'java.sql.Array',
};

/** A parameter whose place says nothing of its type has the type NULL. */
export function signatureOf(sql: string, columns: readonly PlannedColumn[], parameterTypes: readonly SqlType[]) {
  return {
    columns: columns.map(describeColumn),
    sql,
    parameters: parameterTypes.map(describeParameter),
    cursorFactory: { style: 'LIST', clazz: null, fieldNames: null },
    statementType: 'SELECT',
  };
}

function factsOf(type: SqlType) {
  const name = Object.hasOwn(JDBC_TYPES, typeNameOf(type)) ? typeNameOf(type) : 'OTHER';
  const { jdbcType, precision = -1, scale = UNSPECIFIED_SCALE } = JDBC_TYPES[name];
  const className = getField(JAVA_CLASSES, name) ?? 'java.lang.Object';
  return { name, jdbcType, precision: name === 'TIMESTAMP' ? 3 : precision, scale, className };
}

/** `rep` tells the driver what kind of JSON value to expect. */
function avaticaTypeOf(type: SqlType): object {
  const { name, jdbcType: id } = factsOf(type);
  if (isSqlArray(type)) return { type: 'array', id, name, rep: 'ARRAY', component: avaticaTypeOf(sqlElementOf(type)) };
  const scalar = { type: 'scalar', id, name };
  if (isSqlText(type)) return { ...scalar, rep: 'STRING' };
  if (name === 'OTHER') return { ...scalar, rep: 'OBJECT' };
  return { ...scalar, rep: name === 'BOOLEAN' ? 'BOOLEAN' : 'NUMBER' };
}

function describeColumn({ name, type }: PlannedColumn, ordinal: number) {
  const { precision, scale, className } = factsOf(type);
  return {
    ordinal,
    autoIncrement: false,
    caseSensitive: true,
    searchable: false,
    currency: false,
    nullable: NULLABLE,
    signed: true,
    displaySize: precision,
    label: name,
    columnName: name,
    schemaName: null,
    precision,
    scale,
    tableName: null,
    catalogName: null,
    type: avaticaTypeOf(type),
    readOnly: true,
    writable: false,
    definitelyWritable: false,
    columnClassName: className,
  };
}

function describeParameter(type: SqlType, index: number) {
  const { name, jdbcType, precision, scale, className } = factsOf(type);
  return { signed: false, precision, scale, parameterType: jdbcType, typeName: name, className, name: `?${index}` };
}
