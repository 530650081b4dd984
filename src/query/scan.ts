/** The scan query: rows as they are stored, streamed a batch at a time. */
import * as v from 'valibot';
import { splitIntoRuns } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import { flag, integer, object, oneOf, text, variant } from '../base/schema.js';
import { TIME_COLUMN } from '../base/types.js';
import { collect, stream } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import type { Plan, SortKey } from '../engine/plan.js';
import { column } from '../expression/expr.js';
import { type Table, vectorNamed } from '../segment/table.js';
import { segmentId } from '../store/catalog.js';
import { intervalsSchema } from '../time/schema.js';
import { dataSourceSchema } from './data-source.js';
import { contextSchema, type NativeQuery } from './native-query.js';
import { fieldsOf } from './result-table.js';
import { allRows, constantShape, listShape, nestedRows, objectShape, type Rows } from './shape.js';
import { disjointGroups, matchingRows, type Piece, ROW_FIELDS, type Source } from './source.js';

const direction = oneOf(['ascending', 'descending']);

const FIELDS = {
  dataSource: v.lazy(() => dataSourceSchema),
  intervals: intervalsSchema,
  ...ROW_FIELDS,
  columns: v.nullish(v.array(text), []),
  resultFormat: v.nullish(oneOf(['list', 'compactedList']), 'list'),
  batchSize: v.nullish(integer(0), 0),
  offset: v.nullish(integer(0), 0),
  limit: v.nullish(integer(0), 0),
  order: v.nullish(oneOf(['none', 'ascending', 'descending']), 'none'),
  orderBy: v.nullish(v.array(object({ columnName: text, order: direction })), []),
  legacy: v.nullish(flag, false),
  context: contextSchema,
};
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

const DEFAULT_BATCH_ROWS = 20_480;

export const scan = variant('Returns rows without aggregating them.', FIELDS, (spec): NativeQuery => {
  const query = new Scan(spec);
  return {
    queryType: 'scan',
    context: spec.context,
    run: (execution) => query.run(execution),
    asTable: (execution) => query.table(execution),
  };
});

class Scan {
  private readonly keys: readonly (SortKey & { readonly name: string })[];
  private readonly limit: number;

  constructor(private readonly spec: Spec) {
    const { order, orderBy, columns, legacy } = spec;
    if (legacy) throw invalidInput('legacy', 'Druid has removed the legacy mode of scan; leave this field out');
    const byTime = order === 'none' ? [] : [{ columnName: TIME_COLUMN, order }];
    if (byTime.length > 0 && orderBy.length > 0 && JSON.stringify(byTime) !== JSON.stringify(orderBy)) {
      throw invalidInput('orderBy', `it disagrees with the order "${order}"; give only one of them`);
    }
    this.keys = (orderBy.length > 0 ? orderBy : byTime).map(({ columnName: name, order }) => {
      if (columns.length > 0 && !columns.includes(name)) throw invalidInput('columns', `add "${name}", to order by it`);
      return { name, expr: column(name), descending: order === 'descending' };
    });
    this.limit = spec.limit || Number.POSITIVE_INFINITY;
  }

  async *run(execution: Execution): AsyncGenerator<Rows> {
    const source = await this.open(execution);
    const batchRows = this.spec.batchSize || DEFAULT_BATCH_ROWS;
    if (this.keys.length > 0) {
      for await (const table of stream(this.plan(source), batchRows, execution))
        yield this.batchOf(table, source, source.pieces);
      return;
    }
    let toSkip = this.spec.offset;
    let toKeep = this.limit;
    for (const piece of source.pieces) {
      if (toKeep === 0) return;
      const input = this.project(matchingRows(source.rowsOf([piece]), this.spec), source, [piece]);
      for await (const table of stream({ kind: 'limit', input, count: toSkip + toKeep }, batchRows, execution)) {
        const skipped = Math.min(toSkip, table.rowCount);
        toSkip -= skipped;
        toKeep -= table.rowCount - skipped;
        if (skipped < table.rowCount) yield this.batchOf(table, source, [piece], skipped);
      }
    }
  }

  async table(execution: Execution): Promise<Table> {
    const source = await this.open(execution);
    return collect(this.plan(source), execution);
  }

  private open(execution: Execution): Promise<Source> {
    const { dataSource, intervals, context } = this.spec;
    if (this.keys.length > 0 && !this.isByTime()) {
      execution.warn('scan-order', `A scan is ordered by "${this.keys[0].name}"; use a groupBy with a limitSpec`);
    }
    return dataSource.open(intervals, execution, { queryType: 'scan', context });
  }

  private isByTime(): boolean {
    return this.keys.length === 1 && this.keys[0].name === TIME_COLUMN;
  }

  private plan(source: Source): Plan {
    const rowsOf = (pieces: readonly Piece[]) =>
      this.project(matchingRows(source.rowsOf(pieces, true), this.spec), source, source.pieces);
    const { offset } = this.spec;
    const limited = (input: Plan, offset: number, count: number): Plan => ({ kind: 'limit', input, offset, count });
    if (this.keys.length === 0) return limited(rowsOf(source.pieces), offset, this.limit);
    if (!this.isByTime())
      return limited({ kind: 'sort', input: rowsOf(source.pieces), keys: this.keys }, offset, this.limit);
    // Stretches of time that do not overlap are sorted one by one, and the limit stops at the first that are enough.
    const [{ descending }] = this.keys;
    const inputs = disjointGroups(source.pieces).map((pieces) =>
      limited(
        { kind: 'sort', input: rowsOf(pieces), keys: this.keys, reversesTies: descending },
        0,
        offset + this.limit,
      ),
    );
    if (inputs.length === 0) return rowsOf([]);
    return limited({ kind: 'union', inputs: descending ? inputs.reverse() : inputs }, offset, this.limit);
  }

  private namesOf(source: Source, pieces: readonly Piece[]): string[] {
    const { columns, virtualColumns } = this.spec;
    if (columns.length > 0) return [...new Set(columns)];
    const stored = splitIntoRuns(pieces, (piece) => piece.segment?.pack).flatMap(([piece]) => source.columnsOf(piece));
    return [...new Set([...stored, ...virtualColumns.map(({ name }) => name)])];
  }

  private project(input: Plan, source: Source, pieces: readonly Piece[]): Plan {
    return {
      kind: 'project',
      input,
      columns: this.namesOf(source, pieces).map((name) => ({ name, expr: column(name) })),
    };
  }

  private batchOf(table: Table, source: Source, pieces: readonly Piece[], from = 0): Rows {
    const { resultFormat, virtualColumns } = this.spec;
    const names = [...table.columns.keys()];
    const fields = fieldsOf(table, names);
    const shape = resultFormat === 'list' ? objectShape(fields) : listShape(fields.map(([, field]) => field));
    const existing = new Set([...source.columnsOf(pieces[0]), ...virtualColumns.map(({ name }) => name)]);
    const signature = names.map((name) => ({ name, type: existing.has(name) ? vectorNamed(table, name).type : null }));
    const [{ segment, interval }] = pieces;
    const batch = objectShape([
      ['segmentId', constantShape(segment && this.keys.length === 0 ? segmentId(segment, interval) : null)],
      ['columns', constantShape(names)],
      ['events', nestedRows(() => ({ shape, from, to: table.rowCount }))],
      ['rowSignature', constantShape(signature)],
    ]);
    return allRows(batch, 1);
  }
}
