/** The groupBy query: a row for each time bucket and combination of dimensions that has rows. */
import * as v from 'valibot';
import { atField, invalidInput, suggest } from '../base/errors.js';
import { text, variant } from '../base/schema.js';
import { TIME_COLUMN } from '../base/types.js';
import { collect } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import { filtered, type Plan, type SortKey } from '../engine/plan.js';
import { type Dimension, dimensionSpecSchema } from '../expression/dimension-spec.js';
import { call, column, type Expr, longLiteral, substitute } from '../expression/expr.js';
import { groupable } from '../expression/functions/grouping.js';
import type { Table } from '../segment/table.js';
import { condense } from '../time/interval.js';
import { AGGREGATION_FIELDS, Aggregation, BUCKET, rankOf, timeLiteral } from './aggregation.js';
import { havingSchema } from './having.js';
import { groupByKeyOrder } from './key-order.js';
import { limitSpecSchema, NO_LIMIT } from './limit-spec.js';
import { type NativeQuery, timestampFormat } from './native-query.js';
import { checkResultRows, fieldsOf, timestampShape } from './result-table.js';
import { allRows, constantShape, listShape, objectShape, type Rows } from './shape.js';
import { matchingRows } from './source.js';

const FIELDS = {
  ...AGGREGATION_FIELDS,
  dimensions: v.nullish(v.array(dimensionSpecSchema), []),
  having: v.nullish(havingSchema),
  limitSpec: v.nullish(limitSpecSchema),
  subtotalsSpec: v.nullish(v.array(v.array(text))),
};
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

export const groupBy = variant('Aggregates each combination of dimensions.', FIELDS, (spec): NativeQuery => {
  const allowsMultiValue = spec.context.groupByEnableMultiValueUnnesting;
  const dimensions = spec.dimensions.map((dimension) => ({
    ...dimension,
    values: groupable(dimension.values, { column: dimension.column, allowsMultiValue }),
  }));
  const query = new GroupBy({ ...spec, dimensions });
  return {
    queryType: 'groupBy',
    context: spec.context,
    isTimeless: spec.granularity.type === 'all',
    run: (execution) => query.run(execution),
    asTable: (execution, finalizes) => query.table(finalizes, execution),
  };
});

const ROW_COUNT = { name: 'rows', fold: { kind: 'count' } } as const;

const stateColumnOf = (name: string) => ` state of ${name}`;

class GroupBy {
  private readonly aggregation: Aggregation;
  private readonly subtotals?: readonly (readonly Dimension[])[];
  /** The order of the limit spec, over the columns of the result. */
  private readonly requestedOrder: readonly SortKey[];
  /** The fields whose states are carried beside the result until it is sorted. */
  private readonly rankedStates = new Set<string>();

  constructor(private readonly spec: Spec) {
    this.aggregation = new Aggregation(spec, spec.dimensions);
    // A subtotal is sorted by its dimensions in the order of the query, however it lists them.
    this.subtotals = spec.subtotalsSpec?.map((names, index) => {
      const listed = names.map((name) => atField(`subtotalsSpec[${index}]`, () => this.dimensionNamed(name)));
      return spec.dimensions.filter((dimension) => listed.includes(dimension));
    });
    this.requestedOrder = (spec.limitSpec?.columns ?? []).flatMap(({ name, descending, order }, index): SortKey[] => {
      if (spec.dimensions.some(({ outputName }) => outputName === name))
        return [{ expr: column(name), descending, order }];
      const field = atField(`limitSpec.columns[${index}]`, () => this.aggregation.fieldNamed(name));
      if (field.ranksByState) this.rankedStates.add(name);
      const inResult = { ...field, finalized: column(name), state: column(stateColumnOf(name)) };
      return rankOf(inResult).map((key) => ({ ...key, descending }));
    });
  }

  async *run(execution: Execution): AsyncGenerator<Rows> {
    const { context, granularity } = this.spec;
    const table = await this.table(context.finalize ?? true, execution);
    checkResultRows(table, execution);
    const names = [...this.aggregation.fields.keys()];
    if (context.resultAsArray) {
      const fields = fieldsOf(table, granularity.type === 'all' ? names : [TIME_COLUMN, ...names]);
      yield allRows(listShape(fields.map(([, shape]) => shape)), table.rowCount);
      return;
    }
    const shape = objectShape([
      ['version', constantShape('v1')],
      ['timestamp', timestampShape(table, timestampFormat(context, granularity))],
      ['event', objectShape(fieldsOf(table, groupByKeyOrder(names)))],
    ]);
    yield allRows(shape, table.rowCount);
  }

