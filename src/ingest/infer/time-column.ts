/** Finds the column that holds the time, and the formats that read all of it. */
import { stringifyJson, WholeDouble } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { endsStep, type Steps } from '../../base/steps.js';
import { TIME_COLUMN } from '../../base/types.js';
import type { Interval } from '../../time/interval.js';
import { formatIso, parseIso } from '../../time/iso.js';
import { type TimestampParser, timestampParser } from '../../time/timestamp.js';
import { formatByHint, ISO, looksLikeDate, patternFinder, usualOrders } from './date-patterns.js';
import { identifier, quoted } from './expressions.js';
import { DATE_ORDERS, type DateOrder, type Settings } from './options.js';
import type { Sighting, Survey, SurveyedColumn } from './survey.js';

export interface TimeChoice {
  readonly column: string;
  /** A value is read by the first that fits it. */
  readonly formats: readonly string[];
}

export const NAME_OF_TIME = /^(_*time|@?timestamp|date[ _]?time|date|ts)$/i;
const WORD_FOR_TIME =
  /(^|[^a-z])(time|timestamp|datetime|date|datum|day|week|month|year|period|epoch|ts|at|created|when)$|^t$/i;
const WORD_FOR_DATE = /(^|[^a-z])(date|datum|datetime|timestamp)$/i;
const THREE_NUMBERS = /^\D*\d\d?\D+\d+\D+\d+/;
const VALUES_LOOKED_AT = 20;

/** Gives nothing for an input without a time. */
export function* chooseTime(survey: Survey, settings: Settings): Steps<TimeChoice | undefined> {
  const { timeColumn, timeFormat, noTime } = settings;
  if (noTime) return undefined;
  const column = timeColumn === undefined ? findTimeColumn(survey, settings) : survey.column(timeColumn);
  if (!column) return undefined;
  if (survey.declares('times', column.name)) return { column: column.name, formats: [timeFormat ?? 'millis'] };
  return {
    column: column.name,
    formats: timeFormat === undefined ? yield* formatsOf(column, survey, settings) : [timeFormat],
  };
}

function* textsOf(column: SurveyedColumn): Generator<Sighting<string>> {
  for (const { value, row } of column.values()) {
    const plain = value instanceof WholeDouble ? value.value : value;
    yield { value: typeof plain === 'object' ? stringifyJson(plain) : String(plain).trim(), row };
  }
}

function findTimeColumn(survey: Survey, { timeFormat, spell, types }: Settings): SurveyedColumn | undefined {
  const wordsOf = ({ name }: SurveyedColumn) => name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  const hintsAtTime = (column: SurveyedColumn) => WORD_FOR_TIME.test(wordsOf(column));
  const rank = (column: SurveyedColumn) =>
    [column.name === TIME_COLUMN, NAME_OF_TIME.test(column.name), hintsAtTime(column), true].indexOf(true);
  const columns = survey.columns.filter(({ name }) => !types.has(name)).sort((a, b) => rank(a) - rank(b));
  const readsAsGiven = timeFormat === undefined ? undefined : timestampParser(timeFormat);
  const holdsTimes = (column: SurveyedColumn) =>
    holdsMostly(column, (text) => {
      if (survey.declares('times', column.name)) return true;
      if (readsAsGiven) return readsAsGiven(text) !== undefined;
      // Without a hint, `1.2.30` is a version and a long number is an id.
      if (!hintsAtTime(column)) return /\d{4}|[/a-z]/i.test(text) && looksLikeDate(text);
      return looksLikeDate(text) || ![undefined, 'yyyy'].includes(formatByHint(text));
    });
  const holdsYears = (column: SurveyedColumn) =>
    /^year$/i.test(column.name) && holdsMostly(column, (text) => formatByHint(text) === 'yyyy');
  const found = columns.find(holdsTimes) ?? columns.find(holdsYears);
  // Such as `order_date` in a language that no pattern reads, which must not pass for an input without a time.
  const holdsOtherDates = (column: SurveyedColumn) =>
    WORD_FOR_DATE.test(wordsOf(column)) && holdsMostly(column, (text) => /\d.*\d/.test(text));
  const named = columns.find(({ name }) => NAME_OF_TIME.test(name)) ?? columns.find(holdsOtherDates);
  // Reading a column that has the name of a time, and no times, tells what is wrong with it.
  if (found || named || !readsAsGiven) return found ?? named;
  throw survey.problemAt(0, `no column has times in that format; give ${spell('timeColumn', 'NAME')}`);
}

function holdsMostly(column: SurveyedColumn, test: (text: string) => boolean): boolean {
  const seen = new Set<string>();
  for (const { value } of textsOf(column)) if (seen.add(value).size === VALUES_LOOKED_AT) break;
  const passed = [...seen].filter(test).length;
  return passed > 0 && passed >= seen.size / 2;
}

