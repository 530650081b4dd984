/** The filters that look for given values. Each converts the values to the column's type, once. */
import { isDeepStrictEqual } from 'node:util';
import { castValue } from '../../base/cast.js';
import { naturalOrder } from '../../base/compare.js';
import { parseDouble } from '../../base/double.js';
import { parseLong } from '../../base/long.js';
import {
  arrayOf,
  type ColumnType,
  elementOf,
  isArray,
  isComplex,
  isNumeric,
  isSketch,
  JSON_TYPE,
  type Value,
} from '../../base/types.js';
import { exactLong } from '../decimal.js';
import { CONDITION, type FunctionDefinition } from '../definition.js';
import { codesWithElement } from '../dictionary-search.js';
import { call, cast, type Expr, FALSE, isNull, literal, or } from '../expr.js';
import { inSet } from '../functions/matching.js';
import { equivalent, type MatchValue, recast } from './match-value.js';
import { never, UNKNOWN, unknownIfNull } from './outcomes.js';
import { type Subject, scalarOf, typedTest } from './subject.js';

/** Converts as Druid converts a dimension's value. Unlike a cast, it takes text for a long only if nothing is lost. */
export function asDimensionValue(value: Value, from: ColumnType, to: ColumnType): Value {
  if (typeof value === 'string' && isNumeric(to)) {
    return to === 'LONG' ? exactLong(value) : castValue(parseDouble(value), 'DOUBLE', to);
  }
  return castValue(value, from, to);
}

/** The ways in which a string column is read for comparison with numbers. */
const NUMBER_READERS = { digits: parseLong, decimal: exactLong, double: parseDouble };

function textAsNumberIn({ value }: Subject, reader: keyof typeof NUMBER_READERS, members: readonly Value[]): Expr {
  const number = call('read_number', [value], reader);
  return unknownIfNull(value, inSet(number, reader === 'double' ? 'DOUBLE' : 'LONG', members));
}

function equals(subject: Subject, match: MatchValue): Expr {
  const { type, value } = subject;
  if (type === JSON_TYPE) return call('same_json', [value, literal(type, recast(match, type))]);
  if (isComplex(type) || (isArray(type) && !isArray(match.type))) return never(value);
  if (type === 'STRING' && isNumeric(match.type)) {
    return textAsNumberIn(subject, match.type === 'LONG' ? 'decimal' : 'double', [match.value]);
  }
  const wanted = equivalent(match, type);
  return wanted === undefined ? never(value) : inSet(value, type, [wanted]);
}

export const equalsValue = typedTest('filter_equals', equals);

export interface ValueList {
  readonly type: ColumnType;
  readonly values: readonly Value[];
}

/** A null in the list matches null. Otherwise null is unknown, unless the list is empty. */
export const inList = typedTest('filter_in', (given, list: ValueList) => {
  if (list.values.length === 0) return FALSE;
  const present = list.values.filter((value) => value !== null);
  if (present.length === 0) return isNull(isSketch(given.type) ? scalarOf(given).value : given.value);
  const subject = scalarOf(given);
  const test = inValues(subject, { type: list.type, values: present });
  return present.length < list.values.length ? or([isNull(subject.value), test]) : test;
});

function inValues(subject: Subject, { type, values }: ValueList): Expr {
  if (subject.type === 'STRING' && isNumeric(type)) {
    return textAsNumberIn(subject, type === 'LONG' ? 'digits' : 'double', values);
  }
  const converted = values.map((value) => asDimensionValue(value, type, subject.type));
  const members = converted.filter((value) => value !== null);
  // Druid takes a selector's value for null when it is no number of the column's type.
  if (values.length === 1 && members.length === 0) return isNull(subject.value);
  return inSet(subject.value, subject.type, members);
}

/** A column that is no array counts as an array of one. */
export const containsElement = typedTest('filter_contains_element', (subject, match: MatchValue) => {
  if (subject.constant === null) return UNKNOWN;
  const type = subject.type === JSON_TYPE ? arrayOf(isNumeric(match.type) ? 'DOUBLE' : match.type) : subject.type;
  if (!isArray(type)) return match.value === null ? never(subject.value) : equals(subject, match);
  const element = elementOf(type);
  const wanted = isArray(match.type) && !isArray(element) ? undefined : equivalent(match, element);
  if (wanted === undefined) return never(subject.value);
  return call('has_element', [cast(subject.value, type), literal(type, [wanted])]);
});

export const EQUALITY_FUNCTIONS: readonly FunctionDefinition[] = [
  equalsValue.definition,
  inList.definition,
  containsElement.definition,
  {
    name: 'read_number',
    arity: [1, 1],
    implement: (_, reader: keyof typeof NUMBER_READERS) => ({
      type: reader === 'double' ? 'DOUBLE' : 'LONG',
      run: NUMBER_READERS[reader],
    }),
  },
  {
    name: 'same_json',
    arity: [2, 2],
    implement: () => ({ ...CONDITION, run: (a: Value, b: Value) => Number(isDeepStrictEqual(a, b)) }),
  },
  {
    // The element comes in an array of one, so that it can be null.
    name: 'has_element',
    arity: [2, 2],
    implement: ([{ type }, { constant }]) => {
      const compare = naturalOrder(elementOf(type));
      const run = (array: Value[], [wanted]: Value[]) => Number(array.some((one) => compare(one, wanted) === 0));
      const [sought] = constant as Value[];
      return { ...CONDITION, run, overDictionary: (dictionary, scope) => codesWithElement(dictionary, sought, scope) };
    },
  },
];