  async table(finalizes: boolean, execution: Execution): Promise<Table> {
    const { dataSource, intervals, context, having, dimensions } = this.spec;
    const { limit, offset } = this.spec.limitSpec ?? NO_LIMIT;
    const source = await dataSource.open(intervals, execution, { queryType: 'groupBy', context });
    const rows = matchingRows(source.rowsOf(source.pieces), this.spec);
    const requested = this.orderOfLimitSpec();
    let input: Plan;
    if (this.subtotals) {
      const inputs = this.subtotals.map((grouped) =>
        sorted(this.subtotal(rows, grouped, finalizes), this.orderOf(grouped)),
      );
      input = sorted(filtered({ kind: 'union', inputs }, having && this.finalizedIn(having, finalizes)), requested);
    } else {
      const groups = this.project(this.aggregation, this.aggregation.plan(rows), finalizes);
      input = sorted(filtered(groups, having && this.finalizedIn(having, finalizes)), [
        ...requested,
        ...this.orderOf(dimensions),
      ]);
    }
    if (Number.isFinite(limit) || offset > 0) input = { kind: 'limit', input, count: limit, offset };
    const columns = [TIME_COLUMN, ...this.aggregation.fields.keys()].map((name) => ({ name, expr: column(name) }));
    return collect({ kind: 'project', input, columns }, execution);
  }

  /** Time is part of the order of any limit spec, so one without columns undoes `sortByDimsFirst` and mingles subtotals. */
  private orderOfLimitSpec(): SortKey[] {
    const { limitSpec, context } = this.spec;
    if (!limitSpec || limitSpec === NO_LIMIT) return [];
    const changesOrder = this.requestedOrder.length > 0 || context.sortByDimsFirst || this.subtotals;
    return changesOrder ? this.withTime(this.requestedOrder) : [];
  }

  /** Only in a query without dimensions does a subtotal of no rows have a row. */
  private subtotal(rows: Plan, grouped: readonly Dimension[], finalizes: boolean): Plan {
    const aggregation = new Aggregation(this.spec, this.spec.dimensions, grouped);
    const hasRows = this.spec.dimensions.length > 0 ? call('>', [column(ROW_COUNT.name), longLiteral(0)]) : undefined;
    return this.project(aggregation, filtered(aggregation.plan(rows, [ROW_COUNT]), hasRows), finalizes);
  }

  private project(aggregation: Aggregation, input: Plan, finalizes: boolean): Plan {
    const { granularity, intervals } = this.spec;
    const time = granularity.type === 'all' ? timeLiteral(condense(intervals).at(0)?.start ?? 0) : BUCKET;
    const states = [...this.rankedStates].map((name) => ({
      name: stateColumnOf(name),
      expr: aggregation.fieldNamed(name).state,
    }));
    return { kind: 'project', input, columns: [...aggregation.outputs(time, finalizes), ...states] };
  }

  /** `having` reads finalized values even where the result keeps sketches. */
  private finalizedIn(condition: Expr, isFinalized: boolean): Expr {
    const finalize = (name: string) =>
      this.spec.aggregations.find((each) => each.name === name)?.finalize(column(name));
    return isFinalized ? condition : substitute(condition, finalize);
  }

  private orderOf(dimensions: readonly Dimension[]): SortKey[] {
    return this.withTime(dimensions.map(({ outputName }) => ({ expr: column(outputName) })));
  }

  private withTime(keys: readonly SortKey[]): SortKey[] {
    if (this.spec.granularity.type === 'all') return [...keys];
    return this.spec.context.sortByDimsFirst ? [...keys, { expr: BUCKET }] : [{ expr: BUCKET }, ...keys];
  }

  private dimensionNamed(name: string): Dimension {
    const names = this.spec.dimensions.map(({ outputName }) => outputName);
    if (!names.includes(name)) throw invalidInput('', `"${name}" is not among the dimensions; ${suggest(name, names)}`);
    return this.spec.dimensions[names.indexOf(name)];
  }
}

function sorted(input: Plan, keys: readonly SortKey[]): Plan {
  return keys.length === 0 ? input : { kind: 'sort', input, keys };
}
