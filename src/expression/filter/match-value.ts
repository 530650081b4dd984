/** The values that the typed filters compare with. */
import { castValue, typeOfJson } from '../../base/cast.js';
import type { Json } from '../../base/json.js';
import { type ColumnType, isArray, isNumeric, JSON_TYPE, type Value } from '../../base/types.js';

export interface MatchValue {
  readonly type: ColumnType;
  readonly value: Value;
}

/** As in expressions, a float is a double. A list declared as STRING keeps its own type, and as a number is null. */
export function matchValueOf(json: Json, declared: ColumnType): MatchValue {
  const widened = declared.replace('FLOAT', 'DOUBLE') as ColumnType;
  if (Array.isArray(json) && isNumeric(widened)) return { type: widened, value: null };
  const type = Array.isArray(json) && widened === 'STRING' ? (typeOfJson(json) as ColumnType) : widened;
  return { type, value: castValue(json, JSON_TYPE, type) };
}

/** The value in another type, where what cannot be converted is null rather than an error. */
export function recast({ type, value }: MatchValue, to: ColumnType): Value {
  return castValue(castValue(value, type, JSON_TYPE), JSON_TYPE, to);
}

/** The value of type `to` that equals this one, if there is any. No long equals 1.5. */
export function equivalent(match: MatchValue, to: ColumnType): Value | undefined {
  const value = recast(match, to);
  if (value === null) return match.value === null ? null : undefined;
  if (to !== 'LONG' && to !== 'ARRAY<LONG>') return value;
  const doubles = recast(match, 'ARRAY<DOUBLE>') as (number | null)[];
  const longs = isArray(to) ? (value as Value[]) : [value];
  return doubles.every((double, at) => double === null || double === Number(longs[at])) ? value : undefined;
}
