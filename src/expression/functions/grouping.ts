/** What a groupBy refuses to group by. */
import { invalidInput } from '../../base/errors.js';
import { isSketch } from '../../base/types.js';
import type { FunctionDefinition } from '../definition.js';
import { call, type Expr } from '../expr.js';

interface Grouped {
  readonly column: string;
  readonly allowsMultiValue: boolean;
}

/** A dimension's values, unchanged unless they are refused. */
export const groupable = (values: Expr, grouped: Grouped): Expr => call('groupable', [values], grouped);

function onlyValue(values: (string | null)[], column: string): string | null {
  if (values.length <= 1) return values[0] ?? null;
  const cure = 'set context.groupByEnableMultiValueUnnesting to true';
  throw invalidInput('', `Encountered multi-value dimension [${column}]; to group by each value, ${cure}`);
}

export const GROUPING_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    name: 'groupable',
    arity: [1, 1],
    expand: ([values], { describe }, { column, allowsMultiValue }: Grouped) => {
      const { type, isMultiValue } = describe(values);
      if (isSketch(type)) throw invalidInput('dimensions', `"${column}" is a ${type}; aggregate it instead`);
      return isMultiValue && !allowsMultiValue ? call('only_element', [values], column) : values;
    },
  },
  {
    name: 'only_element',
    arity: [1, 1],
    takesArray: () => true,
    implement: (_, column: string) => ({
      type: 'STRING',
      run: (values: (string | null)[]) => onlyValue(values, column),
    }),
  },
];
