/** The conversions that the binder puts between a value and a function that needs another type. */
import { castValue, converter } from '../../base/cast.js';
import { type ColumnType, elementOf, isArray, isNumeric, JSON_TYPE, type Value } from '../../base/types.js';
import { type Argument, CONDITION, type FunctionDefinition, type Implementation } from '../definition.js';

function implementConversion({ type: from, range }: Argument, to: ColumnType): Implementation {
  if (from === to) return { type: to, range, emit: ([value]) => value };
  if (!isNumeric(from) || !isNumeric(to) || to === 'LONG') return { type: to, run: converter(from, to) };
  const asNumber = (value: string) => (from === 'LONG' && !range ? `Number(${value})` : value);
  return { type: to, inline: (value) => (to === 'FLOAT' ? `Math.fround(${asNumber(value)})` : asNumber(value)) };
}

/** A string is true when it spells "true", and an array when its only element is true. */
function isTruthy(value: Value, type: ColumnType): boolean {
  if (value === null) return false;
  if (typeof value === 'string') return value.toLowerCase() === 'true';
  if (isArray(type)) return (value as Value[]).length === 1 && isTruthy((value as Value[])[0], elementOf(type));
  if (type === JSON_TYPE) return isTruthy(castValue(value, type, 'DOUBLE'), 'DOUBLE');
  return isNumeric(type) && (value as number) > 0;
}

export const CONVERSIONS: readonly FunctionDefinition[] = [
  { name: 'convert', arity: [1, 1], implement: ([value], to: ColumnType) => implementConversion(value, to) },
  {
    name: 'truthy',
    arity: [1, 1],
    implement: ([{ type }]) => ({ ...CONDITION, run: (value: Value) => Number(isTruthy(value, type)) }),
  },
];
