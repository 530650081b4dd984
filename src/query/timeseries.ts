/** The timeseries query: one row for each time bucket, empty ones included. */
import * as v from 'valibot';
import { flag, integer, variant } from '../base/schema.js';
import { TIME_COLUMN } from '../base/types.js';
import { collect } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import { filtered, type Plan } from '../engine/plan.js';
import { call, column, isNull, literal, longLiteral, not } from '../expression/expr.js';
import { vectorOf } from '../segment/build-vector.js';
import { concatTables } from '../segment/concat.js';
import { lazyColumn, type Table, takeRows, vectorNamed, withColumns } from '../segment/table.js';
import { valueAt } from '../segment/vector.js';
import { MEAN_TYPE } from '../sketch/formats.js';
import { bucketsOf } from '../time/granularity.js';
import { condense } from '../time/interval.js';
import { AGGREGATION_FIELDS, Aggregation, BUCKET, timeLiteral } from './aggregation.js';
import { bucketStarts, coveredIntervals } from './buckets.js';
import { timeseriesKeyOrder } from './key-order.js';
import { type NativeQuery, timestampFormat } from './native-query.js';
import { checkResultRows, fieldsOf, timesOfRows, timestampShape } from './result-table.js';
import { allRows, constantShape, type Field, objectShape, type Rows, type Shape } from './shape.js';
import { matchingRows, type Piece, type Source } from './source.js';

const FIELDS = { ...AGGREGATION_FIELDS, descending: v.nullish(flag, false), limit: v.nullish(integer(0), 0) };
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

export const timeseries = variant('Aggregates each time bucket.', FIELDS, (spec): NativeQuery => {
  const query = new Timeseries(spec);
  return {
    queryType: 'timeseries',
    context: spec.context,
    run: (execution) => query.run(execution),
    asTable: async (execution, finalizes) => query.table(await query.open(execution), finalizes, execution),
  };
});

class Timeseries {
  private readonly perBucket: Aggregation;
  private readonly overall: Aggregation;

  constructor(private readonly spec: Spec) {
    this.perBucket = new Aggregation(spec);
    this.overall = new Aggregation({ ...spec, granularity: { type: 'all' } });
  }

  open(execution: Execution): Promise<Source> {
    const { dataSource, intervals, context } = this.spec;
    return dataSource.open(intervals, execution, { queryType: 'timeseries', context });
  }

  async *run(execution: Execution): AsyncGenerator<Rows> {
    const { context, granularity } = this.spec;
    const finalizes = context.finalize ?? true;
    const source = await this.open(execution);
    const table = await this.table(source, finalizes, execution);
    checkResultRows(table, execution);
    const total = context.grandTotal && (await this.grandTotal(source, table, finalizes, execution));
    yield this.rowsOf(table, timestampShape(table, timestampFormat(context, granularity)));
    if (total) yield this.rowsOf(total, constantShape(null));
  }

  async table(source: Source, finalizes: boolean, execution: Execution): Promise<Table> {
    const { granularity, context, descending, limit } = this.spec;
    let input: Plan;
    if (granularity.type === 'all') input = await this.oneBucket(source, execution);
    else if (context.skipEmptyBuckets) input = this.perBucket.plan(this.rows(source));
    else input = await this.everyBucket(source, execution);
    input = { kind: 'sort', input, keys: [{ expr: BUCKET, descending }] };
    if (limit > 0) input = { kind: 'limit', input, count: limit };
    const columns = this.perBucket.outputs(BUCKET, finalizes);
    if (context.timestampResultField) columns.push({ name: context.timestampResultField, expr: BUCKET });
    return collect({ kind: 'project', input, columns }, execution);
  }

  private rows(source: Source): Plan {
    return matchingRows(source.rowsOf(source.pieces), this.spec);
  }

  /** With no data there is still a row, at the start of the first piece or, without one, of the intervals. */
  private async oneBucket(source: Source, execution: Execution): Promise<Plan> {
    const { context, intervals, descending } = this.spec;
    const stamped = (input: Plan, time: number): Plan => {
      return { kind: 'project', input, columns: [{ name: TIME_COLUMN, expr: timeLiteral(time) }], keepsInput: true };
    };
    if (!context.skipEmptyBuckets) {
      const start =
        this.stampOf(source.pieces) ?? (source.pieces.at(0)?.interval ?? condense(intervals).at(0))?.start ?? 0;
      return stamped(this.overall.plan(this.rows(source)), start);
    }
    // A segment with no passing row gives nothing, so the stamp comes from the first that has one.
    const kind = descending ? 'max' : 'min';
    const leading = { name: 'leading', fold: { kind, type: 'LONG', input: column(TIME_COLUMN) } } as const;
    const table = await collect(this.overall.plan(this.rows(source), [leading]), execution);
    const time = Number(valueAt(vectorNamed(table, leading.name), 0));
    const pieces = source.pieces.filter(({ interval }) => interval.start <= time && time < interval.end);
    const start = Math.min(time, this.stampOf(await this.withPassingRows(pieces, source, execution)) ?? time);
    return stamped(filtered({ kind: 'table', table }, not(isNull(column(leading.name)))), start);
  }

