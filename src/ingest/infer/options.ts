/** What a load without a spec can be told. Each option settles something that an input may leave open. */
import * as v from 'valibot';
import { type DruidError, invalidInput, suggest } from '../../base/errors.js';
import { converted, flag, integer, mapOf, oneOf, parseRequest, show, text } from '../../base/schema.js';
import { timestampParser } from '../../time/timestamp.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];
export type DecimalMark = 'point' | 'comma';

const TYPE_NAMES = ['string', 'long', 'double', 'json'] as const;
export type TypeName = (typeof TYPE_NAMES)[number];

function checkTimeFormat(format: string): string {
  // In Joda, D is the day of the year, so such a pattern would put every row in January.
  if (/%[a-z]/i.test(format) || (/M/.test(format) && /D/.test(format.replace(/'[^']*'/g, '')))) {
    throw invalidInput('', `${show(format)} is not written as a Joda pattern is, such as dd/MM/yyyy HH:mm:ss`);
  }
  timestampParser(format);
  return format;
}

function checkEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw invalidInput('', `there is no encoding ${show(label)}; give one such as windows-1252 or utf-16le`);
  }
}

const FIELDS = {
  append: v.optional(flag, false),
  replace: v.optional(flag, false),
  dryRun: v.optional(flag, false),
  timeColumn: v.optional(text),
  noTime: v.optional(flag, false),
  timeFormat: v.optional(v.pipe(text, converted(checkTimeFormat))),
  dateOrder: v.optional(oneOf(DATE_ORDERS)),
  types: v.optional(mapOf(oneOf(TYPE_NAMES)), {}),
  decimal: v.optional(oneOf<DecimalMark>(['point', 'comma'])),
  delimiter: v.optional(v.pipe(text, v.nonEmpty('the delimiter is empty'))),
  /** 0 means that there is none. */
  headerLine: v.optional(integer(0)),
  columns: v.optional(v.array(text)),
  encoding: v.optional(v.pipe(text, converted(checkEncoding))),
  maxBadRows: v.optional(integer(0), 0),
};

const optionsSchema = v.object(FIELDS);

export type InferOptions = v.InferInput<typeof optionsSchema>;
export type OptionName = keyof typeof FIELDS;

/** Writes an option as its user would: a message has `--date-order dmy` in the CLI, and `dateOrder: "dmy"` in code. */
export type SpellOption = (name: OptionName, value?: string | number | Record<string, string> | string[]) => string;

export const spellInCode: SpellOption = (name, value) => `${name}: ${JSON.stringify(value ?? true)}`;

export type Settings = v.InferOutput<typeof optionsSchema> & { readonly spell: SpellOption };

export function settingsOf(options: object, spell: SpellOption): Settings {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(FIELDS, name));
  if (unknown) throw invalidInput('', `There is no option ${show(unknown)}; ${suggest(unknown, Object.keys(FIELDS))}`);
  const settings = parseRequest(optionsSchema, options, 'options', () => {});
  const { append, replace, noTime, timeColumn } = settings;
  if (append && replace) throw notBoth(spell('append'), spell('replace'));
  if (noTime && timeColumn !== undefined) throw notBoth(spell('noTime'), spell('timeColumn', timeColumn));
  if (settings.headerLine === 0 && !settings.columns) {
    throw invalidInput('', `Without a header, name the columns, as in ${spell('columns', ['first', 'second'])}`);
  }
  return { ...settings, spell };
}

function notBoth(one: string, other: string): DruidError {
  return invalidInput('', `Give ${one} or ${other}, not both`);
}
