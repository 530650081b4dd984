/** Gives each column the narrowest type that keeps every one of its values. */
import { nearestName } from '../../base/errors.js';
import { isJsonLong, isJsonObject, stringifyJson, WholeDouble } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { endsStep, type Steps } from '../../base/steps.js';
import { identifier, quoted } from './expressions.js';
import { firstCodeIn, isNumberWithUnit, unitOf } from './lookalikes.js';
import {
  fitsDouble,
  fitsLong,
  isPlainNumber,
  MISSING_NUMBER,
  type Notation,
  notationOf,
  plainSpelling,
  plainSpellingExpression,
  type Respelling,
  SPECIAL_DOUBLE,
} from './number-spelling.js';
import type { DecimalMark, Settings, TypeName } from './options.js';
import type { Sighting, Survey, SurveyedColumn } from './survey.js';

export interface ColumnChoice {
  readonly name: string;
  readonly type: TypeName;
  /** What a user would not expect: why numbers were kept as text, or how they were read. */
  readonly note?: string;
}

export interface TypedColumn extends ColumnChoice {
  /** The transform that makes the values readable as the type. */
  readonly expression?: string;
}

export interface Typing {
  readonly survey: Survey;
  readonly settings: Settings;
  readonly mark: DecimalMark;
  /** The types of the datasource that the rows are added to. */
  readonly storedTypes: ReadonlyMap<string, TypeName>;
}

/** After this many values that are no numbers, and with fewer that are, a column is plainly text. */
const WORDS_THAT_SETTLE = 100;

export function* typeColumn(column: SurveyedColumn, typing: Typing): Steps<TypedColumn> {
  const typed = yield* typeByValues(column, typing);
  const { survey, storedTypes } = typing;
  if (storedTypes.size === 0 || storedTypes.has(column.name)) return typed;
  const unfilled = [...storedTypes.keys()].filter((stored) => !survey.columns.some(({ name }) => name === stored));
  const nearest = nearestName(column.name, unfilled);
  const news = nearest === undefined ? 'new to the datasource' : `new to the datasource, which has ${show(nearest)}`;
  return { ...typed, note: typed.note ? `${news}; ${typed.note}` : news };
}

function* typeByValues(column: SurveyedColumn, typing: Typing): Steps<TypedColumn> {
  const { name } = column;
  const { survey, settings, storedTypes } = typing;
  const stored = storedTypes.get(name);
  const given = settings.types.get(name) ?? (stored === 'string' ? stored : undefined);
  if (given === 'json') return { name, type: given };
  const [firstValue] = column.values();
  if (!firstValue) return { name, type: given ?? stored ?? 'string' };
  if (survey.declares('decimals', name)) return yield* typeOfDecimals(column, given, survey);
  if (survey.layout.type !== 'table') {
    const typed = yield* typeOfRecords(column, given, typing);
    if (survey.declares('times', name)) return { ...typed, note: 'milliseconds since 1970' };
    const isBase64 = survey.declares('binaries', name) && !survey.layout.binaryAsString;
    return isBase64 ? { ...typed, note: 'bytes, in base64' } : typed;
  }
  return given === 'string' ? asText(column, survey) : yield* typeOfCells(column, given, typing);
}

function asText(column: SurveyedColumn, { layout }: Survey, note?: string): TypedColumn {
  const { name } = column;
  const text = { name, type: 'string', note } as const;
  if (layout.type !== 'table') return text;
  const cell = identifier(name);
  if (layout.isSpaced && !layout.delimiter.endsWith(' ') && name !== layout.names[0]) {
    return { ...text, expression: `if(${cell} == ' ', null, regexp_replace(${cell}, '^ ', ''))` };
  }
  if (layout.quotesEveryCell && hasEmptyText(column))
    return { ...text, expression: `if(${cell} == '', null, ${cell})` };
  return text;
}

function hasEmptyText(column: SurveyedColumn): boolean {
  for (const { value } of column.values()) if (value === '') return true;
  return false;
}

