export type ColumnKind = 'time' | 'number' | 'text' | 'other';

/** Takes SQL's name for a type, or Druid's own. */
export function kindOfType(type: string): ColumnKind {
  if (/^(TIMESTAMP|DATE)$/i.test(type)) return 'time';
  if (/^(LONG|BIGINT|INTEGER|SMALLINT|TINYINT|DOUBLE|FLOAT|REAL|DECIMAL)$/i.test(type)) return 'number';
  return /^(STRING|VARCHAR|CHAR|BOOLEAN)$/i.test(type) ? 'text' : 'other';
}
