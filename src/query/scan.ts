/** The scan query: rows as they are stored, streamed a batch at a time. */
import * as v from 'valibot';
import { splitIntoRuns } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import { flag, integer, object, oneOf, text, variant } from '../base/schema.js';
import { internalName, TIME_COLUMN } from '../base/types.js';
import { collect, stream } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import { extended, type NamedExpr, type Plan, type SortKey } from '../engine/plan.js';
import { column, longLiteral } from '../expression/expr.js';
import { timeStep } from '../expression/functions/time-step.js';
import { type Table, vectorNamed } from '../segment/table.js';
import { valuesOf } from '../segment/vector.js';
import { intervalsSchema } from '../time/schema.js';
import { dataSourceSchema } from './data-source.js';
import { contextSchema, type NativeQuery } from './native-query.js';
import { batchPerRow, evenBatches, oneBatch, type Run, runOf } from './scan-batches.js';
import { ScanColumns } from './scan-columns.js';
import type { Rows } from './shape.js';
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
const PIECE = internalName('piece');

export const scan = variant('Returns rows without aggregating them.', FIELDS, (spec): NativeQuery => {
  const query = new Scan(spec);
  return {
    queryType: 'scan',
    context: spec.context,
    run: (execution) => query.run(execution),
    asTable: (execution) => query.table(execution),
  };
});

interface ShownSource extends Source {
  readonly shown: ScanColumns;
}