/** In a table every value is text, and its spelling tells whether it is a number. */
function* typeOfCells(
  column: SurveyedColumn,
  given: 'long' | 'double' | undefined,
  typing: Typing,
): Steps<TypedColumn> {
  const { name } = column;
  const { survey, settings, mark, storedTypes } = typing;
  const notation = notationOf(mark, given && unitOf(column));
  const cells = yield* readCells(column, notation, given === undefined);
  const word = cells.firstWord ?? (given || isNumberType(storedTypes.get(name)) ? undefined : firstCodeIn(column));
  const misfit = word ?? (cells.firstNotLong && cells.firstNotDouble);
  if (given === undefined && misfit) {
    const reason = `${survey.cite(misfit)} ${word ? 'is no plain number' : 'has too many digits for a number'}`;
    checkIsNotStoredAsNumber(name, misfit, reason, typing);
    const hasUnit = isNumberWithUnit(String(misfit.value));
    const cure = hasUnit ? `; for numbers give ${settings.spell('types', { [name]: 'double' })}` : '';
    const isMostlyNumbers = cells.withDigits > cells.withoutDigits;
    return asText(column, survey, isMostlyNumbers ? `kept as text: ${reason}${cure}` : undefined);
  }
  if (given === undefined && cells.withDigits === 0 && !isNumberType(storedTypes.get(name)))
    return asText(column, survey);

  const cell = cells.isPadded ? `trim(${identifier(name)})` : identifier(name);
  const steps = notation.steps.filter((step) => cells.steps.has(step));
  const number = steps.length > 0 ? plainSpellingExpression(cell, { ...notation, steps }, word !== undefined) : cell;
  const nulls = [...cells.missing].map((text) => `${quoted(text)}, null`);
  const expression = nulls.length > 0 ? `case_simple(${cell}, ${nulls.join(', ')}, ${number})` : number;
  const respelled = cells.firstRespelled && String(cells.firstRespelled.value).trim();
  const notes = [...cells.missing].filter((text) => text !== '').map((text) => `${show(text)} is read as null`);
  if (respelled) notes.unshift(`${show(respelled)} is read as ${plainSpelling(respelled, notation)}`);
  return {
    name,
    type: given ?? (cells.firstNotLong ? 'double' : 'long'),
    note: notes.join('; ') || undefined,
    expression: expression === identifier(name) ? undefined : expression,
  };
}

function isNumberType(type: TypeName | undefined): boolean {
  return type === 'long' || type === 'double';
}

/** One word would turn the column into text for every query, the rows that are there included. */
function checkIsNotStoredAsNumber(name: string, misfit: Sighting, reason: string, typing: Typing): void {
  const { survey, settings, storedTypes } = typing;
  const stored = storedTypes.get(name);
  if (!stored || !isNumberType(stored)) return;
  const cures = [stored, 'string'].map((type) => settings.spell('types', { [name]: type })).join(' or ');
  throw survey.problemAt(
    misfit.row,
    `${show(name)} is stored as a ${stored}, but ${reason}; correct it, or give ${cures}`,
  );
}

interface Cells {
  /** Counts of distinct values. */
  withDigits: number;
  withoutDigits: number;
  isPadded: boolean;
  readonly missing: Set<string>;
  readonly steps: Set<Respelling>;
  /** A word is any value that is neither a number nor the mark of a missing one. */
  firstWord?: Sighting;
  firstNotLong?: Sighting;
  firstNotDouble?: Sighting;
  firstRespelled?: Sighting;
}

function* readCells(column: SurveyedColumn, notation: Notation, mayStopEarly: boolean): Steps<Cells> {
  const cells: Cells = { withDigits: 0, withoutDigits: 0, isPadded: false, missing: new Set(), steps: new Set() };
  let words = 0;
  for (const sighting of column.values()) {
    if (endsStep()) yield;
    const cell = typeof sighting.value === 'string' ? sighting.value : stringifyJson(sighting.value);
    const text = cell.replace(/^ +| +$/g, '');
    cells.isPadded ||= text !== cell;
    const plain = plainSpelling(text, notation, cells.steps);
    if (plain !== undefined) {
      cells.withDigits++;
      if (plain !== text) cells.firstRespelled ??= sighting;
      if (!fitsLong(plain)) cells.firstNotLong ??= sighting;
      if (!fitsDouble(plain)) cells.firstNotDouble ??= sighting;
    } else if (MISSING_NUMBER.test(text)) {
      cells.missing.add(text);
    } else if (SPECIAL_DOUBLE.test(text)) {
      cells.firstNotLong ??= sighting;
    } else {
      cells.firstWord ??= sighting;
      cells[DECORATED_NUMBER.test(text) ? 'withDigits' : 'withoutDigits']++;
      if (mayStopEarly && ++words === WORDS_THAT_SETTLE) break;
    }
  }
  return cells;
}

/** Such as `007`, `$12`, `(5)` or `3 kg`, which a user may take for a number. */
const DECORATED_NUMBER = /^[^\p{L}\p{N}]{0,3}\p{N}[\p{N}.,\s]*[^\p{N}]{0,4}$/u;

