/** The value of a subquery that may have at most one row. */
import { invalidInput } from '../../base/errors.js';
import type { Value } from '../../base/types.js';
import type { FunctionDefinition } from '../definition.js';

export function severalRows(): Error {
  return invalidInput('', 'Subquery expression returned more than one row; add an aggregate or LIMIT 1');
}

function onlyValue(value: Value, rowCount: number | null): Value {
  if (rowCount !== null && rowCount > 1) throw severalRows();
  return value;
}

export const ONLY_VALUE: FunctionDefinition = {
  name: 'only_value',
  arity: [2, 2],
  implement: ([{ type, range }]) => ({ type, range, acceptsNull: true, run: onlyValue }),
};
