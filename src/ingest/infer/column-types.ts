/** Gives each column the narrowest type that keeps every one of its values. */
import { isJsonLong, isJsonObject, stringifyJson, WholeDouble } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { MISSING_NUMBER, SPECIAL_DOUBLE } from './decimal-mark.js';
import { identifier, quoted } from './expressions.js';
import { fitsDouble, fitsLong, plainSpelling, plainSpellingExpression } from './number-spelling.js';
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

export function typeColumn(column: SurveyedColumn, typing: Typing): TypedColumn {
  const { name } = column;
  const { survey, settings, storedTypes } = typing;
  const stored = storedTypes.get(name);
  const given = settings.types.get(name) ?? (stored === 'string' ? stored : undefined);
  if (given === 'json') return { name, type: given };
  if (column.values().next().done) return { name, type: given ?? stored ?? 'string' };
  if (survey.layout.type !== 'table') return typeOfRecords(column, given, typing);
  return given === 'string' ? asText(column, survey) : typeOfCells(column, given, typing);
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
function typeOfCells(column: SurveyedColumn, given: 'long' | 'double' | undefined, typing: Typing): TypedColumn {
  const { name } = column;
  const { survey, settings, mark, storedTypes } = typing;
  const cells = readCells(column, mark, given === undefined);
  const misfit = cells.firstWord ?? (cells.firstNotLong && cells.firstNotDouble);
  if (given === undefined && misfit) {
    const reason = `${survey.cite(misfit)} ${cells.firstWord ? 'is no plain number' : 'has too many digits for a number'}`;
    const stored = storedTypes.get(name);
    if (stored === 'long' || stored === 'double') {
      const cure = `correct it, or give ${settings.spell('types', { [name]: 'string' })}`;
      throw survey.problemAt(misfit.row, `${show(name)} is stored as a ${stored}, but ${reason}; ${cure}`);
    }
    return asText(column, survey, cells.withDigits > cells.withoutDigits ? `kept as text: ${reason}` : undefined);
  }
  if (given === undefined && cells.withDigits === 0) return asText(column, survey);

  const cell = cells.isPadded ? `trim(${identifier(name)})` : identifier(name);
  const number = cells.firstRespelled ? plainSpellingExpression(cell, mark, cells.firstWord !== undefined) : cell;
  const nulls = [...cells.missing].map((text) => `${quoted(text)}, null`);
  const expression = nulls.length > 0 ? `case_simple(${cell}, ${nulls.join(', ')}, ${number})` : number;
  const respelled = cells.firstRespelled && String(cells.firstRespelled.value).trim();
  const notes = [...cells.missing].filter((text) => text !== '').map((text) => `${show(text)} is read as null`);
  if (respelled) notes.unshift(`${show(respelled)} is read as ${plainSpelling(respelled, mark)}`);
  return {
    name,
    type: given ?? (cells.firstNotLong ? 'double' : 'long'),
    note: notes.join('; ') || undefined,
    expression: expression === identifier(name) ? undefined : expression,
  };
}

interface Cells {
  /** Counts of distinct values. */
  withDigits: number;
  withoutDigits: number;
  isPadded: boolean;
  readonly missing: Set<string>;
  /** A word is any value that is neither a number nor the mark of a missing one. */
  firstWord?: Sighting;
  firstNotLong?: Sighting;
  firstNotDouble?: Sighting;
  firstRespelled?: Sighting;
}

function readCells(column: SurveyedColumn, mark: DecimalMark, mayStopEarly: boolean): Cells {
  const cells: Cells = { withDigits: 0, withoutDigits: 0, isPadded: false, missing: new Set() };
  let words = 0;
  for (const sighting of column.values()) {
    const cell = typeof sighting.value === 'string' ? sighting.value : stringifyJson(sighting.value);
    const text = cell.replace(/^ +| +$/g, '');
    cells.isPadded ||= text !== cell;
    const plain = plainSpelling(text, mark);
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

type Kind = 'long' | 'double' | 'text' | 'nested';

function kindOf(value: Sighting['value']): Kind {
  if (isJsonLong(value)) return 'long';
  if (typeof value === 'number' || value instanceof WholeDouble) return 'double';
  return Array.isArray(value) || isJsonObject(value) ? 'nested' : 'text';
}

/** JSON, Parquet and Avro state the type of each value, so `"12"` is text. So is a boolean, which Druid has no type for. */
function typeOfRecords(column: SurveyedColumn, given: TypeName | undefined, { survey, settings }: Typing): TypedColumn {
  const { name } = column;
  const first: Partial<Record<Kind | 'special' | 'fraction' | 'inexact', Sighting>> = {};
  for (const sighting of column.values()) {
    const { value } = sighting;
    const kind = kindOf(value);
    first[typeof value === 'string' && SPECIAL_DOUBLE.test(value) ? 'special' : kind] ??= sighting;
    if (typeof value === 'bigint' && BigInt(Number(value)) !== value) first.inexact ??= sighting;
    if (typeof value === 'number' && !Number.isInteger(value)) first.fraction ??= sighting;
  }
  const conflict = (at: Sighting, problem: string, types: readonly TypeName[]) => {
    const cures = types.map((type) => settings.spell('types', { [name]: type })).join(' or ');
    return survey.problemAt(at.row, `${show(name)} holds ${show(at.value)}, ${problem}; give ${cures}`);
  };
  // Druid would cut the fraction off in silence.
  if (given === 'long' && first.fraction) throw conflict(first.fraction, 'which is not a long', ['double']);
  if (first.nested && !settings.types.has(name)) return { name, type: 'json' };
  if (given) return { name, type: given };

  const number = first.long ?? first.double;
  if (!number) return { name, type: 'string', note: noteOnQuotedNumbers(column, settings) };
  const type = first.double || first.special ? 'double' : 'long';
  if (first.text) throw conflict(first.text, `beside the number ${survey.cite(number)}`, ['string', type]);
  if (type === 'double' && first.inexact) {
    throw conflict(first.inexact, 'which would be rounded in a column with fractions', ['string', 'double']);
  }
  return { name, type };
}

function noteOnQuotedNumbers(column: SurveyedColumn, { spell }: Settings): string | undefined {
  let type: TypeName = 'long';
  for (const { value } of column.values()) {
    if (typeof value !== 'string' || plainSpelling(value, 'point') !== value) return undefined;
    if (!fitsLong(value)) type = 'double';
  }
  return `kept as text, as the input has it; for numbers give ${spell('types', { [column.name]: type })}`;
}