function* typeOfDecimals(column: SurveyedColumn, given: TypeName | undefined, survey: Survey): Steps<TypedColumn> {
  const { name } = column;
  const { firstNotLong, firstNotDouble } = yield* readCells(column, notationOf('point'), false);
  if (given === 'long' && firstNotLong) {
    throw survey.problemAt(firstNotLong.row, `${show(name)} holds ${firstNotLong.value}, which is not a long`);
  }
  if (given || !firstNotLong) return { name, type: given ?? 'long' };
  if (!firstNotDouble) return { name, type: 'double' };
  return {
    name,
    type: 'string',
    note: `kept as text: ${survey.cite(firstNotDouble)} has too many digits for a number`,
  };
}

type Kind = 'long' | 'double' | 'text' | 'nested';

function kindOf(value: Sighting['value']): Kind {
  if (isJsonLong(value)) return 'long';
  if (typeof value === 'number' || value instanceof WholeDouble) return 'double';
  return Array.isArray(value) || isJsonObject(value) ? 'nested' : 'text';
}

/** JSON, Parquet and Avro state the type of each value, so `"12"` is text. So is a boolean, which Druid has no type for. */
function* typeOfRecords(column: SurveyedColumn, given: TypeName | undefined, typing: Typing): Steps<TypedColumn> {
  const { name } = column;
  const { survey, settings } = typing;
  const first: Partial<Record<Kind | 'special' | 'fraction' | 'inexact' | 'huge', Sighting>> = {};
  for (const sighting of column.values()) {
    if (endsStep()) yield;
    const { value } = sighting;
    const kind = kindOf(value);
    first[typeof value === 'string' && SPECIAL_DOUBLE.test(value) ? 'special' : kind] ??= sighting;
    if (isInexactAsDouble(value)) first.inexact ??= sighting;
    if (kind === 'double' && isRoundedId(value)) first.huge ??= sighting;
    if (typeof value === 'number' && !Number.isInteger(value)) first.fraction ??= sighting;
  }
  const conflict = (at: Sighting, problem: string, types: readonly TypeName[]) => {
    const cures = types.map((type) => settings.spell('types', { [name]: type })).join(' or ');
    return survey.problemAt(at.row, `${show(name)} holds ${show(at.value)}, ${problem}; give ${cures}`);
  };
  // Druid would cut the fraction off in silence.
  if (given === 'long' && first.fraction) throw conflict(first.fraction, 'which is not a long', ['double']);
  const word = first.text ?? first.nested;
  if (word && !given) checkIsNotStoredAsNumber(name, word, `${survey.cite(word)} is no number`, typing);
  const rounded = first.nested && !settings.types.has(name) ? firstLongRoundedInList(column) : undefined;
  if (rounded) throw conflict(rounded, 'which would be rounded in lists with fractions', ['string', 'json']);
  if (first.nested && !settings.types.has(name)) return { name, type: 'json' };
  if (given) return { name, type: given };

  const number = first.long ?? first.double;
  if (!number) return { name, type: 'string', note: noteOnQuotedNumbers(column, settings) };
  const type = first.double || first.special ? 'double' : 'long';
  if (first.text) throw conflict(first.text, `beside the number ${survey.cite(number)}`, ['string', type]);
  if (type === 'double' && first.inexact) {
    throw conflict(first.inexact, 'which would be rounded in a column with fractions', ['string', 'double']);
  }
  const note = first.huge && `${survey.cite(first.huge)} is beyond a long, and keeps about 16 digits`;
  return { name, type, note };
}

/** Lists of numbers get one type for all their elements. */
function firstLongRoundedInList(column: SurveyedColumn): Sighting | undefined {
  let inexact: Sighting | undefined;
  let hasDouble = false;
  for (const { value, row } of column.values()) {
    for (const element of Array.isArray(value) ? value : [value]) {
      if (isJsonObject(element) || Array.isArray(element)) return undefined;
      if (isInexactAsDouble(element)) inexact ??= { value: element, row };
      hasDouble ||= element !== null && kindOf(element) === 'double';
    }
  }
  return hasDouble ? inexact : undefined;
}

function isInexactAsDouble(value: unknown): value is bigint {
  return typeof value === 'bigint' && BigInt(Number(value)) !== value;
}

/** Whether it may have been written as a whole number that is too large for a long. */
function isRoundedId(value: Sighting['value']): boolean {
  const size = Math.abs(value instanceof WholeDouble ? value.value : Number(value));
  return size >= 2 ** 63 && Number.isFinite(size);
}

function noteOnQuotedNumbers(column: SurveyedColumn, { spell }: Settings): string | undefined {
  let type: TypeName = 'long';
  for (const { value } of column.values()) {
    if (typeof value !== 'string' || !isPlainNumber(value)) return undefined;
    if (!fitsLong(value)) type = 'double';
  }
  return `kept as text, as the input has it; for numbers give ${spell('types', { [column.name]: type })}`;
}
