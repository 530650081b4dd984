/** Decoding base64. */
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import type { ColumnType, Value } from '../../base/types.js';
import { sketchFormat } from '../../sketch/formats.js';
import type { FunctionDefinition } from '../definition.js';
import { call } from '../expr.js';
import { constantText, documented, failing } from './define.js';

/** The complex types that Druid and its core extensions have, whether or not they can be read here. */
const DRUID_COMPLEX_TYPES = /sketch|^(?:json|bloom|variance|doubleMean|serializablePair.*|.*hyperUnique|.*Histogram)$/i;

/** Node would skip what it cannot read, and give other bytes than were meant. */
export function decodeBase64(name: string, text: string): Buffer {
  const digits = text.length % 4 === 0 ? text.replace(/==?$/, '') : text;
  if (digits.length % 4 !== 1 && !/[^A-Za-z0-9+/]/.test(digits)) return Buffer.from(digits, 'base64');
  throw invalidInput(name, `${show(text)} is not base64; check that it is whole and has no spaces or line breaks`);
}

const DECODE_COMPLEX = 'complex_decode_base64';

export const BASE64: readonly FunctionDefinition[] = [
  {
    ...documented('decode_base64_utf8(text)', 'The UTF-8 text that the base64 stands for.'),
    implement: () => ({
      type: 'STRING',
      argTypes: ['STRING'],
      run: (text: string) => decodeBase64('decode_base64_utf8', text).toString(),
    }),
  },
  {
    ...documented(`${DECODE_COMPLEX}(type, text)`, "Reads a serialized sketch of a type such as `'hyperUnique'`."),
    implement: ([typeName, encoded]) => {
      const name = constantText(typeName, 'type');
      if (!DRUID_COMPLEX_TYPES.test(name)) {
        throw invalidInput('', `there is no complex type ${show(name)}; use one such as hyperUnique or thetaSketch`);
      }
      const type: ColumnType = `COMPLEX<${name}>`;
      const { fromBytes } = sketchFormat(type);
      if (encoded.type === type) return { type, run: (_: string, sketch: Value) => sketch };
      if (encoded.type !== 'STRING') {
        return failing(DECODE_COMPLEX, () => `the second argument must be base64 text, not a ${encoded.type}`);
      }
      return { type, run: (_: string, text: string) => fromBytes(decodeBase64(DECODE_COMPLEX, text)) };
    },
  },
  {
    ...documented('decode_base64_complex(type, text)', `Another name for \`${DECODE_COMPLEX}\`.`),
    expand: (args) => call(DECODE_COMPLEX, args),
  },
];
