/** What timeseries, topN and groupBy share: an aggregate node, and the named fields that are computed from it. */
import * as v from 'valibot';
import type { Aggregator } from '../aggregate/aggregator.js';
import { backwards } from '../aggregate/fold.js';
import { aggregatorSchema, planAggregators } from '../aggregate/index.js';
import type { Fields, PostAggregator } from '../aggregate/post-aggregator.js';
import { postAggregatorSchema } from '../aggregate/post-aggregators.js';
import { atField, invalidInput, suggest } from '../base/errors.js';
import { internalName, TIME_COLUMN } from '../base/types.js';
import { filtered, type NamedExpr, type NamedFold, type Plan, type SortKey } from '../engine/plan.js';
import type { Dimension } from '../expression/dimension-spec.js';
import { call, column, type Expr, literal, longLiteral, NULL, not } from '../expression/expr.js';
import { timeBucket } from '../expression/functions/time-bucket.js';
import type { Granularity } from '../time/granularity.js';
import { granularitySchema, intervalsSchema } from '../time/schema.js';
import { dataSourceSchema } from './data-source.js';
import { contextSchema } from './native-query.js';
import { ROW_FIELDS } from './source.js';

export const AGGREGATION_FIELDS = {
  dataSource: v.lazy(() => dataSourceSchema),
  intervals: intervalsSchema,
  ...ROW_FIELDS,
  granularity: granularitySchema,
  aggregations: v.nullish(v.array(aggregatorSchema), []),
  postAggregations: v.nullish(v.array(postAggregatorSchema), []),
  context: contextSchema,
};

interface AggregationSpec {
  readonly granularity: Granularity;
  readonly aggregations: readonly Aggregator[];
  readonly postAggregations: readonly PostAggregator[];
  /** Druid reads the rows of a descending timeseries from the last to the first. */
  readonly descending?: boolean;
  /** Leaves out a row whose dimension is an empty list. Otherwise it is grouped under null. */
  readonly skipsEmptyLists?: boolean;
}

export interface ResultField {
  readonly name: string;
  /** Over the columns of the aggregate node. */
  readonly state: Expr;
  readonly finalized: Expr;
  readonly isNumericFirst?: boolean;
  readonly ranksByState?: boolean;
  readonly comparator?: Aggregator['comparator'];
  /** The fields that a post-aggregator is computed from, directly or not. */
  readonly inputs?: ReadonlySet<string>;
}

/** The column of the aggregate node that holds the start of the bucket. Granularity `all` has none. */
export const BUCKET = column(TIME_COLUMN);

export class Aggregation {
  /** The dimensions, the aggregators and the post-aggregators, in that order. */
  readonly fields = new Map<string, ResultField>();
  readonly folds: readonly NamedFold[];

  /** Of `dimensions`, only those in `grouped` are keys, and the rest are null, as in a subtotal. */
  constructor(
    private readonly spec: AggregationSpec,
    private readonly dimensions: readonly Dimension[] = [],
    private readonly grouped: readonly Dimension[] = dimensions,
  ) {
    dimensions.forEach((dimension, index) => {
      const key = grouped.includes(dimension) ? column(`key ${index}`) : literal(dimension.outputType, null);
      this.add(`dimensions[${index}]`, { name: dimension.outputName, state: key, finalized: key });
    });
    const subtotalColumns = grouped === dimensions ? undefined : grouped.map((dimension) => dimension.column);
    const { folds, states } = planAggregators(spec.aggregations, subtotalColumns);
    this.folds = spec.descending ? folds.map(({ name, fold }) => ({ name, fold: backwards(fold) })) : folds;
    states.forEach(({ name, expr: state }, index) => {
      const { finalize, ranksByState, comparator } = spec.aggregations[index];
      this.add(`aggregations[${index}]`, { name, state, finalized: finalize(state), ranksByState, comparator });
    });
    spec.postAggregations.forEach(({ name, lower, isNumericFirst }, index) => {
      const place = `postAggregations[${index}]`;
      if (!name) throw invalidInput(`${place}.name`, 'this field is required');
      const inputs = new Set<string>();
      const value = atField(place, () => lower(this.readersInto(inputs)));
      this.add(place, { name, state: value, finalized: value, isNumericFirst, inputs });
    });
  }

  /** Refuses a name that there is no field of. */
  fieldNamed(name: string): ResultField {
    const field = this.fields.get(name);
    if (!field) throw invalidInput('', `nothing is named "${name}"; ${suggest(name, [...this.fields.keys()])}`);
    return field;
  }

  /** The aggregate node over `rows`. */
  plan(rows: Plan, extraFolds: readonly NamedFold[] = []): Plan {
    const { granularity } = this.spec;
    const keys: NamedExpr[] = [];
    if (granularity.type !== 'all')
      keys.push({ name: TIME_COLUMN, expr: timeBucket(column(TIME_COLUMN), granularity) });
    let input = rows;
    // A subtotal adds up the groups, so a row counts once for each value even of a dimension that is left out.
    this.dimensions.forEach((dimension, index) => {
      const value = { name: internalName(`value ${index}`), expr: dimension.values };
      const emptiness = internalName(`emptiness ${index}`);
      input = { kind: 'unnest', input, column: value, grouping: true, emptiness };
      if (this.spec.skipsEmptyLists) input = filtered(input, not(column(emptiness)));
      if (!this.grouped.includes(dimension)) return;
      const expr = call('dimension_key', [dimension.key(column(value.name)), column(emptiness)], dimension.key(NULL));
      keys.push({ name: `key ${index}`, expr });
    });
    return { kind: 'aggregate', input, keys, folds: [...this.folds, ...extraFolds] };
  }

  /** The result's columns: the time of the bucket, and then the fields. */
  outputs(time: Expr, finalizes: boolean): NamedExpr[] {
    const fields = [...this.fields.values()];
    return [
      { name: TIME_COLUMN, expr: time },
      ...fields.map(({ name, state, finalized }) => ({ name, expr: finalizes ? finalized : state })),
    ];
  }

  private readersInto(inputs: Set<string>): Fields {
    const read = (name: string) => {
      const field = this.fieldNamed(name);
      for (const input of [name, ...(field.inputs ?? [])]) inputs.add(input);
      return field;
    };
    return { state: (name) => read(name).state, finalized: (name) => read(name).finalized };
  }

  private add(place: string, field: ResultField): void {
    if (this.fields.has(field.name) || field.name === TIME_COLUMN) {
      throw invalidInput(place, `the name "${field.name}" is already in use; give each output a name of its own`);
    }
    this.fields.set(field.name, field);
  }
}

/** The keys that rank rows by a field, most significant first. */
export function rankOf({ state, finalized, isNumericFirst, ranksByState, comparator }: ResultField): SortKey[] {
  if (comparator) return [{ expr: state, comparator: comparator(state) }];
  const rank = call('rank_value', [ranksByState ? state : finalized]);
  return (isNumericFirst ? [call('finiteness', [rank]), rank] : [rank]).map((expr) => ({ expr }));
}

/** A time as a literal. The ends of eternity are beyond the safe integers. */
export function timeLiteral(millis: number): Expr {
  return longLiteral(Number.isSafeInteger(millis) ? millis : BigInt(millis));
}
