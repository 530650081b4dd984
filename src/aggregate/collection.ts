/** Gathers values in place, where an `expression` aggregator would copy its array for each row. */
import { limitExceeded } from '../base/errors.js';
import { stringifyJson } from '../base/json.js';
import { type ColumnType, isArray, isComplex, type Value } from '../base/types.js';
import { COLLECTION_TYPE, type Collecting, type Collection } from '../expression/functions/aggregation/collection.js';
import { sizeInBytes } from './expression-reducer.js';
import type { ReducerDefinition } from './fold.js';

/** The most that a JavaScript `Set` holds. */
const MOST_DISTINCT_VALUES = 2 ** 24;

function keyMakerFor(type: ColumnType): (value: Value) => Value {
  if (isArray(type) || isComplex(type)) return stringifyJson;
  // Java tells the two zeros apart, and a `Set` does not.
  return type === 'DOUBLE' ? (value) => (Object.is(value, -0) ? '-0' : value) : (value) => value;
}

function addKey(keys: Set<Value>, key: Value): boolean {
  if (keys.has(key)) return false;
  if (keys.size === MOST_DISTINCT_VALUES) {
    throw limitExceeded(`A group has over ${MOST_DISTINCT_VALUES} distinct values; GROUP BY them in a subquery`);
  }
  keys.add(key);
  return true;
}

/** An input that is a list of the element type, or a multi-value string, adds each of its values. */
export const COLLECTION_REDUCER: ReducerDefinition<Collecting, Collection> = {
  name: 'collection',
  implement: ({ elementType, isDistinct, keepsNull, maxSizeBytes }) => {
    const keyOf = keyMakerFor(elementType);
    const add = (collection: Collection, value: Value): Collection => {
      if (value === null && !keepsNull) return collection;
      if (maxSizeBytes !== undefined && collection.bytes > maxSizeBytes) return collection;
      if (collection.keys && !addKey(collection.keys, keyOf(value))) return collection;
      collection.values.push(value);
      if (maxSizeBytes !== undefined) collection.bytes += sizeInBytes(value);
      return collection;
    };
    const addAll = (collection: Collection, values: Value[] | null) => (values ?? []).reduce(add, collection);
    const addCell = (collection: Collection, cell: Value[] | null) => addAll(collection, cell?.length ? cell : [null]);
    return {
      type: COLLECTION_TYPE,
      create: () => ({ values: [], keys: isDistinct ? new Set() : undefined, bytes: sizeInBytes([]) }),
      merge: (collection, other) => addAll(collection, other.values),
      adder: ([input]) => {
        if (input.isMultiValue) return addCell;
        return input.type === `ARRAY<${elementType}>` ? addAll : add;
      },
    };
  },
};
