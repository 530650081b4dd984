/** The serialized form of each sketch type, which is Druid's own. */
import { notSupported } from '../base/errors.js';
import type { Json } from '../base/json.js';
import type { ColumnType, Value } from '../base/types.js';
import { estimateHyperUnique, hyperUniqueFromBytes, hyperUniqueToBytes } from './hyper-unique.js';
import { PAIR_TYPES, PAIRED_TYPES, pairFormat } from './time-pair.js';

export const HYPER_UNIQUE_TYPE = 'COMPLEX<hyperUnique>';

export interface SketchFormat {
  toBytes(sketch: Value): Uint8Array;
  fromBytes(bytes: Uint8Array): Value;
  /** What sketches are ranked by, such as their estimate. */
  sizeOf(sketch: Value): number;
  /** How a result shows one, when that is not as base64. */
  toJson?(sketch: Value): Json;
}

const FORMATS = new Map<ColumnType, SketchFormat>([
  [HYPER_UNIQUE_TYPE, { toBytes: hyperUniqueToBytes, fromBytes: hyperUniqueFromBytes, sizeOf: estimateHyperUnique }],
  ...PAIRED_TYPES.map((type) => [PAIR_TYPES[type], pairFormat(type)] as const),
]);

export function sketchFormat(type: ColumnType): SketchFormat {
  const format = FORMATS.get(type);
  if (!format) throw notSupported(`The type ${type}`);
  return format;
}

export function sketchToJson(type: ColumnType): (sketch: Value) => Json {
  const { toJson, toBytes } = sketchFormat(type);
  return toJson ?? ((sketch) => Buffer.from(toBytes(sketch)).toString('base64'));
}
