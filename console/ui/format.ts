/** Numbers, sizes, times and JSON in the forms that the views show. */
import { isJsonObject, type Json, stringifyJson } from '../../src/base/json.js';

const counts = new Intl.NumberFormat('en');
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];
const LONGEST_ONE_LINE_LIST = 72;

export const formatCount = (count: number | bigint) => counts.format(count);

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), BYTE_UNITS.length - 1);
  return `${threeDigits.format(bytes / 1000 ** power)} ${BYTE_UNITS[power]}`;
}

export function formatDuration(millis: number): string {
  if (millis < 10) return `${Number(millis.toFixed(1))} ms`;
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 60_000) return `${threeDigits.format(millis / 1000)} s`;
  return `${Math.floor(millis / 60_000)} min ${Math.floor(millis / 1000) % 60} s`;
}

/** An ISO time of the data, which is in UTC, to the minute, and without the minute at midnight. */
export function formatUtc(iso: string): string {
  return iso.replace(/T(\d\d:\d\d).*/, ' $1').replace(' 00:00', '');
}

/** When something happened, by the user's own clock. */
export function formatMoment(time: string | number): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : 'medium', timeStyle: 'medium' });
}

/** Unlike `JSON.stringify`, this keeps every number as the server spelled it. */
export function prettyJson(value: Json, indent = ''): string {
  const inner = `${indent}  `;
  const block = (items: string[]) => `\n${inner}${items.join(`,\n${inner}`)}\n${indent}`;
  if (Array.isArray(value)) {
    const items = value.map((item) => prettyJson(item, inner));
    const line = items.join(', ');
    return line.length <= LONGEST_ONE_LINE_LIST && !line.includes('\n') ? `[${line}]` : `[${block(items)}]`;
  }
  if (!isJsonObject(value) || Object.keys(value).length === 0) return stringifyJson(value);
  const fields = Object.entries(value).map(([name, field]) => `${JSON.stringify(name)}: ${prettyJson(field, inner)}`);
  return `{${block(fields)}}`;
}

export function percent(part: number, whole: number): string {
  return `${whole > 0 ? (part / whole) * 100 : 0}%`;
}