  /** Of pieces among which one at least has a passing row, those that do. */
  private async withPassingRows(pieces: readonly Piece[], source: Source, execution: Execution) {
    if (pieces.length <= 1) return pieces;
    const found: Piece[] = [];
    for (const piece of pieces) {
      const input = matchingRows(source.rowsOf([piece]), this.spec);
      if ((await collect({ kind: 'limit', input, count: 1 }, execution)).rowCount > 0) found.push(piece);
    }
    return found;
  }

  /** Each piece stamps its row with the start of what it covers, and the first in the order of the query is kept. */
  private stampOf(pieces: readonly Piece[]): number | undefined {
    const starts = coveredIntervals(pieces, this.spec.granularity).map((interval) => interval.start);
    return starts.sort((a, b) => a - b).at(this.spec.descending ? -1 : 0);
  }

  /** A bucket without rows has what the folds give for no rows at all. */
  private async everyBucket(source: Source, execution: Execution): Promise<Plan> {
    const { scope } = execution;
    const starts = bucketStarts(source.pieces, this.spec.granularity, execution);
    const filled = await collect(this.perBucket.plan(this.rows(source)), execution);
    if (filled.rowCount === starts.length) return { kind: 'table', table: filled };
    const empty = await collect(this.overall.plan(matchingRows(source.rowsOf([]), this.spec)), execution);
    const timeAt = timesOfRows(filled);
    const rowsByTime = new Map(Array.from({ length: filled.rowCount }, (_, row) => [timeAt(row), row]));
    const rows = scope.copy(Int32Array.from(starts, (start) => rowsByTime.get(start) ?? filled.rowCount));
    const table = takeRows(concatTables([filled, empty], scope), rows, scope);
    return {
      kind: 'table',
      table: withColumns(table, [[TIME_COLUMN, lazyColumn(() => vectorOf('LONG', starts, scope))]]),
    };
  }

  /** The total of the buckets that are reported, which a limit may have cut. */
  private grandTotal(source: Source, buckets: Table, finalizes: boolean, execution: Execution): Promise<Table> {
    const { limit, granularity, descending, context } = this.spec;
    let rows = this.rows(source);
    if (limit > 0 && buckets.rowCount === limit && granularity.type !== 'all') {
      const last = timesOfRows(buckets)(limit - 1);
      const bound = descending ? last : bucketsOf(granularity).next(last);
      rows = filtered(rows, call(descending ? '>=' : '<', [column(TIME_COLUMN), timeLiteral(bound)]));
    }
    const total = buckets.rowCount > 0 ? this.overall : this.totalOfNothing();
    const columns = total.outputs(longLiteral(null), finalizes);
    if (context.timestampResultField) columns.push({ name: context.timestampResultField, expr: longLiteral(null) });
    return collect({ kind: 'project', input: total.plan(rows), columns }, execution);
  }

  /** Without a bucket to start from, even a count and a mean are null. */
  private totalOfNothing(): Aggregation {
    const aggregations = this.spec.aggregations.map((aggregator) => {
      const isNulled = aggregator.type === MEAN_TYPE || aggregator.folds.some(({ kind }) => kind === 'count');
      return isNulled ? { ...aggregator, state: () => literal(aggregator.type, null) } : aggregator;
    });
    return new Aggregation({ ...this.spec, aggregations, granularity: { type: 'all' } });
  }

  private rowsOf(table: Table, timestamp: Shape): Rows {
    const { aggregations, postAggregations, context } = this.spec;
    const later = postAggregations.map(({ name }) => name as string);
    if (context.timestampResultField) later.unshift(context.timestampResultField);
    const names = timeseriesKeyOrder(
      aggregations.map(({ name }) => name),
      later,
    );
    const fields: Field[] = [
      ['timestamp', timestamp],
      ['result', objectShape(fieldsOf(table, names))],
    ];
    return allRows(objectShape(fields), table.rowCount);
  }
}
