/** With `skipEmptyBuckets` set to false, a table that is grouped by a time bucket alone gives the empty buckets too. */
import { TIME_COLUMN } from '../../base/types.js';
import type { Execution } from '../../engine/execution.js';
import { optimize } from '../../engine/optimize/index.js';
import type { NamedExpr, Plan } from '../../engine/plan.js';
import { columnsOf, type Expr, substitute } from '../../expression/expr.js';
import { TIME_BUCKET } from '../../expression/functions/time-bucket.js';
import { bucketStarts } from '../../query/buckets.js';
import { vectorOf } from '../../segment/build-vector.js';
import { tableOf } from '../../segment/table.js';
import type { Granularity } from '../../time/granularity.js';

/** A row for each bucket that a timeseries would report, if `key` is a bucket of a table's time. */
export function everyBucket(rows: Plan, key: NamedExpr, execution: Execution): Plan | undefined {
  let plan = optimize(rows, columnsOf(key.expr));
  let { expr } = key;
  for (; plan.kind === 'project' || plan.kind === 'filter'; plan = plan.input) {
    const columns = plan.kind === 'project' ? plan.columns : [];
    expr = substitute(expr, (name) => columns.find((each) => each.name === name)?.expr);
  }
  const granularity = granularityOf(expr);
  if (plan.kind !== 'scan' || !granularity) return undefined;
  const starts = bucketStarts(plan.slices, granularity, execution);
  return { kind: 'table', table: tableOf(starts.length, [[key.name, vectorOf('LONG', starts, execution.scope)]]) };
}

function granularityOf(expr: Expr): Granularity | undefined {
  if (expr.kind === 'each') return granularityOf(expr.body);
  if (expr.kind !== 'call' || expr.name !== TIME_BUCKET.name) return undefined;
  const [time] = expr.args;
  return time.kind === 'column' && time.name === TIME_COLUMN ? (expr.options as Granularity) : undefined;
}
