/** The serialized form of each sketch type, which is Druid's own. */
import { notSupported } from '../base/errors.js';
import type { ColumnType, Value } from '../base/types.js';
import { hyperUniqueFromBytes, hyperUniqueToBytes } from './hyper-unique.js';

export const HYPER_UNIQUE_TYPE = 'COMPLEX<hyperUnique>';

export interface SketchFormat {
  toBytes(sketch: Value): Uint8Array;
  fromBytes(bytes: Uint8Array): Value;
}

const FORMATS = new Map<ColumnType, SketchFormat>([
  [HYPER_UNIQUE_TYPE, { toBytes: hyperUniqueToBytes, fromBytes: hyperUniqueFromBytes }],
]);

export function sketchFormat(type: ColumnType): SketchFormat {
  const format = FORMATS.get(type);
  if (!format) throw notSupported(`The type ${type}`);
  return format;
}
