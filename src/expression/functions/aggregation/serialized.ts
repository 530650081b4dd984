/** Sketches that arrive already built, as base64. */
import { parseDouble } from '../../../base/double.js';
import { type ColumnType, isSketch, type Value } from '../../../base/types.js';
import { sketchFormat } from '../../../sketch/formats.js';
import type { FunctionDefinition } from '../../definition.js';
import { call } from '../../expr.js';
import { subjectOf } from '../../filter/subject.js';
import { decodeBase64 } from '../base64.js';
import { expectType } from './sketch-argument.js';

export function sketchFromText(text: string, type: ColumnType): Value {
  return text === '' ? null : sketchFormat(type).fromBytes(decodeBase64('', text));
}

export const SERIALIZED_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    name: 'sketch_from_text',
    arity: [1, 1],
    implement: (_, type: ColumnType) => ({
      type,
      argTypes: ['STRING'],
      run: (text: string) => sketchFromText(text, type),
    }),
  },
  {
    // The input of a sketch of numbers in a query: a DOUBLE, or a sketch to merge. Text counts if it is a number.
    name: 'number_or_sketch',
    arity: [1, 1],
    expand: ([input], context, sketchType: ColumnType) => {
      const subject = subjectOf(input, context);
      if (!isSketch(subject.type)) return call('value_of_input', [subject.value], 'DOUBLE');
      expectType(subject, sketchType);
      return subject.value;
    },
  },
  {
    // The same at ingestion, where text is a number or base64.
    name: 'loaded_number_or_sketch',
    arity: [1, 1],
    expand: ([value], { describe }, type: ColumnType) =>
      call(describe(value).type === 'STRING' ? 'parse_number_or_sketch' : 'number_or_sketch', [value], type),
  },
  {
    // A number stands for the sketch of that one number, which only a reducer understands.
    name: 'parse_number_or_sketch',
    arity: [1, 1],
    implement: (_, type: ColumnType) => ({
      type,
      run: (text: string) => parseDouble(text.trim()) ?? sketchFromText(text, type),
    }),
  },
];
