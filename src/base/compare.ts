/** The natural order of each type. Null comes first. */
import { compareDoubles } from './double.js';
import { stringifyJson } from './json.js';
import { type ColumnType, elementOf, isArray, isComplex, type Long, type Value } from './types.js';

export type Comparator<T = Value> = (a: T, b: T) => number;

/** Orders longs, or strings. JavaScript and Java both order strings by UTF-16 code unit. */
export function compareScalars<T extends Long | string>(a: T, b: T): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function nullsFirst<T>(compare: Comparator<T>): Comparator<T | null> {
  return (a, b) => {
    if (a === null || b === null) return Number(b === null) - Number(a === null);
    return compare(a, b);
  };
}

export function naturalOrder(type: ColumnType): Comparator {
  return nullsFirst(nonNullOrder(type) as Comparator);
}

function nonNullOrder(type: ColumnType): Comparator<never> {
  if (type === 'DOUBLE' || type === 'FLOAT') return compareDoubles;
  if (isArray(type)) return arrayOrder(naturalOrder(elementOf(type)));
  if (isComplex(type)) return (a, b) => compareScalars(stringifyJson(a), stringifyJson(b));
  return compareScalars;
}

export function arrayOrder(compareElements: Comparator): Comparator<Value[]> {
  return (a, b) => {
    const shared = Math.min(a.length, b.length);
    for (let i = 0; i < shared; i++) {
      const order = compareElements(a[i], b[i]);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  };
}
