/** Counts, sums, extremes and means. */
import { invalidInput } from '../../../base/errors.js';
import { isNumeric } from '../../../base/types.js';
import { anyValue, call, cast, type Expr, isNull, not } from '../../../expression/expr.js';
import { nativeTypeOf, type SqlType } from '../../types.js';
import type { BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { nativeAggregate } from './native.js';

function count(value?: Expr): BoundAggregate {
  const filter = value && not(anyValue(isNull(value)));
  return { type: 'BIGINT', folds: [{ kind: 'count', filter }], result: ([rows]) => rows };
}

function sum({ args: [{ expr, type }], session }: SqlCall): BoundAggregate {
  if (nativeTypeOf(type) === 'LONG')
    return nativeAggregate({ spec: { type: 'longSum' }, value: expr, type: 'BIGINT' }, session);
  return nativeAggregate({ spec: { type: 'doubleSum' }, value: expr, type: 'DOUBLE' }, session);
}

function extreme(suffix: 'Min' | 'Max', { args: [{ expr, type }], session }: SqlCall): BoundAggregate {
  const native = nativeTypeOf(type);
  if (!isNumeric(native)) throw invalidInput('', `Aggregation does not support type [${native}]; cast it to a number`);
  return nativeAggregate({ spec: { type: `${native.toLowerCase()}${suffix}` }, value: expr, type }, session);
}

function mean(site: SqlCall): BoundAggregate {
  const total = sum(site);
  const type: SqlType = total.type;
  return {
    type,
    folds: [...total.folds, ...count(site.args[0].expr).folds],
    result: ([sum, rows]) => cast(call('/', [cast(sum, 'DOUBLE'), rows]), nativeTypeOf(type)),
  };
}

export const NUMERIC_AGGREGATES: readonly SqlAggregate[] = [
  {
    name: 'COUNT',
    arity: [0, 1],
    doc: { usage: 'COUNT(*)', summary: 'The number of rows.' },
    bind: ({ args }) => count(args[0]?.expr),
  },
  { name: 'SUM', arity: [1, 1], doc: { usage: 'SUM(expr)', summary: 'The sum.' }, bind: sum },
  {
    name: 'MIN',
    arity: [1, 1],
    doc: { usage: 'MIN(expr)', summary: 'The least value.' },
    bind: (site) => extreme('Min', site),
  },
  {
    name: 'MAX',
    arity: [1, 1],
    doc: { usage: 'MAX(expr)', summary: 'The greatest value.' },
    bind: (site) => extreme('Max', site),
  },
  { name: 'AVG', arity: [1, 1], doc: { usage: 'AVG(expr)', summary: 'The mean.' }, bind: mean },
];
