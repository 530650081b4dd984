/** The timeBoundary and dataSourceMetadata queries: when a datasource's rows start and end. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { text, variant } from '../base/schema.js';
import { TIME_COLUMN } from '../base/types.js';
import { collect } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import { filtered, type Plan } from '../engine/plan.js';
import { column } from '../expression/expr.js';
import { vectorOf } from '../segment/build-vector.js';
import { type Table, tableOf, vectorNamed } from '../segment/table.js';
import { coverRanges, type Range, valueAt } from '../segment/vector.js';
import { ETERNITY } from '../time/interval.js';
import { intervalsSchema } from '../time/schema.js';
import { dataSourceSchema } from './data-source.js';
import { contextSchema, type NativeQuery, timestampFormat } from './native-query.js';
import { jsonRows, type Rows } from './shape.js';
import { type Piece, ROW_FIELDS } from './source.js';

const SOURCE_FIELDS = {
  dataSource: v.lazy(() => dataSourceSchema),
  intervals: v.nullish(intervalsSchema),
  context: contextSchema,
};
const FIELDS = { ...SOURCE_FIELDS, bound: v.nullish(text, ''), filter: ROW_FIELDS.filter };
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

export const timeBoundary = variant('The times of the first and the last row.', FIELDS, (spec): NativeQuery => {
  const query = new TimeBoundary(spec);
  return {
    queryType: 'timeBoundary',
    context: spec.context,
    run: (execution) => query.run(execution),
    asTable: (execution) => query.table(execution),
  };
});

export const dataSourceMetadata = variant(
  'The time of the latest row that has been loaded.',
  SOURCE_FIELDS,
  ({ dataSource, intervals, context }): NativeQuery => ({
    queryType: 'dataSourceMetadata',
    context,
    async *run(execution) {
      const outer = { queryType: 'dataSourceMetadata', context };
      const { pieces } = await dataSource.open(intervals ?? [ETERNITY], execution, outer);
      if (pieces.length === 0) return;
      // The intervals only choose the segments, so the time may lie beyond them.
      const latest = pieces.reduce((time, { segment }) => Math.max(time, segment?.maxTime ?? time), ETERNITY.start);
      const timestamp = timestampFormat(context)(latest);
      yield jsonRows([{ timestamp, result: { maxIngestedEventTime: timestamp } }]);
    },
  }),
);

class TimeBoundary {
  /** As in Druid, any other `bound` asks for both. */
  private readonly bound: 'minTime' | 'maxTime' | undefined;

  constructor(private readonly spec: Spec) {
    this.bound = (['minTime', 'maxTime'] as const).find((name) => name.toLowerCase() === spec.bound.toLowerCase());
  }

  async *run(execution: Execution): AsyncGenerator<Rows> {
    const range = await this.range(execution);
    if (!range) return;
    const format = timestampFormat(this.spec.context);
    const both = { maxTime: format(range.max), minTime: format(range.min) };
    const { bound } = this;
    yield jsonRows([{ timestamp: both[bound ?? 'minTime'], result: bound ? { [bound]: both[bound] } : both }]);
  }

  async table(execution: Execution): Promise<Table> {
    const { bound } = this;
    if (!bound) throw invalidInput('bound', 'a timeBoundary that is a subquery needs one; use minTime or maxTime');
    const range = await this.range(execution);
    const times = range ? [bound === 'minTime' ? range.min : range.max] : [];
    const name = this.spec.context[`${bound}ArrayOutputName`] ?? bound;
    return tableOf(times.length, [[name, vectorOf('LONG', times, execution.scope)]]);
  }

  /** Reads only the pieces of which some rows may not count. The catalog has the times of the rest. */
  private async range(execution: Execution): Promise<Range | undefined> {
    const { dataSource, intervals, filter, context } = this.spec;
    const source = await dataSource.open(intervals ?? [ETERNITY], execution, { queryType: 'timeBoundary', context });
    const keepsEveryRow = dataSource.tables !== undefined && !filter && !execution.isMissing;
    const ranges: Range[] = [];
    const toRead: Piece[] = [];
    for (const piece of source.pieces) {
      const known = keepsEveryRow && rangeIfWhole(piece);
      if (known) ranges.push(known);
      else toRead.push(piece);
    }
    const read = toRead.length > 0 && (await rangeOfRows(filtered(source.rowsOf(toRead), filter), execution));
    return coverRanges(read ? [...ranges, read] : ranges);
  }
}

function rangeIfWhole({ segment, interval }: Piece): Range | undefined {
  const isWhole = segment && interval.start <= segment.minTime && segment.maxTime < interval.end;
  return isWhole ? { min: segment.minTime, max: segment.maxTime } : undefined;
}

async function rangeOfRows(input: Plan, execution: Execution): Promise<Range | undefined> {
  const kinds = ['min', 'max'] as const;
  const folds = kinds.map((kind) => ({
    name: kind,
    fold: { kind, type: 'LONG', input: column(TIME_COLUMN) } as const,
  }));
  const table = await collect({ kind: 'aggregate', input, keys: [], folds }, execution);
  const [min, max] = kinds.map((kind) => valueAt(vectorNamed(table, kind), 0));
  return min === null ? undefined : { min: Number(min), max: Number(max) };
}
