/** What a theta or HLL sketch takes from each row: one number for each value, made from its hash. */
import { castValue, typeOfJson } from '../../../base/cast.js';
import { invalidInput } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import type { Scope } from '../../../base/memory.js';
import {
  arrayOf,
  type ColumnType,
  elementOf,
  isArray,
  isComplex,
  isNumeric,
  JSON_TYPE,
  type Long,
  type Value,
} from '../../../base/types.js';
import type { ByteDictionary } from '../../../segment/dictionary.js';
import { textReader } from '../../../segment/entry-reader.js';
import type { Range } from '../../../segment/vector.js';
import { HLL_TYPE, THETA_TYPE } from '../../../sketch/formats.js';
import { couponOf } from '../../../sketch/hll.js';
import { thetaKeyOf } from '../../../sketch/theta.js';
import { hashBytes, hashDouble, hashLong, hashUtf8, hashUtf16 } from '../../../sketch/value-hash.js';
import type { Argument, FunctionDefinition, Implementation, MacroContext } from '../../definition.js';
import { call, type Expr, NULL } from '../../expr.js';
import { subjectOf } from '../../filter/subject.js';
import { javaText } from '../conversion.js';
import { asLoaded } from '../declared-type.js';
import { INT_RANGE } from '../define.js';
import { withoutExpectedType } from '../json-access.js';
import type { Encoding } from './hyper-unique.js';
import { isOfType } from './sketch-argument.js';

const DIGESTS = {
  [THETA_TYPE]: { result: { type: 'DOUBLE' }, digest: thetaKeyOf, kind: Float64Array },
  [HLL_TYPE]: { result: { type: 'LONG', range: INT_RANGE }, digest: couponOf, kind: Int32Array },
} as const;
const TEXT_HASHES = { utf8: hashUtf8, utf16: hashUtf16 };

interface Hashing {
  readonly sketchType: keyof typeof DIGESTS;
  readonly encoding: Encoding;
  /** A column of sketches passes through, to be merged. */
  readonly allowsSketches?: boolean;
}

/** A number, or an array of them for a row with several values. */
export const hashedInput = (value: Expr, hashing: Hashing, ownTypes = NULL): Expr =>
  call('hashed_input', [value, ownTypes], hashing);

function digestAll(dictionary: ByteDictionary, { sketchType, encoding }: Hashing, scope: Scope) {
  const { bytes, offsets, size } = dictionary;
  const { digest, kind } = DIGESTS[sketchType];
  const table = scope.zeros<Float64Array | Int32Array>(kind, size);
  const textOf = textReader(dictionary);
  for (let code = 1; code < size; code++) {
    if (encoding === 'utf8') table[code] = digest(hashBytes(bytes, offsets[code], offsets[code + 1]));
    else table[code] = digest(hashUtf16(textOf(code) as string));
  }
  return table;
}

function digestRange({ min, max }: Range, { sketchType }: Hashing, scope: Scope) {
  const { digest, kind } = DIGESTS[sketchType];
  const table = scope.allocate<Float64Array | Int32Array>(kind, max - min + 1);
  for (let at = 0; at < table.length; at++) table[at] = digest(hashLong(min + at));
  return table;
}

function hashOne({ type }: Argument, hashing: Hashing): Implementation {
  const { sketchType, encoding } = hashing;
  const { result, digest } = DIGESTS[sketchType];
  if (type === 'LONG') {
    const overRange = (range: Range, scope: Scope) =>
      scope.cached(`${sketchType} hashes from ${range.min} to ${range.max}`, (owner) =>
        digestRange(range, hashing, owner),
      );
    return { ...result, run: (value: Long) => digest(hashLong(value)), overRange };
  }
  if (type !== 'STRING') return { ...result, run: (value: number) => digest(hashDouble(value)) };
  const hashText = TEXT_HASHES[encoding];
  const overDictionary = (dictionary: ByteDictionary, scope: Scope) => ({
    table: dictionary.index(`${encoding} ${sketchType} hashes`, scope, (owner) =>
      digestAll(dictionary, hashing, owner),
    ),
  });
  return { ...result, run: (text: string) => digest(hashText(text)), overDictionary };
}

/** Druid hashes an element of a list as text, even when it is a number. */
function hashEach({ type }: Argument, { sketchType, encoding }: Hashing): Implementation {
  const { result, digest } = DIGESTS[sketchType];
  const elementType = elementOf(type);
  const hashElement = (element: Value) =>
    digest(TEXT_HASHES[encoding](typeof element === 'string' ? element : javaText(element, elementType)));
  return {
    type: arrayOf(result.type),
    run: (elements: Value[]) => elements.filter((element) => element !== null).map(hashElement),
  };
}

/** Each scalar is hashed in the type that it was loaded with, so `1`, `1.0` and `"1"` are three values. */
function hashLoaded({ sketchType, encoding }: Hashing): Implementation {
  const { result, digest } = DIGESTS[sketchType];
  const hash = (value: Json) => {
    const type = typeOfJson(value);
    if (type === 'LONG') return hashLong(castValue(value, JSON_TYPE, type) as Long);
    if (type === 'DOUBLE') return hashDouble(castValue(value, JSON_TYPE, type) as number);
    return typeof value === 'string' ? TEXT_HASHES[encoding](value) : null;
  };
  return { ...result, run: (value: Json) => digest(hash(value)) };
}

/** The values as they were loaded, if Druid reads them so: always for theta, and for HLL unless their type is a number. */
function loadedValues(input: Expr, ownTypes: Expr, { describe }: MacroContext, { sketchType }: Hashing) {
  const { type, isMultiValue } = describe(input);
  if (isMultiValue || !(type === 'STRING' || (sketchType === THETA_TYPE && isNumeric(type)))) return undefined;
  const loaded = withoutExpectedType(input) ?? asLoaded(input, ownTypes);
  return describe(loaded).type === JSON_TYPE ? loaded : undefined;
}

function refuse(type: ColumnType): never {
  const cure = 'name a column of strings or numbers, or use the aggregator that merges such a column';
  throw invalidInput('fieldName', `values of type ${type} cannot be counted; ${cure}`);
}

export const HASHED_INPUT_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    name: 'hashed_input',
    arity: [2, 2],
    expand: ([input, ownTypes], context, hashing: Hashing) => {
      const loaded = loadedValues(input, ownTypes, context, hashing);
      if (loaded) return call('hash_loaded', [loaded], hashing);
      const subject = subjectOf(input, context);
      const { type, value, isMultiValue } = subject;
      if (hashing.allowsSketches && isOfType(subject, hashing.sketchType)) return value;
      if (isComplex(type)) refuse(type);
      return call(isMultiValue || isArray(type) ? 'hash_each' : 'hash_one', [value], hashing);
    },
  },
  { name: 'hash_loaded', arity: [1, 1], implement: (_, hashing: Hashing) => hashLoaded(hashing) },
  { name: 'hash_one', arity: [1, 1], implement: ([value], hashing: Hashing) => hashOne(value, hashing) },
  {
    name: 'hash_each',
    arity: [1, 1],
    takesArray: () => true,
    implement: ([values], hashing: Hashing) => hashEach(values, hashing),
  },
];
