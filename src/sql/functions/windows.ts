/** The functions that need an OVER clause. bind/window-call.ts lowers them. */
import { documented } from '../../expression/functions/define.js';

export const WINDOW_FUNCTIONS = {
  ROW_NUMBER: documented('ROW_NUMBER()', 'The position of the row in its partition, from 1.'),
  RANK: documented('RANK()', 'One more than the number of rows that sort before this one.'),
  DENSE_RANK: documented('DENSE_RANK()', 'The rank, with no gaps after ties.'),
  PERCENT_RANK: documented('PERCENT_RANK()', 'The rank, scaled to run from 0 to 1.'),
  CUME_DIST: documented('CUME_DIST()', 'The fraction of the rows that sort before this one or tie with it.'),
  NTILE: documented('NTILE(tiles)', 'Cuts the partition into even parts, and numbers them from 1.'),
  LAG: documented('LAG(expr[, offset[, fallback]])', 'The value `offset` rows earlier, by default one.'),
  LEAD: documented('LEAD(expr[, offset[, fallback]])', 'The value `offset` rows later, by default one.'),
  FIRST_VALUE: documented('FIRST_VALUE(expr)', 'The value in the first row of the frame.'),
  LAST_VALUE: documented('LAST_VALUE(expr)', 'The value in the last row of the frame.'),
};

export type WindowFunctionName = keyof typeof WINDOW_FUNCTIONS;

export const isWindowFunction = (name: string): name is WindowFunctionName => Object.hasOwn(WINDOW_FUNCTIONS, name);
