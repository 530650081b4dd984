/** The rows of a SQL result: its header rows, and each value in the form that its SQL type calls for. */
import { converter } from '../base/cast.js';
import { invalidInput } from '../base/errors.js';
import { type Json, stringifyJson } from '../base/json.js';
import { elementOf, isArray, isNumeric, JSON_TYPE, type Long, type Value } from '../base/types.js';
import { jsonOf } from '../query/render.js';
import { allRows, columnShape, constantShape, listShape, objectShape, type Rows, type Shape } from '../query/shape.js';
import { type Table, vectorNamed } from '../segment/table.js';
import { type Vector, valueAt } from '../segment/vector.js';
import { DAY } from '../time/calendar.js';
import { formatIso } from '../time/iso.js';
import { utcToLocal } from '../time/zone.js';
import type { PlannedColumn } from './plan-statement.js';
import type { SqlRequest } from './request.js';

export interface Presentation {
  readonly columns: readonly PlannedColumn[];
  readonly hasObjectRows: boolean;
  readonly zone: string;
  /** Whether a value of the type ARRAY becomes JSON text. */
  readonly stringifiesArrays: boolean;
  /** The same for nested JSON, sketches and multi-value strings. */
  readonly stringifiesOthers: boolean;
  /** A TIMESTAMP is milliseconds, and a DATE days, since 1970 on the clocks of `zone`. */
  readonly hasJdbcTimes?: boolean;
}

export function headerRows({ header, typesHeader, sqlTypesHeader }: SqlRequest, presentation: Presentation): Rows[] {
  if (!header) return [];
  const rowOf = (cellOf: (column: PlannedColumn) => unknown) =>
    allRows(
      rowShape(presentation, (column) => constantShape(cellOf(column))),
      1,
    );
  if (presentation.hasObjectRows) {
    const typesOf = ({ nativeType, sqlType }: PlannedColumn) => ({
      type: typesHeader ? nativeType : undefined,
      sqlType: sqlTypesHeader ? sqlType : undefined,
    });
    return [rowOf(typesHeader || sqlTypesHeader ? typesOf : () => null)];
  }
  const rows = [rowOf(({ name }) => name)];
  if (typesHeader) rows.push(rowOf(({ nativeType }) => nativeType));
  if (sqlTypesHeader) rows.push(rowOf(({ sqlType }) => sqlType));
  return rows;
}

export function tableRows(table: Table, presentation: Presentation): Rows {
  const shape = rowShape(presentation, (column) =>
    cellShape(vectorNamed(table, column.vectorName), column, presentation),
  );
  return allRows(shape, table.rowCount);
}

function rowShape({ columns, hasObjectRows }: Presentation, shapeOf: (column: PlannedColumn) => Shape): Shape {
  return hasObjectRows
    ? objectShape(columns.map((column) => [column.name, shapeOf(column)]))
    : listShape(columns.map(shapeOf));
}

function cellShape(vector: Vector, { name, sqlType, nativeType }: PlannedColumn, presentation: Presentation): Shape {
  const isListOfStrings = nativeType === 'STRING' && isArray(vector.type);
  if (sqlType === 'ARRAY' && vector.type === JSON_TYPE) return storedArrayShape(vector, presentation);
  // Complex values keep the type that they have, as does an array for each value of a multi-value string.
  const keepsType = sqlType === 'OTHER' || isListOfStrings || isArray(elementOf(vector.type));
  const type = keepsType ? vector.type : nativeType;
  const convert = converter(vector.type, type);
  const shown = (show: (value: Value) => unknown): Shape => ({
    kind: 'json',
    valueAt: (row) => {
      const stored = valueAt(vector, row);
      if (vector.kind === 'lists' && isNumeric(type) && Array.isArray(stored)) {
        const cure = 'use MV_CONTAINS, MV_OFFSET or GROUP BY to get one';
        throw invalidInput(name, `a multi-value string gives several values where one ${sqlType} is wanted; ${cure}`);
      }
      const value = stored === null ? null : convert(stored);
      return value === null ? null : show(value);
    },
  });

  if (sqlType === 'TIMESTAMP' || sqlType === 'DATE') {
    const { zone, hasJdbcTimes } = presentation;
    if (!hasJdbcTimes) return shown(timestampFormat(zone));
    const unit = sqlType === 'DATE' ? DAY : 1;
    return shown((millis) => Math.floor(utcToLocal(zone, Number(millis)) / unit));
  }
  if (sqlType === 'BOOLEAN') return shown((value) => (value as Long) > 0);
  if (sqlType === 'INTEGER') return shown(toInteger);
  if (vector.kind === 'lists' && type === 'STRING' && presentation.stringifiesOthers) {
    return shown((value) => (Array.isArray(value) ? stringifyJson(value) : value));
  }
  const isText = sqlType === 'ARRAY' ? presentation.stringifiesArrays : keepsType && presentation.stringifiesOthers;
  if (!isText && type === vector.type) return columnShape(vector);
  const toJson = jsonOf(type);
  const show = isText ? (value: Value) => stringifyJson(toJson(value)) : toJson;
  if (!isListOfStrings) return shown(show);
  const toText = converter(type, 'STRING');
  return shown((value) => ((value as Value[]).length === 1 ? toText(value) : show(value)));
}

/** An array whose segments differ in type. In some of them it may be a lone value. */
function storedArrayShape(vector: Vector, { stringifiesArrays }: Presentation): Shape {
  const arrayAt = (row: number) => {
    const value = valueAt(vector, row) as Json;
    if (value === null) return null;
    const array = Array.isArray(value) ? value : [value];
    return stringifiesArrays ? stringifyJson(array) : array;
  };
  return { kind: 'json', valueAt: arrayAt };
}

/** Rows that are next to each other mostly share a time, which is then formatted once. */
function timestampFormat(zone: string): (millis: Value) => string {
  let last: { millis: Value; text: string } = { millis: null, text: '' };
  return (millis) => {
    if (millis !== last.millis) last = { millis, text: formatIso(Number(millis), zone) };
    return last.text;
  };
}

/** Druid computes an INTEGER in 64 bits, and keeps the low 32 as it writes the result. */
function toInteger(value: Value): number {
  return typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : (value as number) | 0;
}
