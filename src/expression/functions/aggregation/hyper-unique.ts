/** What the `hyperUnique` and `cardinality` aggregators compute for each row, and from each finished sketch. */
import { invalidInput } from '../../../base/errors.js';
import type { Scope } from '../../../base/memory.js';
import { type ColumnType, isArray, isComplex, type Value } from '../../../base/types.js';
import type { ByteDictionary } from '../../../segment/dictionary.js';
import { HYPER_UNIQUE_TYPE } from '../../../sketch/formats.js';
import {
  addObservation,
  estimateHyperUnique,
  type HyperUnique,
  observeBytes,
  observeDouble,
  observeFloat,
  observeLong,
  observeRow,
  observeUtf8,
  observeUtf16,
  type RowField,
  type RowFieldType,
} from '../../../sketch/hyper-unique.js';
import { type Argument, type FunctionDefinition, type Implementation, MANY } from '../../definition.js';
import { call } from '../../expr.js';

export type Encoding = 'utf8' | 'utf16';

/** A sketch of one value is a small integer, so a loop handles it as a LONG. */
const OBSERVATION = { type: 'LONG', range: { min: 0, max: 2 ** 31 - 1 } } as const;
const NUMBER_OBSERVERS = { LONG: observeLong, FLOAT: observeFloat, DOUBLE: observeDouble };

function rowFieldTypeOf({ type }: Argument): RowFieldType {
  if (isArray(type) || isComplex(type)) throw invalidInput('', `a column of type ${type} cannot be counted`);
  return type;
}

function implementObserve(value: Argument, encoding: Encoding): Implementation {
  const observeText = encoding === 'utf8' ? observeUtf8 : observeUtf16;
  const type = rowFieldTypeOf(value);
  if (type !== 'STRING') return { ...OBSERVATION, run: NUMBER_OBSERVERS[type] };
  const overDictionary = (dictionary: ByteDictionary, scope: Scope) => ({
    table: dictionary.index(`${encoding} hashes`, scope, (owner) => observeAll(dictionary, encoding, owner)),
  });
  return { ...OBSERVATION, run: observeText, overDictionary };
}

function observeAll(dictionary: ByteDictionary, encoding: Encoding, scope: Scope): Int32Array {
  const { bytes, offsets, size } = dictionary;
  const table = scope.zeros(Int32Array, size);
  for (let code = 1; code < size; code++) {
    if (encoding === 'utf8') table[code] = observeBytes(bytes, offsets[code], offsets[code + 1]);
    else table[code] = observeUtf16(dictionary.get(code) as string);
  }
  return table;
}

export const HYPER_UNIQUE_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    name: 'observe',
    arity: [1, 1],
    expand: ([value], { describe }, encoding: Encoding) =>
      call(describe(value).isMultiValue ? 'observe_each' : 'observe_one', [value], encoding),
  },
  { name: 'observe_one', arity: [1, 1], implement: ([value], encoding: Encoding) => implementObserve(value, encoding) },
  {
    name: 'observe_each',
    arity: [1, 1],
    takesArray: () => true,
    implement: (_, encoding: Encoding) => {
      const observe = encoding === 'utf8' ? observeUtf8 : observeUtf16;
      const add = (sketch: HyperUnique, text: string | null) =>
        text === null ? sketch : addObservation(sketch, observe(text));
      return { type: HYPER_UNIQUE_TYPE, run: (texts: (string | null)[]) => texts.reduce(add, 0) };
    },
  },
  {
    name: 'observe_row',
    arity: [0, MANY],
    takesArray: () => true,
    implement: (fields) => {
      const types = fields.map((field) => (field.type === 'ARRAY<STRING>' ? 'STRING' : rowFieldTypeOf(field)));
      return { ...OBSERVATION, acceptsNull: true, run: (...values: RowField[]) => observeRow(values, types) };
    },
  },
  {
    name: 'hyper_unique_estimate',
    arity: [1, 1],
    doc: { usage: 'hyper_unique_estimate(sketch)', summary: 'The distinct count that a hyperUnique sketch estimates.' },
    implement: ([sketch], isRounded: boolean | undefined) => {
      expectType(sketch, HYPER_UNIQUE_TYPE);
      if (!isRounded) return { type: 'DOUBLE', run: estimateHyperUnique };
      const range = { min: 0, max: Number.MAX_SAFE_INTEGER };
      return { type: 'LONG', range, run: (value: Value) => Math.round(estimateHyperUnique(value as HyperUnique)) };
    },
  },
];

/** A missing column is null, which passes for any sketch. */
export function expectType(argument: Argument, type: ColumnType): void {
  if (argument.type === type || argument.constant === null) return;
  throw invalidInput('', `expected a value of type ${type} but got ${argument.type}`);
}
