/** The topN query: the leading values of one dimension in each time bucket. Unlike Druid's, it is exact. */
import type * as v from 'valibot';
import { atField, invalidInput } from '../base/errors.js';
import { integer, variant } from '../base/schema.js';
import { firstIndex } from '../base/search.js';
import { collect } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import { filtered, type Plan, type SortKey } from '../engine/plan.js';
import { dimensionSpecSchema } from '../expression/dimension-spec.js';
import { and, call, column, type Expr, isNull, TRUE } from '../expression/expr.js';
import { hasMappedValues } from '../expression/functions/declared-type.js';
import { type Table, vectorNamed } from '../segment/table.js';
import { valueAt } from '../segment/vector.js';
import { pairedTypeOf } from '../sketch/time-pair.js';
import { bucketsOf } from '../time/granularity.js';
import { AGGREGATION_FIELDS, Aggregation, BUCKET, rankOf, timeLiteral } from './aggregation.js';
import { bucketStarts, bucketsOfSeveralPieces } from './buckets.js';
import { topNKeyOrder } from './key-order.js';
import { type NativeQuery, timestampFormat } from './native-query.js';
import { checkResultRows, fieldsOf, timesOfRows } from './result-table.js';
import { allRows, nestedRows, objectShape, type Rows } from './shape.js';
import { matchingRows, type Piece } from './source.js';
import { rankingSchema } from './top-n-metric.js';

const FIELDS = { ...AGGREGATION_FIELDS, dimension: dimensionSpecSchema, metric: rankingSchema, threshold: integer(1) };
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

export const topN = variant('Ranks the values of one dimension in each time bucket.', FIELDS, (spec): NativeQuery => {
  const query = new TopN(spec);
  return {
    queryType: 'topN',
    context: spec.context,
    run: (execution) => query.run(execution),
    asTable: async (execution, finalizes) => (await query.rank(finalizes, execution)).table,
  };
});

class TopN {
  private readonly aggregation: Aggregation;
  private readonly value: Expr;
  private readonly sortKeys: readonly SortKey[];

  constructor(private readonly spec: Spec) {
    const key = (value: Expr) => spec.dimension.key(call('top_n_value', [value], spec.dimension.column));
    // A computed list does not tell a null from no value, so `hasValues` decides for a virtual column.
    const skipsEmptyLists = !spec.virtualColumns.some(({ name }) => name === spec.dimension.column);
    this.aggregation = new Aggregation({ ...spec, skipsEmptyLists }, [{ ...spec.dimension, key }]);
    this.value = this.aggregation.fieldNamed(spec.dimension.outputName).finalized;
    this.sortKeys = atField('metric', () => this.keysOfRanking());
  }

  async *run(execution: Execution): AsyncGenerator<Rows> {
    const { context, granularity } = this.spec;
    const { table, pieces } = await this.rank(context.finalize ?? true, execution);
    checkResultRows(table, execution);
    const starts = bucketStarts(pieces, granularity, execution);
    const timeAt = timesOfRows(table);
    const firstRowOf = (bucket: number) =>
      bucket === starts.length ? table.rowCount : firstIndex(0, table.rowCount, (row) => timeAt(row) >= starts[bucket]);
    // A segment stamps its buckets in UTC. Only merging two of them brings in the granularity's zone.
    const merged = bucketsOfSeveralPieces(pieces, granularity, execution);
    const format = (start: number) => timestampFormat(context, merged.has(start) ? granularity : undefined)(start);
    const shape = objectShape(fieldsOf(table, this.keyOrder()));
    const bucketShape = objectShape([
      ['timestamp', { kind: 'json', valueAt: (bucket) => format(starts[bucket]) }],
      ['result', nestedRows((bucket) => ({ shape, from: firstRowOf(bucket), to: firstRowOf(bucket + 1) }))],
    ]);
    yield allRows(bucketShape, starts.length);
  }

  /** The leading rows of each bucket, in order of time. */
  async rank(finalizes: boolean, execution: Execution): Promise<{ table: Table; pieces: readonly Piece[] }> {
    const { dataSource, intervals, granularity, threshold, context } = this.spec;
    const { pieces, rowsOf } = await dataSource.open(intervals, execution, { queryType: 'topN', context });
    const rows = filtered(matchingRows(rowsOf(pieces), this.spec), this.hasValues());
    const groups = await collect(this.aggregation.plan(rows), execution);
    await this.warnIfDruidApproximates(groups, pieces, execution);

    const per = granularity.type === 'all' ? undefined : BUCKET;
    const keys = per ? [{ expr: per }, ...this.sortKeys] : this.sortKeys;
    const sorted: Plan = { kind: 'sort', input: filtered({ kind: 'table', table: groups }, this.afterStop()), keys };
    const time = per ?? timeLiteral(bucketStarts(pieces, granularity, execution).at(0) ?? 0);
    const input: Plan = { kind: 'limit', input: sorted, count: threshold, per };
    const columns = this.aggregation.outputs(time, finalizes);
    return { table: await collect({ kind: 'project', input, columns }, execution), pieces };
  }

