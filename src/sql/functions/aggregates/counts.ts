/** Counts of rows, of values and of distinct values. */
import { invalidInput } from '../../../base/errors.js';
import { isArray, isComplex, isSketch } from '../../../base/types.js';
import { anyValue, type Expr, isNull, not } from '../../../expression/expr.js';
import { HYPER_UNIQUE_TYPE } from '../../../sketch/formats.js';
import { nativeTypeOf, type Typed } from '../../types.js';
import type { BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { ANY } from '../operands.js';
import { aggregate } from './define.js';
import { asDeclared, nativeAggregate, VALUE } from './native.js';

/** The rows where `value` is not null, or without it every row. */
export function countOf(value?: Expr): BoundAggregate {
  const filter = value && not(anyValue(isNull(value)));
  const result = ([count]: readonly Expr[]) => count;
  const stored = { type: 'LONG', combining: { type: 'longSum' }, state: result } as const;
  return { type: 'BIGINT', folds: [{ kind: 'count', filter }], result, stored };
}

function estimateDistinct({ args: [arg], session }: SqlCall): BoundAggregate {
  const type = nativeTypeOf(arg.type);
  const isStored = type === HYPER_UNIQUE_TYPE;
  if (!isStored && (isArray(type) || isComplex(type))) {
    const problem = 'Using APPROX_COUNT_DISTINCT() or enabling approximation with COUNT(DISTINCT) is not supported';
    const cure = isSketch(type) ? "use that sketch's own function" : 'set useApproximateCountDistinct to false';
    throw invalidInput('', `${problem} for column type [${type}]; ${cure}`);
  }
  const spec = isStored ? { type: 'hyperUnique' } : { type: 'cardinality', fields: [VALUE] };
  return nativeAggregate({ spec: { ...spec, round: true }, value: asDeclared(arg), type: 'BIGINT' }, session);
}

function countDistinct(arg: Typed): BoundAggregate {
  if (isSketch(nativeTypeOf(arg.type))) {
    throw invalidInput('', `Values of type ${arg.type} cannot be counted exactly; use that sketch's own function`);
  }
  return { type: 'BIGINT', folds: [{ kind: 'countDistinct', input: asDeclared(arg) }], result: ([count]) => count };
}

function count(site: SqlCall): BoundAggregate {
  const { args, node, session } = site;
  if (!node.isDistinct) return countOf(args[0]?.expr);
  return session.useApproximateCountDistinct ? estimateDistinct(site) : countDistinct(args[0]);
}

export const COUNT_AGGREGATES: readonly SqlAggregate[] = [
  {
    ...aggregate(
      'COUNT(expr)',
      'The values that are not null, or with `*` the rows. `DISTINCT` estimates, unless `useApproximateCountDistinct` is false.',
      [ANY],
      count,
    ),
    takesDistinct: true,
  },
  {
    ...aggregate(
      'APPROX_COUNT_DISTINCT(expr)',
      'Estimates the distinct values, or merges hyperUnique sketches.',
      [ANY],
      estimateDistinct,
    ),
    takesDistinct: true,
  },
  aggregate(
    'APPROX_COUNT_DISTINCT_BUILTIN(expr)',
    'Another name for `APPROX_COUNT_DISTINCT`.',
    [ANY],
    estimateDistinct,
  ),
];
