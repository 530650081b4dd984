/** Intervals: `INTERVAL '90' MINUTE`, `INTERVAL '1 12:30' DAY TO MINUTE`, `INTERVAL n DAY`. */
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../../time/calendar.js';
import type { Cursor } from './cursor.js';
import { parseSignedTerm } from './expression.js';
import { operation } from './nodes.js';
import type { Literal, Node } from './tree.js';
import { parsePrecision } from './type-name.js';

interface Field {
  readonly name: string;
  readonly unit: 'months' | 'millis';
  readonly size: number;
  /** What is written before this field when it follows a larger one. */
  readonly separator?: string;
}

/** `a TO b` takes in the fields from a to b, which have to be in one of these runs. */
const FIELD_RUNS: readonly (readonly Field[])[] = [
  [
    { name: 'YEAR', unit: 'months', size: 12 },
    { name: 'MONTH', unit: 'months', size: 1, separator: '-' },
  ],
  [{ name: 'QUARTER', unit: 'months', size: 3 }],
  [{ name: 'WEEK', unit: 'millis', size: WEEK }],
  [
    { name: 'DAY', unit: 'millis', size: DAY },
    { name: 'HOUR', unit: 'millis', size: HOUR, separator: ' ' },
    { name: 'MINUTE', unit: 'millis', size: MINUTE, separator: ':' },
    { name: 'SECOND', unit: 'millis', size: SECOND, separator: ':' },
  ],
];

export function parseInterval(cursor: Cursor): Node {
  const { at } = cursor.next();
  const isSignedText = ['-', '+'].includes(cursor.peek().key) && cursor.peek(1).kind === 'string';
  const sign = isSignedText && cursor.next().key === '-' ? -1 : 1;
  if (cursor.peek().kind !== 'string') {
    const count = parseSignedTerm(cursor);
    const field = parseField(cursor, FIELD_RUNS.flat());
    return operation(at, '*', count, intervalOf(at, field, field.size));
  }
  const { text } = cursor.next();
  const fields = parseQualifier(cursor);
  const amount = readAmount(text, fields);
  if (amount === undefined) {
    const qualifier = [...new Set([fields[0].name, fields[fields.length - 1].name])].join(' TO ');
    const example = fields.map(({ separator }, index) => (index === 0 ? '1' : `${separator}02`)).join('');
    throw cursor.error(
      at,
      `Illegal interval literal format '${text}' for INTERVAL ${qualifier}; write it like '${example}'`,
    );
  }
  return intervalOf(at, fields[0], sign * amount);
}

function intervalOf(at: number, { name, unit }: Field, amount: number): Literal {
  return { kind: 'interval', at, unit, amount: amount === 0 ? 0 : amount, leadingField: name };
}

function parseQualifier(cursor: Cursor): readonly Field[] {
  const first = parseField(cursor, FIELD_RUNS.flat());
  const run = FIELD_RUNS.find((fields) => fields.includes(first)) ?? [];
  const smaller = run.slice(run.indexOf(first) + 1);
  if (smaller.length === 0 || !cursor.accept('TO')) return [first];
  return [first, ...smaller.slice(0, smaller.indexOf(parseField(cursor, smaller)) + 1)];
}

function parseField(cursor: Cursor, choices: readonly Field[]): Field {
  const field = choices.find(({ name }) => cursor.acceptOneOf(name, `${name}S`));
  if (!field) throw cursor.unexpected(`expected one of ${choices.map(({ name }) => name).join(', ')}`);
  parsePrecision(cursor);
  return field;
}

function readAmount(text: string, fields: readonly Field[]): number | undefined {
  const digits = fields.map(({ separator }, index) => (index === 0 ? '(\\d+)' : `${separator}(\\d\\d?)`)).join('');
  const fraction = fields[fields.length - 1].name === 'SECOND' ? '(?:\\.(\\d+))?' : '';
  const match = new RegExp(`^([+-]?)${digits}${fraction}$`).exec(text.trim());
  if (!match) return undefined;
  const [, sign, ...parts] = match;
  const amounts = fields.map(({ size }, index) => Number(parts[index]) * size);
  if (amounts.some((amount, index) => index > 0 && amount >= fields[index - 1].size)) return undefined;
  const millis = Number((parts[fields.length] ?? '').padEnd(3, '0').slice(0, 3));
  const total = amounts.reduce((sum, amount) => sum + amount, millis);
  if (!Number.isSafeInteger(total)) return undefined;
  return sign === '-' ? -total : total;
}
