/** Reads a row's time by the `format` of a timestampSpec. */
import { parseDouble } from '../base/double.js';
import { getField, type Json, stringifyJson, WholeDouble } from '../base/json.js';
import { divideLongs, doubleToLong, parseLong } from '../base/long.js';
import type { Long } from '../base/types.js';
import { SECOND } from './calendar.js';
import { parseIso, parseIsoOrMillis } from './iso.js';
import { jodaParser } from './joda.js';
import { findZone } from './zone.js';

/** Gives undefined for a value that is not a time in this format, and for null. */
export type TimestampParser = (value: Json) => number | undefined;

type TextParser = (text: string) => number | undefined;

/** `format` is one of Druid's names, in any case, or else a Joda pattern. */
export function timestampParser(format: string): TimestampParser {
  return getField(NAMED_FORMATS, format.toLowerCase()) ?? textual(jodaParser(format));
}

const millis = counting((count) => Number(count));

const NAMED_FORMATS: Record<string, TimestampParser> = {
  auto: (value) => (typeof value === 'string' && !/^\d+$/.test(value) ? parseAuto(unquote(value)) : millis(value)),
  // Unlike auto, iso insists on the T.
  iso: textual((text) => (text.includes(' ') ? undefined : parseIsoOrMillis(text))),
  posix: counting((seconds) => Number(seconds) * SECOND),
  millis,
  micro: counting((micros) => Number(divideLongs(micros, 1000))),
  nano: counting((nanos) => Number(divideLongs(nanos, 1_000_000))),
  ruby: (value) => {
    const seconds = finiteNumber(typeof value === 'string' ? parseDouble(unquote(value)) : value);
    return seconds === undefined ? undefined : Number(doubleToLong(Number(seconds) * SECOND));
  },
};

/** Drops white space, and one pair of double quotes with the white space inside them. */
function unquote(text: string): string {
  const trimmed = text.trim();
  return trimmed.startsWith('"') && trimmed.endsWith('"') ? trimmed.slice(1, -1).trim() : trimmed;
}

function finiteNumber(value: Json): number | bigint | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value === 'bigint') return value;
  return value instanceof WholeDouble ? value.value : undefined;
}

/** A format that counts whole units from 1970. A number loses its fraction, but text with a fraction is refused. */
function counting(toMillis: (count: Long) => number): TimestampParser {
  return (value) => {
    const count = finiteNumber(typeof value === 'string' ? parseLong(unquote(value)) : value);
    if (count === undefined) return undefined;
    return toMillis(typeof count === 'bigint' ? count : doubleToLong(count));
  };
}

/** A format for text. It reads a number by its digits, so that `yyyyMMdd` takes 20150912. */
function textual(parse: TextParser): TimestampParser {
  return (value) => {
    if (typeof value === 'string') return parse(unquote(value));
    return finiteNumber(value) === undefined ? undefined : parse(stringifyJson(value));
  };
}

/** Druid lets the name of a zone follow the time, and does not apply it: `10:00 PST` is 10:00 in UTC. */
function parseAuto(text: string): number | undefined {
  const plain = parseIso(text);
  if (plain !== undefined) return plain;
  const lastSpace = text.lastIndexOf(' ');
  if (lastSpace === -1) return undefined;
  const time = parseIso(text.slice(0, lastSpace));
  const name = text.slice(lastSpace + 1);
  return time !== undefined && ZONE_NAME.test(name) && findZone(name) !== undefined ? time : undefined;
}

/** A name, as opposed to an offset such as `+02:00` or `GMT+2`, which Druid refuses after a space. */
const ZONE_NAME = /^[A-Z]\w+(?:\/\S+)?$/;
