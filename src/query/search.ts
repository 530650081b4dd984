/** The search query: the values of dimensions that match, with the number of rows that have each. */
import * as v from 'valibot';
import { compareScalars } from '../base/compare.js';
import { invalidInput } from '../base/errors.js';
import { integer, object, variant } from '../base/schema.js';
import { internalName, isArray, isComplex, TIME_COLUMN } from '../base/types.js';
import { collect } from '../engine/execute.js';
import { type Execution, withScope } from '../engine/execution.js';
import { extended, filtered, type Plan } from '../engine/plan.js';
import { type Dimension, dimensionNamed, dimensionSpecSchema } from '../expression/dimension-spec.js';
import { cast, column } from '../expression/expr.js';
import { searchQuerySchema } from '../expression/filter/index.js';
import { timeStep } from '../expression/functions/time-step.js';
import { stringComparator, stringOrderSchema } from '../expression/string-order.js';
import { isAllNull } from '../segment/statistics.js';
import { vectorNamed } from '../segment/table.js';
import { valuesOf } from '../segment/vector.js';
import { bucketsOf } from '../time/granularity.js';
import { ETERNITY } from '../time/interval.js';
import { granularitySchema, intervalsSchema } from '../time/schema.js';
import { dataSourceSchema } from './data-source.js';
import { contextSchema, type NativeQuery, timestampFormat } from './native-query.js';
import { checkResultRows } from './result-table.js';
import { jsonRows, type Rows } from './shape.js';
import { matchingRows, type Piece, ROW_FIELDS, type Source } from './source.js';

const FIELDS = {
  dataSource: v.lazy(() => dataSourceSchema),
  intervals: intervalsSchema,
  ...ROW_FIELDS,
  granularity: v.nullish(granularitySchema, 'all'),
  searchDimensions: v.nullish(v.array(dimensionSpecSchema), []),
  query: v.nullish(searchQuerySchema, { type: 'all' }),
  sort: v.nullish(object({ type: v.nullish(stringOrderSchema, 'lexicographic') }), {}),
  limit: v.nullish(integer(0), 0),
  context: contextSchema,
};
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

/** Druid's default limit, which is also the most that it gives whatever the limit. */
const MOST_HITS = 1000;
const ENTRY = internalName('entry');

export interface SearchHit {
  dimension: string;
  value: string | null;
  count: number;
}

export const search = variant('Finds the values of dimensions that match.', FIELDS, (spec): NativeQuery => {
  return { queryType: 'search', context: spec.context, run: (execution) => new Search(spec).run(execution) };
});

/** One element of the response. The granularity never splits a segment: it merges those that start in one bucket. */
interface Entry {
  readonly timestamp: string | number;
  readonly pieces: readonly Piece[];
  readonly hits: SearchHit[];
}

class Search {
  private readonly limit: number;

  constructor(private readonly spec: Spec) {
    this.limit = Math.min(spec.limit || MOST_HITS, MOST_HITS);
  }

  /** As in Druid, the limit is filled a dimension at a time and in lexicographic order, before the hits are sorted. */
  async *run(execution: Execution): AsyncGenerator<Rows> {
    const { dataSource, intervals, context } = this.spec;
    const source = await dataSource.open(intervals, execution, { queryType: 'search', context });
    const entries = this.entriesOf(source.pieces);
    for (const dimension of this.dimensionsOf(source, execution)) {
      const unfilled = entries.filter(({ hits }) => hits.length < this.limit);
      using scope = execution.scope.child();
      await this.addHits(dimension, unfilled, source, withScope(execution, scope));
      scope.close();
    }
    yield jsonRows(entries.map(({ timestamp, hits }) => ({ timestamp, result: this.sorted(hits) })));
  }

  private entriesOf(allPieces: readonly Piece[]): Entry[] {
    const { granularity, context } = this.spec;
    const { start } = bucketsOf(granularity);
    const startOf = ({ segment }: Piece) => (segment?.interval ?? ETERNITY).start;
    const inOrder = allPieces.toSorted((a, b) => startOf(a) - startOf(b));
    return [...Map.groupBy(inOrder, (piece) => start(startOf(piece)))].map(([bucket, pieces]) => {
      const isMerged = pieces.length > 1 && granularity.type !== 'all';
      const timestamp = isMerged
        ? timestampFormat(context, granularity)(bucket)
        : timestampFormat(context)(startOf(pieces[0]));
      return { timestamp, pieces, hits: [] };
    });
  }