  /** A row counts only if a dimension spec or a virtual column that filters or maps values leaves it some. */
  private hasValues(): Expr | undefined {
    const { dimension, virtualColumns } = this.spec;
    const virtual = virtualColumns.find(({ name }) => name === dimension.column);
    if (!virtual) return dimension.hasValues;
    return and([virtual.hasValues ?? hasMappedValues(column(virtual.name)), dimension.hasValues ?? TRUE]);
  }

  /** Whether inverted or not, null metrics come last unless they rank as greatest, and ties are in ascending order of the dimension. */
  private keysOfRanking(): SortKey[] {
    const { metric, dimension, aggregations, postAggregations } = this.spec;
    if (metric.by === 'dimension') {
      const key = { expr: this.value, order: metric.order, descending: metric.isInverted };
      return metric.isInverted ? [{ expr: isNull(this.value), descending: true }, key] : [key];
    }
    if (metric.name === dimension.outputName) {
      throw invalidInput('', `"${metric.name}" is the dimension; to rank by it, use {"type": "dimension"}`);
    }
    const ranks = rankOf(this.aggregation.fieldNamed(metric.name));
    // A first or last value is ranked inside a pair with its time, and the pair is there even when the value is null.
    const isPair = aggregations.some(({ name, type }) => name === metric.name && pairedTypeOf(type));
    if (postAggregations.some(({ name, isNullGreatest }) => name === metric.name && isNullGreatest)) {
      ranks.unshift({ expr: isNull(ranks[0].expr) });
    }
    return [
      ...ranks.map((key) => ({ ...key, descending: !metric.isInverted, nullsLast: !isPair })),
      { expr: this.value },
    ];
  }

  private keyOrder(): string[] {
    const { dimension, aggregations, postAggregations, metric } = this.spec;
    const ranked = metric.by === 'metric' ? this.aggregation.fieldNamed(metric.name) : undefined;
    const isNeeded = (name: string) => name === ranked?.name || ranked?.inputs?.has(name);
    const computed = postAggregations.map(({ name }) => name as string);
    const aggregators = aggregations.map(({ name }) => name);
    const later = computed.filter((name) => !isNeeded(name));
    return topNKeyOrder(dimension.outputName, aggregators, computed.filter(isNeeded), later);
  }

  private afterStop(): Expr | undefined {
    const { metric } = this.spec;
    if (metric.by !== 'dimension' || metric.previousStop === null || metric.previousStop === undefined)
      return undefined;
    const { order, previousStop, isInverted } = metric;
    return call('is_after_stop', [this.value], { order, previousStop, isInverted });
  }

  /** Druid cuts each segment's ranking short before it merges them, which can matter only in a bucket that has several. */
  private async warnIfDruidApproximates(groups: Table, pieces: readonly Piece[], execution: Execution): Promise<void> {
    const { metric, threshold, context, granularity, dimension } = this.spec;
    const kept = Math.max(threshold, context.minTopNThreshold);
    if (metric.by !== 'metric' || groups.rowCount <= kept) return;
    const { start } = bucketsOf(granularity);
    const sharesBucket = (piece: Piece, index: number) =>
      index > 0 && start(piece.interval.start) <= start(pieces[index - 1].interval.end - 1);
    if (!pieces.some(sharesBucket)) return;
    if (granularity.type !== 'all' && (await mostRowsInABucket(groups, execution)) <= kept) return;
    const problem = `"${dimension.outputName}" has more than ${kept} values across several segments`;
    execution.warn(
      'approximate-top-n',
      `${problem}, so Druid's topN may differ; a groupBy with a limit is exact in both`,
    );
  }
}

async function mostRowsInABucket(table: Table, execution: Execution): Promise<number> {
  const keys = [{ name: 'bucket', expr: BUCKET }];
  const input: Plan = {
    kind: 'aggregate',
    input: { kind: 'table', table },
    keys,
    folds: [{ name: 'rows', fold: { kind: 'count' } }],
  };
  const most = { name: 'most', fold: { kind: 'max', type: 'LONG', input: column('rows') } } as const;
  return Number(
    valueAt(vectorNamed(await collect({ kind: 'aggregate', input, keys: [], folds: [most] }, execution), 'most'), 0),
  );
}
