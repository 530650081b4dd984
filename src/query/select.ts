/** The select query, as it was in Druid 0.12: stored rows, a page at a time. */
import * as v from 'valibot';
import { splitIntoRuns } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import { flag, text, variant, warnWhileParsing } from '../base/schema.js';
import { TIME_COLUMN } from '../base/types.js';
import { checkpoint } from '../engine/checkpoint.js';
import { collect } from '../engine/execute.js';
import { type Execution, withScope } from '../engine/execution.js';
import type { NamedExpr, Plan } from '../engine/plan.js';
import { dimensionNamed, dimensionSpecSchema } from '../expression/dimension-spec.js';
import { column, eachValue } from '../expression/expr.js';
import { concatTables } from '../segment/concat.js';
import { type Table, takeRows } from '../segment/table.js';
import type { Slice } from '../store/timeline.js';
import { bucketsOf } from '../time/granularity.js';
import { intersect } from '../time/interval.js';
import { granularitySchema, intervalsSchema } from '../time/schema.js';
import { bucketStarts } from './buckets.js';
import { dataSourceSchema } from './data-source.js';
import { contextSchema, type NativeQuery, timestampFormat } from './native-query.js';
import { checkResultRows, fieldsOf, timesOfRows, timestampShape } from './result-table.js';
import { type Cursor, identifiersAfter, type Place, pagingSpecSchema, placeOf, resume } from './select-paging.js';
import { allRows, constantShape, nestedRows, objectShape, type Rows, type Shape } from './shape.js';
import { disjointGroups, matchingRows, ROW_FIELDS, type Source } from './source.js';

const FIELDS = {
  dataSource: v.lazy(() => dataSourceSchema),
  intervals: intervalsSchema,
  ...ROW_FIELDS,
  granularity: v.nullish(granularitySchema, 'all'),
  dimensions: v.nullish(v.array(dimensionSpecSchema), []),
  metrics: v.nullish(v.array(text), []),
  descending: v.nullish(flag, false),
  pagingSpec: pagingSpecSchema,
  context: contextSchema,
};
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

export const select = variant('Returns rows a page at a time. Druid has removed it.', FIELDS, (spec): NativeQuery => {
  if (!spec.dataSource.tables) throw invalidInput('dataSource', 'a select query can only read tables; use a scan');
  warnWhileParsing('select-query', 'Druid no longer has the select query; use a scan with an offset and a limit');
  return { queryType: 'select', context: spec.context, run: (execution) => new Select(spec).run(execution) };
});

interface Page {
  readonly table: Table;
  /** One for each row of the table. */
  readonly places: readonly Place[];
}

class Select {
  constructor(private readonly spec: Spec) {}

  /** Each time bucket has a page of its own. */
  async *run(execution: Execution): AsyncGenerator<Rows> {
    const { dataSource, intervals, pagingSpec, descending, context, granularity } = this.spec;
    const source = await dataSource.open(intervals, execution, { queryType: 'select', context });
    const format = timestampFormat(context, granularity);
    const buckets = this.bucketed(resume(source.pieces as Slice[], pagingSpec, descending), execution);
    for (const [start, cursors] of descending ? buckets.reverse() : buckets) {
      await checkpoint(execution);
      const scope = execution.scope.child();
      const result = await this.resultOf(cursors, source, withScope(execution, scope));
      yield allRows(objectShape(Object.entries({ timestamp: constantShape(format(start)), result })), 1);
      scope.close();
    }
  }

  private bucketed(cursors: readonly Cursor[], execution: Execution): [start: number, cursors: readonly Cursor[]][] {
    const { granularity } = this.spec;
    if (granularity.type === 'all') return bucketStarts(cursors, granularity, execution).map((at) => [at, cursors]);
    const { next } = bucketsOf(granularity);
    const buckets = new Map(bucketStarts(cursors, granularity, execution).map((start) => [start, [] as Cursor[]]));
    for (const cursor of cursors) {
      for (const start of bucketStarts([cursor], granularity, execution)) {
        const interval = intersect(cursor.interval, { start, end: next(start) });
        if (interval) buckets.getOrInsertComputed(start, () => []).push({ ...cursor, interval });
      }
    }
    return [...buckets];
  }

