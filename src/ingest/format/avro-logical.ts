/** Avro's logical types, read as Parquet's are: a date or a timestamp is milliseconds, and a decimal is a number. */
import { getField, type Json } from '../../base/json.js';
import { toLong } from '../../base/long.js';
import { DAY } from '../../time/calendar.js';
import { decimalOf } from './decimal.js';
import { floorDivide } from './parquet/json.js';

type Stored = number | bigint | Uint8Array;
export type LogicalReader = (value: Stored) => Json;

const UNITS_IN_A_MILLISECOND = { millis: 1n, micros: 1000n, nanos: 1_000_000n };

function unitsOf(logicalType: string): bigint | undefined {
  return getField(UNITS_IN_A_MILLISECOND, /^(?:local-)?timestamp-(\w+)$/.exec(logicalType)?.[1] ?? '');
}

export function isAvroTime(logicalType: string): boolean {
  return logicalType === 'date' || unitsOf(logicalType) !== undefined;
}

/** Gives nothing for a logical type that is unknown or on the wrong type, which Avro says to ignore. */
export function logicalReaderOf(schema: object): LogicalReader | undefined {
  const { type, logicalType = '', scale = 0 } = schema as { type: unknown; logicalType?: string; scale?: number };
  if (logicalType === 'date' && type === 'int') return (days) => Number(days) * DAY;
  if (logicalType === 'decimal' && (type === 'bytes' || type === 'fixed')) return (bytes) => decimalOf(bytes, scale);
  const units = type === 'long' ? unitsOf(logicalType) : undefined;
  return units === undefined ? undefined : (count) => toLong(floorDivide(count as bigint, units));
}
