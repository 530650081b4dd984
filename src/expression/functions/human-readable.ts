/** Large numbers with a unit prefix, such as `1.50 KiB`. */
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { isNumeric, type Long, type Value } from '../../base/types.js';
import type { Argument, FunctionDefinition, Implementation } from '../definition.js';
import { documented } from './define.js';
import { refusingText } from './numeric.js';
import { fixedDigits } from './rounding.js';
import { byRowType } from './row-type.js';

const PREFIXES = 'KMGTPE';
const DEFAULT_PLACES = 2;
const MOST_PLACES = 3;

function formatSize(size: Long, places: number, base: 1000 | 1024, unit: string): string {
  let magnitude = BigInt(size < 0 ? -size : size);
  if (magnitude < base) return `${size} ${unit}`.trim();
  let power = 1;
  for (; magnitude >= base * base; power++) magnitude /= BigInt(base);
  // Druid drops the low digits of a decimal size before it rounds, and keeps those of a binary one.
  const amount = base === 1000 ? Number(magnitude) / base : Number(size) / base ** power;
  return `${size < 0 ? '-' : ''}${fixedDigits(amount, places)} ${PREFIXES[power - 1]}${base === 1024 ? 'i' : ''}${unit}`;
}

function sizeFormat(name: string, summary: string, base: 1000 | 1024, unit: string): FunctionDefinition {
  const implement = ([size, precision]: readonly Argument[]): Implementation => {
    if (!isNumeric(size.type)) return refusingText(name, size, 'STRING');
    const isLong = !precision || precision.type === 'LONG';
    const run = (value: Long | null, places: Value = DEFAULT_PLACES) => {
      if (value === null) return null;
      if (isLong && typeof places === 'number' && places >= 0 && places <= MOST_PLACES) {
        return formatSize(value, places, base, unit);
      }
      throw invalidInput(name, `the precision must be a LONG from 0 to ${MOST_PLACES}, not ${show(places)}`);
    };
    return { type: 'STRING', argTypes: ['LONG', undefined], acceptsNull: true, run };
  };
  return { ...documented(`${name}(x[, precision])`, summary), implement: byRowType(implement, { type: 'STRING' }) };
}

export const HUMAN_READABLE: readonly FunctionDefinition[] = [
  sizeFormat('human_readable_binary_byte_format', 'A size in powers of 1024, such as `1.50 KiB`.', 1024, 'B'),
  sizeFormat('human_readable_decimal_byte_format', 'A size in powers of 1000, such as `1.50 KB`.', 1000, 'B'),
  sizeFormat('human_readable_decimal_format', 'A number in powers of 1000, such as `1.50 K`.', 1000, ''),
];
