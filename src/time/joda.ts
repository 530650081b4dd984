/** Joda-Time's patterns, such as `yyyy-MM-dd'T'HH:mm`, which Druid uses wherever a user describes a time format. */
export { jodaFormatter } from './joda/format.js';
export { jodaParser } from './joda/parse.js';
export { minutesMeantAsMonths, patternResolution } from './joda/pattern.js';