class Scan {
  private readonly keys: readonly (SortKey & { readonly name: string })[];
  private readonly limit: number;
  private readonly batchRows: number;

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
    this.batchRows = spec.batchSize || DEFAULT_BATCH_ROWS;
  }

  async *run(execution: Execution): AsyncGenerator<Rows> {
    const opened = await this.open(execution);
    const source = { ...opened, shown: new ScanColumns(this.spec, opened, execution.snapshot) };
    if (this.keys.length === 0) yield* this.unordered(source, execution);
    else if (this.isByTime() && !this.spec.limit) yield* this.rowByRow(source, execution);
    else yield* evenBatches(await this.leadingRuns(source, execution), this.batchRows, this.spec.offset);
  }

  private async *unordered(source: ShownSource, execution: Execution): AsyncGenerator<Rows> {
    let toSkip = this.spec.offset;
    let toKeep = this.limit;
    for (const piece of source.pieces) {
      if (toKeep === 0) return;
      const input = limited(this.shownRows(source, [piece]), toSkip + toKeep);
      for await (const table of stream(input, this.batchRows, execution)) {
        const skipped = Math.min(toSkip, table.rowCount);
        toSkip -= skipped;
        toKeep -= table.rowCount - skipped;
        const run = { ...this.runOf(table, source, piece), from: skipped };
        if (run.from < run.to) yield oneBatch(run, [run]);
      }
    }
  }

  private async *rowByRow(source: ShownSource, execution: Execution): AsyncGenerator<Rows> {
    let toSkip = this.spec.offset;
    for (const pieces of this.sortedApart(source.pieces)) {
      for await (const table of stream(this.numbered(source, pieces), DEFAULT_BATCH_ROWS, execution)) {
        for (const run of this.runsOf(table, source, pieces)) {
          const skipped = Math.min(toSkip, run.to - run.from);
          toSkip -= skipped;
          yield batchPerRow({ ...run, from: run.from + skipped });
        }
      }
    }
  }

  /** The rows up to the limit, with those that the offset skips. */
  private async leadingRuns(source: ShownSource, execution: Execution): Promise<Run[]> {
    const runs: Run[][] = [];
    let wanted = this.spec.offset + this.limit;
    for (const pieces of this.sortedApart(source.pieces)) {
      if (wanted === 0) break;
      const table = await collect(limited(this.numbered(source, pieces), wanted), execution);
      wanted -= table.rowCount;
      runs.push(this.runsOf(table, source, pieces));
    }
    return runs.flat();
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
    const { offset } = this.spec;
    const columns = this.namesOf(source).map((name) => ({ name, expr: column(name) }));
    const rowsOf = (pieces: readonly Piece[]) => this.rowsOf(source, pieces, columns);
    if (this.keys.length === 0 || source.pieces.length === 0) return limited(rowsOf(source.pieces), this.limit, offset);
    const inputs = this.sortedApart(source.pieces).map((pieces) =>
      limited(this.sorted(rowsOf(pieces)), offset + this.limit),
    );
    return limited({ kind: 'union', inputs }, this.limit, offset);
  }

  /** Stretches of time that do not overlap are sorted one by one, and a limit stops at the first that are enough. */
  private sortedApart(pieces: readonly Piece[]): (readonly Piece[])[] {
    if (!this.isByTime()) return pieces.length > 0 ? [pieces] : [];
    const groups = disjointGroups(pieces);
    return this.keys[0].descending ? groups.reverse() : groups;
  }

  private sorted(input: Plan): Plan {
    return { kind: 'sort', input, keys: this.keys, reversesTies: this.isByTime() && this.keys[0].descending };
  }

  /** The sorted rows of the pieces, each with the number of its piece. */
  private numbered(source: ShownSource, pieces: readonly Piece[]): Plan {
    const isOneSchema = new Set(pieces.map((piece) => source.shown.of(piece))).size === 1;
    const isApart = pieces.length > 1 && disjointGroups(pieces).length === pieces.length;
    if (this.spec.dataSource.tables && isOneSchema && isApart) {
      // A row's time tells its piece, so one pass over all of them finds the leading rows.
      const steps = pieces.map(({ interval }, value) => ({ start: interval.start, value }));
      const rows = this.shownRows(source, pieces, [{ name: TIME_COLUMN, expr: column(TIME_COLUMN) }]);
      return this.sorted(extended(rows, [{ name: PIECE, expr: timeStep(column(TIME_COLUMN), steps) }]));
    }
    const inputs = pieces.map((piece, index) =>
      extended(this.shownRows(source, [piece]), [{ name: PIECE, expr: longLiteral(index) }]),
    );
    return this.sorted(inputs.length === 1 ? inputs[0] : { kind: 'union', inputs });
  }

  private rowsOf(source: Source, pieces: readonly Piece[], columns: readonly NamedExpr[]): Plan {
    return { kind: 'project', input: matchingRows(source.rowsOf(pieces, true), this.spec), columns };
  }

  /** The pieces have one schema. */
  private shownRows(source: ShownSource, pieces: readonly Piece[], extras: readonly NamedExpr[] = []): Plan {
    const shown = source.shown.of(pieces[0]).flatMap(({ values, typed = values }) => [values, typed]);
    return this.rowsOf(source, pieces, [...new Set(shown), ...this.keys, ...extras]);
  }

  private namesOf(source: Source): string[] {
    const { columns, virtualColumns } = this.spec;
    const runs = splitIntoRuns(source.pieces, (piece) => piece.segment?.pack);
    const existing = [...runs.flatMap(([piece]) => source.columnsOf(piece)), ...virtualColumns.map(({ name }) => name)];
    return [...new Set(columns.length > 0 ? columns : existing)];
  }

  private runOf(table: Table, source: ShownSource, piece: Piece): Run {
    return runOf(table, piece, source.shown.of(piece), this.spec.resultFormat === 'compactedList');
  }

  /** Cuts rows that were `numbered` wherever the piece changes. */
  private runsOf(table: Table, source: ShownSource, pieces: readonly Piece[]): Run[] {
    if (table.rowCount === 0) return [];
    const numbers = valuesOf(vectorNamed(table, PIECE)) as number[];
    const wholeRuns = new Map<number, Run>();
    let to = 0;
    return splitIntoRuns(numbers, (number) => number).map((alike) => {
      const whole = wholeRuns.getOrInsertComputed(alike[0], () => this.runOf(table, source, pieces[alike[0]]));
      to += alike.length;
      return { ...whole, from: to - alike.length, to };
    });
  }
}

function limited(input: Plan, count: number, offset = 0): Plan {
  return { kind: 'limit', input, count, offset };
}
