/** What the `hyperUnique` and `cardinality` aggregators compute for each row, and from each finished sketch. */
import { invalidInput } from '../../../base/errors.js';
import type { Scope } from '../../../base/memory.js';
import { isArray, isComplex, type Value } from '../../../base/types.js';
import type { ByteDictionary } from '../../../segment/dictionary.js';
import { textReader } from '../../../segment/entry-reader.js';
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
  unionOfHyperUniques,
} from '../../../sketch/hyper-unique.js';
import { type Argument, type FunctionDefinition, type Implementation, MANY } from '../../definition.js';
import { call } from '../../expr.js';
import { scalarOf, subjectOf } from '../../filter/subject.js';
import { documented } from '../define.js';
import { expectType, questionsTo } from './sketch-argument.js';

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
  const textOf = textReader(dictionary);
  for (let code = 1; code < size; code++) {
    if (encoding === 'utf8') table[code] = observeBytes(bytes, offsets[code], offsets[code + 1]);
    else table[code] = observeUtf16(textOf(code) as string);
  }
  return table;
}

/** Makes a sketch of one value of an expression, where there are no floats. */
function sketcherOf(value: Argument): (value: never) => HyperUnique {
  if (value.type === HYPER_UNIQUE_TYPE) return (sketch) => sketch;
  const type = rowFieldTypeOf(value);
  if (type === 'STRING') return observeUtf16;
  return type === 'LONG' ? observeLong : observeDouble;
}

const question = questionsTo<HyperUnique>(HYPER_UNIQUE_TYPE);

export const HYPER_UNIQUE_FUNCTIONS: readonly FunctionDefinition[] = [
  { name: 'as_dimension', arity: [1, 1], expand: ([value], context) => scalarOf(subjectOf(value, context)).value },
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
    ...documented('hyper_unique()', 'An empty hyperUnique sketch.'),
    implement: () => ({ type: HYPER_UNIQUE_TYPE, run: () => 0 }),
  },
  {
    ...documented('hyper_unique_add(a, sketch)', 'The hyperUnique sketch with a value, or another sketch, added.'),
    implement: ([value, sketch]) => {
      expectType(sketch, HYPER_UNIQUE_TYPE);
      const sketchOf = sketcherOf(value);
      const run = (added: Value, total: HyperUnique | null) =>
        added === null || total === null ? total : unionOfHyperUniques(total, sketchOf(added as never));
      return { type: HYPER_UNIQUE_TYPE, acceptsNull: true, run };
    },
  },
  {
    ...question('hyper_unique_estimate', 'DOUBLE', estimateHyperUnique),
    ...documented('hyper_unique_estimate(sketch)', 'The distinct count that a hyperUnique sketch estimates.'),
  },
  {
    ...question('hyper_unique_round_estimate', 'LONG', (sketch) => Math.round(estimateHyperUnique(sketch))),
    ...documented('hyper_unique_round_estimate(sketch)', 'The same estimate, rounded to a long.'),
  },
];