  private async resultOf(cursors: readonly Cursor[], source: Source, execution: Execution): Promise<Shape> {
    const { dimensions, metrics } = this.columnsOf(cursors, execution);
    const columns = [
      { name: TIME_COLUMN, expr: column(TIME_COLUMN) },
      ...dimensions.map(({ outputName, extract, values }) => ({ name: outputName, expr: eachValue(extract(values)) })),
      ...metrics.map((name) => ({ name, expr: column(name) })),
    ];
    const { table, places } = await this.page(cursors, columns, source, execution);
    checkResultRows(table, execution);
    const names = [...table.columns.keys()].filter((name) => name !== TIME_COLUMN);
    // A column that is itself named `timestamp` takes the place of the time.
    const event = new Map([
      ['timestamp', timestampShape(table, timestampFormat(this.spec.context))],
      ...fieldsOf(table, names),
    ]);
    const entry = objectShape([
      ['segmentId', { kind: 'json', valueAt: (row) => places[row].cursor.id }],
      ['offset', { kind: 'json', valueAt: (row) => places[row].offset }],
      ['event', objectShape([...event])],
    ]);
    return objectShape([
      ['pagingIdentifiers', constantShape(identifiersAfter(places, cursors))],
      ['dimensions', constantShape(dimensions.map(({ outputName }) => outputName))],
      ['metrics', constantShape(metrics)],
      ['events', nestedRows(() => allRows(entry, table.rowCount))],
    ]);
  }

  /** An empty list means all that the segments have. */
  private columnsOf(cursors: readonly Cursor[], { snapshot }: Execution) {
    const runs = splitIntoRuns(cursors, ({ segment }) => segment.pack);
    const provenances = runs.map(([{ segment }]) => snapshot.packOf(segment).provenance);
    const storedDimensions = new Set(provenances.flatMap(({ dimensions }) => dimensions));
    const storedMetrics = new Set(provenances.flatMap(({ metrics }) => metrics.map(({ name }) => name)));
    const { dimensions, metrics } = this.spec;
    return {
      dimensions: dimensions.length > 0 ? dimensions : [...storedDimensions].map(dimensionNamed),
      metrics: metrics.length > 0 ? metrics : [...storedMetrics],
    };
  }

  /** Segments that share a stretch of time are merged by time. Those after the page is full are never read. */
  private async page(cursors: readonly Cursor[], columns: NamedExpr[], source: Source, execution: Execution) {
    const { descending, pagingSpec } = this.spec;
    const groups = disjointGroups(cursors);
    const tables: Table[] = [];
    const candidates: Place[] = [];
    for (const group of descending ? groups.reverse() : groups) {
      const count = pagingSpec.threshold - candidates.length;
      if (count <= 0) break;
      await checkpoint(execution);
      for (const cursor of descending ? group.reverse() : group) {
        const input: Plan = { kind: 'limit', input: this.rowsOf(cursor, source), offset: cursor.skipped, count };
        const table = await collect({ kind: 'project', input, columns }, execution);
        if (table.rowCount > 0 || tables.length === 0) tables.push(table);
        for (let row = 0; row < table.rowCount; row++) candidates.push(placeOf(cursor, row));
      }
    }
    return this.earliest({ table: concatTables(tables, execution.scope), places: candidates }, execution);
  }

  private rowsOf(cursor: Cursor, source: Source): Plan {
    const input = matchingRows(source.rowsOf([cursor], true), this.spec);
    if (!this.spec.descending) return input;
    return { kind: 'sort', input, keys: [{ expr: column(TIME_COLUMN), descending: true }], reversesTies: true };
  }

  /** The rows that come first in the query's direction of time, as many as a page holds. */
  private earliest({ table, places }: Page, { scope }: Execution): Page {
    const timeAt = timesOfRows(table);
    const direction = this.spec.descending ? -1 : 1;
    const inOrder = [...places.keys()].sort((a, b) => direction * (timeAt(a) - timeAt(b)));
    const rows = inOrder.slice(0, this.spec.pagingSpec.threshold);
    return { table: takeRows(table, scope.copy(Int32Array.from(rows)), scope), places: rows.map((row) => places[row]) };
  }
}
