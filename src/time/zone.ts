/** Time zones, each known by its id: `UTC`, a fixed offset such as `+05:30`, or a name that `Intl` has rules for. */
import { invalidInput, nearestName } from '../base/errors.js';
import { DAY, DAYS_PER_CYCLE, firstDayOfYear, floorMod } from './calendar.js';
import { formatOffset, parseOffset } from './offset.js';

export const UTC = 'UTC';

const UTC_ALIAS = /^(?:UTC?|GMT|Z)$/i;
const FIXED_ZONE = /^(?:UTC?|GMT)?([+-])(\d\d?)((?::?\d\d){0,2})$/;

/** The id under which the other functions know a zone. */
export function checkZone(id: string): string {
  const zone = findZone(id);
  if (zone !== undefined) return zone;
  const meant = nearestName(id, Intl.supportedValuesOf('timeZone'));
  const cure = meant
    ? `did you mean "${meant}"?`
    : 'use a name such as America/Los_Angeles or an offset such as -08:00';
  throw invalidInput('', `there is no time zone "${id}"; ${cure}`);
}

/** Names already found, since asking `Intl` takes as long as reading a hundred rows. */
const zonesByName = new Map<string, string>();

/** Like `checkZone`, but gives undefined for an unknown zone. */
export function findZone(id: string): string | undefined {
  if (UTC_ALIAS.test(id)) return UTC;
  const fixed = FIXED_ZONE.exec(id);
  if (!fixed) return zonesByName.get(id) ?? findNamedZone(id);
  const [, sign, hours, rest] = fixed;
  const offset = parseOffset(sign + hours.padStart(2, '0') + rest);
  if (Number.isNaN(offset)) return undefined;
  return offset === 0 ? UTC : formatOffset(offset);
}

function findNamedZone(name: string): string | undefined {
  let resolved: string;
  try {
    resolved = offsetFormat(name).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
  // Intl ignores case. Druid does not, and would quietly answer in UTC.
  if (resolved !== name && resolved.toLowerCase() === name.toLowerCase()) return undefined;
  // The user's name is kept, because Intl resolves to outdated ones such as Asia/Calcutta.
  const zone = resolved === UTC ? UTC : name;
  zonesByName.set(name, zone);
  return zone;
}

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', hour: 'numeric' });
}

/** Whether the zone's offset never changes. */
export function isFixedZone(zone: string): boolean {
  return zone === UTC || zone.startsWith('+') || zone.startsWith('-');
}

const NO_RULES_BEFORE = firstDayOfYear(1800) * DAY;
const RULES_REPEAT_FROM = firstDayOfYear(2100) * DAY;

/** An instant within the reach of `Intl` at which every zone's clock is set as it is at `millis`. */
export function equivalentInstant(millis: number): number {
  if (millis < RULES_REPEAT_FROM) return Math.max(millis, NO_RULES_BEFORE);
  return RULES_REPEAT_FROM + floorMod(millis - RULES_REPEAT_FROM, DAYS_PER_CYCLE * DAY);
}

/** `Intl` lists no transitions, so they are searched for in spans too short to hold two. */
const SPAN_LENGTH = 3 * DAY;

interface Span {
  offsetBefore: number;
  transition: number;
  offsetAfter: number;
}

function searchSpan(format: Intl.DateTimeFormat, start: number): Span {
  const probe = (millis: number) => parseOffset(format.format(millis).split('GMT')[1].replace('\u2212', '-'));
  let early = start;
  let late = start + SPAN_LENGTH;
  const offsetBefore = probe(early);
  const offsetAfter = probe(late);
  while (offsetBefore !== offsetAfter && late - early > 1) {
    const middle = Math.floor((early + late) / 2);
    if (probe(middle) === offsetBefore) early = middle;
    else late = middle;
  }
  return { offsetBefore, transition: late, offsetAfter };
}

type Rules = (millis: number) => number;

function loadRules(zone: string): Rules {
  if (isFixedZone(zone)) {
    const offset = parseOffset(zone);
    return () => offset;
  }
  const format = offsetFormat(zone);
  const spans = new Map<number, Span>();
  return (millis) => {
    const instant = equivalentInstant(millis);
    const index = Math.floor(instant / SPAN_LENGTH);
    let span = spans.get(index);
    if (span === undefined) {
      span = searchSpan(format, index * SPAN_LENGTH);
      spans.set(index, span);
    }
    return instant < span.transition ? span.offsetBefore : span.offsetAfter;
  };
}

const rulesByZone = new Map<string, Rules>();

/** The milliseconds by which the zone's clock is ahead of UTC at an instant. */
export function offsetAt(zone: string, millis: number): number {
  if (zone === UTC) return 0;
  let rules = rulesByZone.get(zone);
  if (rules === undefined) {
    rules = loadRules(zone);
    rulesByZone.set(zone, rules);
  }
  return rules(millis);
}

export function utcToLocal(zone: string, millis: number): number {
  return millis + offsetAt(zone, millis);
}

/**
 * The instant at which the zone's clock shows `local`. A time that it shows twice means the first. A time that it skips
 * moves on by the length of the gap, so 02:30 becomes 03:30.
 */
export function localToUtc(zone: string, local: number): number {
  const earlierOffset = offsetAt(zone, local - DAY);
  if (offsetAt(zone, local - earlierOffset) === earlierOffset) return local - earlierOffset;
  const laterOffset = offsetAt(zone, local + DAY);
  return offsetAt(zone, local - laterOffset) === laterOffset ? local - laterOffset : local - earlierOffset;
}

/** The instant that parsed text stands for. There is none if a part was NaN, or if the zone's clock skips that time. */
export function resolveLocal(local: number, offsetOrZone: number | string): number | undefined {
  if (Number.isNaN(local) || Number.isNaN(offsetOrZone)) return undefined;
  if (typeof offsetOrZone === 'number') return local - offsetOrZone;
  const millis = localToUtc(offsetOrZone, local);
  return local - offsetAt(offsetOrZone, millis) === millis ? millis : undefined;
}