  private dimensionsOf(source: Source, { snapshot }: Execution): readonly Dimension[] {
    if (this.spec.searchDimensions.length > 0) return this.spec.searchDimensions;
    const names = byPack(source.pieces).flatMap(([piece]) =>
      piece.segment ? snapshot.packOf(piece.segment).provenance.dimensions : source.columnsOf(piece),
    );
    return [...new Set(names)].filter((name) => name !== TIME_COLUMN).map(dimensionNamed);
  }

  /** One plan serves all the entries. Within a pack, a row's time says which entry it belongs to. */
  private async addHits(dimension: Dimension, entries: readonly Entry[], source: Source, execution: Execution) {
    const numbered = entries.flatMap(({ pieces }, entry) => pieces.map((piece) => ({ ...piece, entry })));
    const inputs = byPack(numbered.sort((a, b) => a.interval.start - b.interval.start))
      .map((pieces) => this.piecesWith(dimension.column, pieces, source, execution))
      .filter((pieces) => pieces.length > 0)
      .map((pieces) => {
        const steps = pieces.map(({ interval, entry }) => ({ start: interval.start, value: entry }));
        return extended(source.rowsOf(pieces), [{ name: ENTRY, expr: timeStep(column(TIME_COLUMN), steps) }]);
      });
    if (inputs.length === 0) return;
    const table = await collect(this.leadingMatches(dimension, { kind: 'union', inputs }, entries.length), execution);
    checkResultRows(table, execution);
    const [numbers, values, counts] = [ENTRY, 'value', 'count'].map((name) => valuesOf(vectorNamed(table, name)));
    values.forEach((value, row) => {
      const { hits } = entries[Number(numbers[row])];
      const hit = { dimension: dimension.outputName, value: value as string | null, count: Number(counts[row]) };
      if (hits.length < this.limit) hits.push(hit);
    });
  }

  /**
   * Of the pieces of one pack, those that have the column: the rest are not searched, even for null. To Druid, a
   * segment in which every string is null has no such column.
   */
  private piecesWith<P extends Piece>(name: string, pieces: P[], source: Source, execution: Execution): P[] {
    if (this.spec.virtualColumns.some((virtual) => virtual.name === name)) return pieces;
    if (!source.columnsOf(pieces[0]).includes(name)) return [];
    const [{ segment: first }] = pieces;
    if (!first || !this.spec.dataSource.tables) return pieces;
    const scope = execution.scope.child();
    const stored = vectorNamed(execution.snapshot.packOf(first).table(scope), name);
    if (isArray(stored.type)) {
      throw invalidInput('searchDimensions', `"${name}" is an array; list only dimensions of strings or numbers`);
    }
    if (stored.kind === 'numbers') return pieces;
    return isComplex(stored.type) ? [] : pieces.filter(({ segment }) => segment && !isAllNull(stored, segment));
  }

  private leadingMatches(dimension: Dimension, rows: Plan, entryCount: number): Plan {
    const value = { name: internalName('value'), expr: dimension.values };
    const matching = matchingRows(rows, this.spec);
    const values: Plan = { kind: 'unnest', input: matching, column: value, grouping: true, distinct: true };
    const asText = cast(dimension.extract(column(value.name)), 'STRING');
    const counted: Plan = {
      kind: 'aggregate',
      input: filtered(values, this.spec.query(asText)),
      keys: [
        { name: ENTRY, expr: column(ENTRY) },
        { name: 'value', expr: asText },
      ],
      folds: [{ name: 'count', fold: { kind: 'count' } }],
    };
    const input: Plan = { kind: 'sort', input: counted, keys: [{ expr: column(ENTRY) }, { expr: column('value') }] };
    return { kind: 'limit', input, count: this.limit, per: entryCount > 1 ? column(ENTRY) : undefined };
  }

  /** Hits that the order cannot tell apart become one, such as those of two dimensions with the same output name. */
  private sorted(hits: readonly SearchHit[]): SearchHit[] {
    const compareValues = stringComparator(this.spec.sort.type);
    const compare = (a: SearchHit, b: SearchHit) =>
      compareValues(a.value, b.value) || compareScalars(a.dimension, b.dimension);
    const merged: SearchHit[] = [];
    for (const hit of hits.toSorted(compare)) {
      const last = merged.at(-1);
      if (last && compare(last, hit) === 0) last.count += hit.count;
      else merged.push(hit);
    }
    return merged;
  }
}

function byPack<P extends Piece>(pieces: readonly P[]): P[][] {
  return [...Map.groupBy(pieces, ({ segment }) => segment?.pack).values()];
}