function* formatsOf(column: SurveyedColumn, survey: Survey, settings: Settings): Steps<string[]> {
  const { spell } = settings;
  const order = settings.dateOrder ?? (yield* chooseOrder(column, survey, settings));
  const patternOf = patternFinder();
  const dates = new Set<string>();
  const counts = new Map<string, Sighting<string>>();
  const others: Sighting<string>[] = [];
  for (const sighting of textsOf(column)) {
    if (endsStep()) yield;
    const pattern = patternOf(sighting.value, order);
    const count = pattern === undefined ? formatByHint(sighting.value) : undefined;
    if (pattern !== undefined) dates.add(pattern);
    else if (count !== undefined && !counts.has(count)) counts.set(count, sighting);
    else if (count === undefined) others.push(sighting);
  }
  if (counts.has('ruby')) counts.delete('posix');
  const formats = dates.size > 0 ? inOrderOfTrial([...dates]) : [...counts.keys()].slice(0, 1);
  const unread = [...[...counts].filter(([format]) => !formats.includes(format)).map(([, first]) => first), ...others];

  // What no format reads is a bad row. What one would read, although it is written another way, must not get that far.
  const read = readerOf(formats);
  const isRead = (text: string) =>
    read(text) !== undefined || (/^-?\d+\.\d+$/.test(text) && read(Number(text)) !== undefined);
  const doubtful = formats.length === 0 ? unread[0] : unread.find(({ value }) => isRead(value));
  if (formats.length > 0 && !doubtful) return formats;
  const problem = doubtful ? `holds ${show(doubtful.value)}, which is not clearly a time` : 'is empty';
  const serial = /^\d{5}(\.\d+)?$/.test(doubtful?.value ?? '')
    ? "format a spreadsheet's day numbers as dates, or "
    : '';
  const cures = `${spell('timeFormat', 'PATTERN')}, ${spell('timeColumn', 'NAME')} or ${spell('noTime')}`;
  throw survey.problemAt(doubtful?.row ?? 0, `${show(column.name)} ${problem}; ${serial}give ${cures}`);
}

/** `yy` also reads a year of four digits, whereas `yyyy` and ISO would take `24` for the year 24. */
function inOrderOfTrial(patterns: string[]): string[] {
  const rank = (pattern: string) => (pattern === ISO ? 2 : Number(pattern.includes('yyyy')));
  return patterns.sort((a, b) => rank(a) - rank(b));
}

/** The one order of day and month that every date allows. */
function* chooseOrder(column: SurveyedColumn, survey: Survey, { spell }: Settings): Steps<DateOrder> {
  const patternOf = patternFinder();
  const parsers = new Map<string, TimestampParser>();
  const timeOf = (text: string, order: DateOrder) => {
    const pattern = patternOf(text, order);
    return pattern === undefined
      ? undefined
      : parsers.getOrInsertComputed(pattern, () => timestampParser(pattern))(text);
  };
  const cure = (orders: readonly DateOrder[]) => orders.map((order) => spell('dateOrder', order)).join(' or ');
  let orders: readonly DateOrder[] = DATE_ORDERS;
  const daysSeen = new Set<string>();
  let narrowedBy: Sighting<string> | undefined;
  let open: Sighting<string> | undefined;
  for (const sighting of textsOf(column)) {
    if (endsStep()) yield;
    const { value: text, row } = sighting;
    const day = THREE_NUMBERS.exec(text)?.[0];
    if (day === undefined || daysSeen.has(day) || patternOf(text, 'dmy') === patternOf(text, 'mdy')) continue;
    const possible = usualOrders(text).filter((order) => timeOf(text, order) !== undefined);
    if (possible.length === 0) continue;
    daysSeen.add(day);
    const left = orders.filter((order) => possible.includes(order));
    if (left.length === 0 && narrowedBy) {
      const problem = `${show(text)} has its day and month in another order than ${survey.cite(narrowedBy)}`;
      throw survey.problemAt(row, `${problem}; correct one, or give ${cure([...orders, ...possible])}`);
    }
    if (left.length < orders.length) narrowedBy = sighting;
    orders = left;
    if (new Set(orders.map((order) => timeOf(text, order))).size > 1) open ??= sighting;
  }
  if (orders.length === 1 || !open) return orders[0];
  const { value, row } = open;
  const days = orders.map((order) => formatIso(Number(timeOf(value, order))).split('T')[0]);
  throw survey.problemAt(row, `${show(value)} may be ${days.join(' or ')}; give ${cure(orders)}`);
}

/** Reads a value as the task will. */
function readerOf(formats: readonly string[]): TimestampParser {
  if (formats.length === 1) return timestampParser(formats[0]);
  const parsers = formats.map((format) => (format === ISO ? parseIso : timestampParser(format)));
  return (value) => parsers.map((parse) => parse(String(value).trim())).find((time) => time !== undefined);
}

/** A `timestampSpec` has one format, so several need a transform. */
export function timeExpression({ column, formats }: TimeChoice): string {
  const text = `trim(${identifier(column)})`;
  const attempts = formats.map((format) => `timestamp_parse(${text}${format === ISO ? '' : `, ${quoted(format)}`})`);
  return attempts.reduceRight((rest, attempt) => `nvl(${attempt}, ${rest})`);
}

/** The rows that a task will skip for want of a time. */
export function rowsWithoutTime({ column, formats }: TimeChoice, survey: Survey): number[] {
  const read = readerOf(formats);
  return survey.rowsWhere(column, (value) => value === null || read(value) === undefined);
}

/** From the first time of the input to just after its last. */
export function spanOf(time: TimeChoice | undefined, survey: Survey): Interval {
  if (!time) return { start: 0, end: 1 };
  const read = readerOf(time.formats);
  let start = Number.POSITIVE_INFINITY;
  let end = Number.NEGATIVE_INFINITY;
  for (const { value } of survey.column(time.column).values()) {
    const millis = read(value);
    if (millis === undefined) continue;
    start = Math.min(start, millis);
    end = Math.max(end, millis + 1);
  }
  return { start, end };
}
