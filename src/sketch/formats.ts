/** The serialized form of each sketch type, which is Druid's own. */
import { notSupported } from '../base/errors.js';
import { type Json, type JsonObject, stringifyJson, toPlainJson } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import type { ColumnType, Value } from '../base/types.js';
import { estimateHll, hllFromBytes, hllToBytes } from './hll.js';
import { estimateHyperUnique, hyperUniqueFromBytes, hyperUniqueToBytes } from './hyper-unique.js';
import { MEAN_FORMAT, VARIANCE_FORMAT } from './moments.js';
import { type Quantiles, quantilesFromBytes, quantilesToBytes } from './quantiles.js';
import { estimateTheta, thetaFromBytes, thetaToBytes } from './theta.js';
import { PAIR_TYPES, PAIRED_TYPES, pairFormat } from './time-pair.js';

export const HYPER_UNIQUE_TYPE = 'COMPLEX<hyperUnique>';
export const THETA_TYPE = 'COMPLEX<thetaSketch>';
export const HLL_TYPE = 'COMPLEX<HLLSketch>';
export const QUANTILES_TYPE = 'COMPLEX<quantilesDoublesSketch>';
export const MEAN_TYPE = 'COMPLEX<doubleMean>';
export const VARIANCE_TYPE = 'COMPLEX<variance>';
/** A JSON object with an `estimate` and its error bounds, which ranks by the estimate. */
export const BOUNDED_ESTIMATE_TYPE = 'COMPLEX<thetaSketchEstimate>';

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
  [THETA_TYPE, { toBytes: thetaToBytes, fromBytes: thetaFromBytes, sizeOf: estimateTheta }],
  [HLL_TYPE, { toBytes: hllToBytes, fromBytes: hllFromBytes, sizeOf: estimateHll }],
  [
    QUANTILES_TYPE,
    { toBytes: quantilesToBytes, fromBytes: quantilesFromBytes, sizeOf: (sketch: Quantiles) => sketch.count },
  ],
  [MEAN_TYPE, MEAN_FORMAT],
  [VARIANCE_TYPE, VARIANCE_FORMAT],
  [
    BOUNDED_ESTIMATE_TYPE,
    {
      toBytes: (bounded) => Buffer.from(stringifyJson(bounded)),
      fromBytes: (bytes) => parseJson(Buffer.from(bytes).toString()),
      sizeOf: (bounded: JsonObject) => toPlainJson(bounded.estimate) as number,
      toJson: (bounded: JsonObject) => bounded,
    },
  ],
  ...PAIRED_TYPES.map((type) => [PAIR_TYPES[type], pairFormat(type)] as const),
]);

/** Druid also names a DataSketches type after the aggregator that made it, as in `COMPLEX<HLLSketchBuild>`. */
export function storedTypeOf(type: ColumnType): ColumnType {
  return type.replace(/Sketch(?:Build|Merge)>$/, 'Sketch>') as ColumnType;
}

export function sketchFormat(type: ColumnType): SketchFormat {
  const format = FORMATS.get(storedTypeOf(type));
  if (!format) throw notSupported(`The type ${type}`);
  return format;
}

export function sketchToJson(type: ColumnType): (sketch: Value) => Json {
  const { toJson, toBytes } = sketchFormat(type);
  return toJson ?? ((sketch) => Buffer.from(toBytes(sketch)).toString('base64'));
}
