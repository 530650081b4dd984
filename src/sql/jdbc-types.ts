/** What JDBC and INFORMATION_SCHEMA say of each type, by the name that a result's header gives it. */

interface TypeFacts {
  /** The constant in `java.sql.Types`. */
  readonly jdbcType: number;
  readonly precision?: number;
  readonly scale?: number;
}

export const UNSPECIFIED_SCALE = -(2 ** 31);

export const JDBC_TYPES: Readonly<Record<string, TypeFacts>> = {
  BOOLEAN: { jdbcType: 16, precision: 1 },
  TINYINT: { jdbcType: -6, precision: 3, scale: 0 },
  SMALLINT: { jdbcType: 5, precision: 5, scale: 0 },
  INTEGER: { jdbcType: 4, precision: 10, scale: 0 },
  BIGINT: { jdbcType: -5, precision: 19, scale: 0 },
  DECIMAL: { jdbcType: 3, precision: 19, scale: 0 },
  REAL: { jdbcType: 7, precision: 7, scale: UNSPECIFIED_SCALE },
  FLOAT: { jdbcType: 6, precision: 15, scale: UNSPECIFIED_SCALE },
  DOUBLE: { jdbcType: 8, precision: 15, scale: UNSPECIFIED_SCALE },
  CHAR: { jdbcType: 1 },
  VARCHAR: { jdbcType: 12 },
  TIMESTAMP: { jdbcType: 93 },
  DATE: { jdbcType: 91, precision: 0 },
  OTHER: { jdbcType: 1111 },
  ARRAY: { jdbcType: 2003 },
};
