/** Offsets from UTC as text, such as `+05:30`. An offset is the milliseconds by which local time is ahead. */
import { hourOf, minuteOf, SECOND, secondOf, timeOfDay } from './calendar.js';
import { fractionToMillis, pad } from './digits.js';

/** Finds an offset inside other text. Minutes and seconds are optional, and either both have a colon or neither has. */
export const OFFSET_SYNTAX = String.raw`[Zz]|[+-]\d\d(?::\d\d(?::\d\d(?:[.,]\d{1,3})?)?|\d\d(?:\d\d\d{0,3})?)?`;

/** Reads text that matches `OFFSET_SYNTAX`. Gives NaN if a part is out of range. */
export function parseOffset(text: string): number {
  const digits = text.replace(/\D/g, '');
  const twoDigitsAt = (index: number) => Number(digits.slice(index, index + 2));
  const size = timeOfDay(twoDigitsAt(0), twoDigitsAt(2), twoDigitsAt(4)) + fractionToMillis(digits.slice(6), SECOND);
  return text.startsWith('-') ? 0 - size : size;
}

/** Hours and minutes alone: `-0800` or `-08:00`. */
export function formatShortOffset(offset: number, separator: '' | ':'): string {
  const size = Math.abs(offset);
  return `${offset < 0 ? '-' : '+'}${pad(hourOf(size), 2)}${separator}${pad(minuteOf(size), 2)}`;
}

/** `-08:00`, with seconds where there are any, as there were before standard time: `-07:52:58`. */
export function formatOffset(offset: number): string {
  const seconds = secondOf(Math.abs(offset));
  return formatShortOffset(offset, ':') + (seconds === 0 ? '' : `:${pad(seconds, 2)}`);
}
