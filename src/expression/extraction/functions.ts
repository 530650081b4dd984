/** The extraction functions that no expression function matches exactly. Each gives a string. */
import { formatDouble, parseDouble } from '../../base/double.js';
import { invalidInput } from '../../base/errors.js';
import { doubleToLong, parseLong } from '../../base/long.js';
import { show } from '../../base/schema.js';
import { isNumeric, type Long } from '../../base/types.js';
import { bucketsOf, type Granularity } from '../../time/granularity.js';
import { formatIso, parseIso } from '../../time/iso.js';
import { jodaFormatter, jodaParser, patternResolution } from '../../time/joda.js';
import { UTC } from '../../time/zone.js';
import type { Argument, FunctionDefinition, Implementation } from '../definition.js';
import { greatestCommonDivisor } from '../domain.js';
import { call, cast, type Expr } from '../expr.js';
import { compileRegex } from '../regex.js';
import { icuFormatter, icuParser } from './icu-time.js';

export type Extraction = (value: Expr) => Expr;

interface Extractor<Options> {
  readonly definition: FunctionDefinition;
  /** Refuses bad options at once, so that the error names their field. */
  with(options: Options): Extraction;
}

type Implement<Options> = (options: Options, input: Argument) => Implementation;

function extractor<Options>(name: string, implement: Implement<Options>): Extractor<Options> {
  return {
    definition: { name, arity: [1, 1], implement: ([input], options: Options) => implement(options, input) },
    with(options) {
      implement(options, { type: 'STRING' });
      return (value) => call(name, [value], options);
    },
  };
}

/** One that takes a number as the text that its column prints, which for a float is not that of its double. */
function textExtractor<Options>(name: string, implement: Implement<Options>): Extractor<Options> {
  const plain = extractor(name, implement);
  return {
    definition: plain.definition,
    with(options) {
      const extract = plain.with(options);
      return (value) => extract(cast(value, 'STRING'));
    },
  };
}

const ON_TEXT = { type: 'STRING', argTypes: ['STRING'] } as const;

export interface RegexOptions {
  readonly expr: string;
  readonly index: number;
  readonly replaceMissingValue: boolean;
  readonly replaceMissingValueWith: string | null;
}

export const regexGroup = textExtractor('extract_regex', (options: RegexOptions) => {
  const { expr, index, replaceMissingValue, replaceMissingValueWith } = options;
  const regex = compileRegex(expr);
  const run = (text: string | null) => {
    const groups = text === null ? null : regex.groups(text);
    if (!groups) return replaceMissingValue ? replaceMissingValueWith : text;
    if (index < groups.length) return groups[index];
    throw invalidInput('index', `${show(expr)} has no group ${index}; add parentheses, or use 0 for the whole match`);
  };
  return { ...ON_TEXT, acceptsNull: true, run };
});

export const substring = textExtractor('extract_substring', ({ start, end }: { start: number; end: number }) => ({
  ...ON_TEXT,
  run: (text: string) => (start < text.length ? text.slice(start, end) : null),
}));

export const changedCase = textExtractor(
  'extract_case',
  ({ to, locale }: { to: 'upper' | 'lower'; locale: string | null }) => {
    // Only these languages have rules of their own. Java takes a tag that it cannot read for no language.
    const language = /^(?:tr|az|lt)(?=-|$)/i.exec(locale ?? '')?.[0];
    const upper = (text: string) => (language ? text.toLocaleUpperCase(language) : text.toUpperCase());
    const lower = (text: string) => (language ? text.toLocaleLowerCase(language) : text.toLowerCase());
    return { ...ON_TEXT, run: to === 'upper' ? upper : lower };
  },
);

export const bucket = extractor('extract_bucket', ({ size, offset }: { size: number; offset: number }, { type }) => {
  const ofNumber = (value: number) => {
    const start = Math.floor((value - offset) / size) * size + offset;
    const whole = doubleToLong(start);
    return Number(whole) === start ? String(whole) : formatDouble(start);
  };
  if (isNumeric(type)) return { type: 'STRING', argTypes: ['DOUBLE'], run: ofNumber };
  const run = (text: string) => {
    const value = parseDouble(text.trim());
    return value === null ? null : ofNumber(value);
  };
  return { ...ON_TEXT, run };
});

export interface RewriteOptions {
  readonly timeFormat: string;
  readonly resultFormat: string;
  readonly joda: boolean;
}

export const rewrittenTime = textExtractor('extract_time', ({ timeFormat, resultFormat, joda }: RewriteOptions) => {
  const parse = joda ? jodaParser(timeFormat) : icuParser(timeFormat);
  const print = joda ? jodaFormatter(resultFormat) : icuFormatter(resultFormat);
  const run = (text: string) => {
    const millis = parse(text);
    return millis === undefined ? text : print(millis);
  };
  return { ...ON_TEXT, run };
});

export interface TimeFormatOptions {
  readonly format: string | null;
  readonly timeZone: string | null;
  readonly locale: string | null;
  readonly granularity: Granularity;
  readonly asMillis: boolean;
}

export const formattedTime = extractor('extract_time_format', (options: TimeFormatOptions, { type }) => {
  const print = timePrinter(options);
  const { start, fixed } = bucketsOf(options.granularity);
  if (type !== 'LONG') return { ...ON_TEXT, run: (text: string) => print(start(readTime(text, options.asMillis))) };
  const bucketStep = fixed && greatestCommonDivisor(fixed.length, fixed.origin);
  const isUnbucketed = options.granularity.type === 'none';
  const timeResolution = isUnbucketed && options.format !== null ? patternResolution(options.format) : bucketStep;
  return { type: 'STRING', timeResolution, run: (millis: Long) => print(start(Number(millis))) };
});

function timePrinter({ format, timeZone, locale, asMillis }: TimeFormatOptions): (millis: number) => string {
  if (format !== null) return jodaFormatter(format, timeZone ?? UTC, locale ?? undefined);
  if (!asMillis) return (millis) => formatIso(millis, timeZone ?? UTC);
  if (timeZone === null && locale === null) return (millis) => String(doubleToLong(millis));
  throw invalidInput('', `with asMillis, ${timeZone === null ? 'locale' : 'timeZone'} requires a format`);
}

function readTime(text: string, asMillis: boolean): number {
  const millis = (asMillis ? parseLong(text) : null) ?? parseIso(text);
  if (millis !== undefined) return Number(millis);
  throw invalidInput(
    'timeFormat',
    `${show(text)} is not an ISO time; set asMillis for milliseconds, or use the type "time"`,
  );
}

export const EXTRACTION_FUNCTIONS: readonly FunctionDefinition[] = [
  regexGroup,
  substring,
  changedCase,
  bucket,
  rewrittenTime,
  formattedTime,
].map(({ definition }) => definition);
