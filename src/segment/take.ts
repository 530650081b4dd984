/** Picks rows of a vector by number. */
import { kindNameOf, kindOf, type Scope, type TypedArray } from '../base/memory.js';
import { nullVector } from './build-vector.js';
import { NULL_CODE } from './dictionary.js';
import {
  type CodeArray,
  type CodedVector,
  type ListVector,
  lengthOf,
  type NumberVector,
  type Vector,
} from './vector.js';

type Gather = (source: TypedArray, indexes: TypedArray, target: TypedArray) => void;
const gathers = new Map<string, Gather>();

/** `target[i] = source[indexes[i]]`. A loop that has seen several kinds of array slows down, so each mix gets its own. */
export function gatherInto<T extends TypedArray>(source: TypedArray, indexes: TypedArray, target: T): T {
  const kinds = `${kindNameOf(source)} ${kindNameOf(indexes)} ${kindNameOf(target)}`;
  let loop = gathers.get(kinds);
  if (!loop) {
    const body = `for (let i = 0; i < indexes.length; i++) target[i] = source[indexes[i]]; // ${kinds}`;
    loop = new Function('source', 'indexes', 'target', body) as Gather;
    gathers.set(kinds, loop);
  }
  loop(source, indexes, target);
  return target;
}

export function gather<T extends TypedArray>(source: T, indexes: TypedArray, scope: Scope): T {
  return gatherInto(source, indexes, scope.allocate(kindOf(source), indexes.length));
}

export function takeVector(vector: Vector, rows: CodeArray, scope: Scope): Vector {
  switch (vector.kind) {
    case 'numbers': {
      const nulls = vector.nulls && gather(vector.nulls, rows, scope);
      return { ...vector, values: gather(vector.values, rows, scope), nulls };
    }
    case 'coded':
      return { ...vector, codes: gather(vector.codes, rows, scope) };
    case 'lists':
      return takeLists(vector, rows, scope);
  }
}

/** Like `takeVector`, where row -1 stands for null. */
export function takeOrNull(vector: Vector, rows: Int32Array, scope: Scope): Vector {
  if (!rows.includes(-1)) return takeVector(vector, rows, scope);
  if (lengthOf(vector) === 0) return nullVector(vector.type, rows.length, scope);
  if (vector.kind === 'lists') return takeLists(vector, rows, scope);
  const existingRows = rows.map((row) => Math.max(0, row));
  const taken = takeVector(vector, existingRows, scope) as CodedVector | NumberVector;
  const array = taken.kind === 'coded' ? taken.codes : taken.values;
  const zero = array instanceof BigInt64Array ? 0n : NULL_CODE;
  for (let i = 0; i < rows.length; i++) if (rows[i] < 0) array[i] = zero;
  if (taken.kind === 'coded') return taken;
  const nulls = taken.nulls ?? scope.zeros(Uint8Array, rows.length);
  for (let i = 0; i < rows.length; i++) if (rows[i] < 0) nulls[i] = 1;
  return { ...taken, nulls };
}

function takeLists(vector: ListVector, rows: CodeArray, scope: Scope): ListVector {
  const offsets = scope.zeros(Int32Array, rows.length + 1);
  // Counted apart from the offsets, so that a total that would overflow them is refused by `allocate`.
  let total = 0;
  for (let i = 0; i < rows.length; i++) {
    total += rows[i] < 0 ? 1 : vector.offsets[rows[i] + 1] - vector.offsets[rows[i]];
    offsets[i + 1] = total;
  }
  const codes = scope.allocate(kindOf(vector.codes), total);
  for (let i = 0; i < rows.length; i++) {
    let from = vector.offsets[Math.max(0, rows[i])];
    for (let at = offsets[i]; at < offsets[i + 1]; at++) codes[at] = rows[i] < 0 ? NULL_CODE : vector.codes[from++];
  }
  return { ...vector, offsets, codes };
}
