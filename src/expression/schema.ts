/** An expression as a field of a request. */
import * as v from 'valibot';
import { converted, text } from '../base/schema.js';
import { parseExpression } from './syntax/parse.js';

export { parseExpression };

export const expressionSchema = v.pipe(
  text,
  converted((source: string) => parseExpression(source)),
);
