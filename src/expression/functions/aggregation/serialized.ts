/** Sketches that arrive already built, as base64. */
import type { ColumnType } from '../../../base/types.js';
import { sketchFormat } from '../../../sketch/formats.js';
import type { FunctionDefinition } from '../../definition.js';

export const SKETCH_FROM_TEXT: FunctionDefinition = {
  name: 'sketch_from_text',
  arity: [1, 1],
  implement: (_, type: ColumnType) => {
    const { fromBytes } = sketchFormat(type);
    return { type, argTypes: ['STRING'], run: (text: string) => fromBytes(Buffer.from(text, 'base64')) };
  },
};
