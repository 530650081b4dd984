/** The stored state of the first and last aggregators. It is no sketch, but it is stored and shown like one. */
import { castValue } from '../base/cast.js';
import { type Json, type JsonObject, stringifyJson } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { type ColumnType, JSON_TYPE, type Value } from '../base/types.js';

export interface TimePair {
  readonly time: number;
  readonly value: Value;
}

export const PAIR_TYPES = {
  LONG: 'COMPLEX<serializablePairLongLong>',
  FLOAT: 'COMPLEX<serializablePairLongFloat>',
  DOUBLE: 'COMPLEX<serializablePairLongDouble>',
  STRING: 'COMPLEX<serializablePairLongString>',
} as const;

export type PairedType = keyof typeof PAIR_TYPES;
export const PAIRED_TYPES = Object.keys(PAIR_TYPES) as PairedType[];

/** The type of the value, when `type` is that of a pair. */
export function pairedTypeOf(type: ColumnType): PairedType | undefined {
  return PAIRED_TYPES.find((paired) => PAIR_TYPES[paired] === type);
}

export function pairFormat(type: PairedType) {
  const toJson = ({ time, value }: TimePair): Json => ({ lhs: time, rhs: castValue(value, type, JSON_TYPE) as Json });
  return {
    toJson,
    sizeOf: (pair: TimePair) => Number(pair.value),
    toBytes: (pair: TimePair) => Buffer.from(stringifyJson(toJson(pair))),
    fromBytes: (bytes: Uint8Array): TimePair => {
      const { lhs, rhs } = parseJson(Buffer.from(bytes).toString()) as JsonObject;
      return { time: Number(lhs), value: castValue(rhs, JSON_TYPE, type) };
    },
  };
}
