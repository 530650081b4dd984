/** The search query: the values of dimensions that match, with the number of rows that have each. */
import * as v from 'valibot';
import { groupItems, splitIntoRuns } from '../base/collections.js';
import { compareScalars } from '../base/compare.js';
import { invalidInput } from '../base/errors.js';
import { integer, object, variant } from '../base/schema.js';
import { isArray, isComplex, TIME_COLUMN } from '../base/types.js';
import { collect } from '../engine/execute.js';
import { type Execution, withScope } from '../engine/execution.js';
import { filtered, type Plan } from '../engine/plan.js';
import { checkpoint } from '../engine/pool.js';
import { type Dimension, dimensionNamed, dimensionSpecSchema } from '../expression/dimension-spec.js';
import { cast, column } from '../expression/expr.js';
import { searchQuerySchema } from '../expression/filter/index.js';
import { stringComparator, stringOrderSchema } from '../expression/string-order.js';
import { isAllNull } from '../segment/statistics.js';
import { vectorNamed } from '../segment/table.js';
import { valuesOf } from '../segment/vector.js';
import { bucketsOf } from '../time/granularity.js';
import { ETERNITY } from '../time/interval.js';
import { granularitySchema, intervalsSchema } from '../time/schema.js';
import { dataSourceSchema } from './data-source.js';
import { contextSchema, type NativeQuery, timestampFormat } from './native-query.js';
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

export interface SearchHit {
  dimension: string;
  value: string | null;
  count: number;
}

export const search = variant('Finds the values of dimensions that match.', FIELDS, (spec): NativeQuery => {
  return { queryType: 'search', context: spec.context, run: (execution) => new Search(spec).run(execution) };
});

class Search {
  constructor(private readonly spec: Spec) {}

  /** The granularity never splits a segment: it only merges those that start in one bucket. */
  async *run(execution: Execution): AsyncGenerator<Rows> {
    const { dataSource, intervals, granularity, context } = this.spec;
    const source = await dataSource.open(intervals, execution, { queryType: 'search', context });
    const { start } = bucketsOf(granularity);
    const inOrder = source.pieces.toSorted((a, b) => startOf(a) - startOf(b));
    for (const [bucket, pieces] of groupItems(inOrder, (piece) => start(startOf(piece)))) {
      await checkpoint(execution);
      const isMerged = pieces.length > 1 && granularity.type !== 'all';
      const timestamp = isMerged
        ? timestampFormat(context, granularity)(bucket)
        : timestampFormat(context)(startOf(pieces[0]));
      const scope = execution.scope.child();
      const hits = await this.hitsIn(pieces, source, withScope(execution, scope));
      scope.close();
      yield jsonRows([{ timestamp, result: this.sorted(hits) }]);
    }
  }

  /** As in Druid, the limit is filled a dimension at a time and in lexicographic order, before the hits are sorted. */
  private async hitsIn(pieces: readonly Piece[], source: Source, execution: Execution): Promise<SearchHit[]> {
    const limit = Math.min(this.spec.limit || MOST_HITS, MOST_HITS);
    const hits: SearchHit[] = [];
    for (const dimension of this.dimensionsOf(pieces, source, execution)) {
      if (hits.length === limit) break;
      const searched = this.piecesWith(dimension.column, pieces, source, execution);
      if (searched.length === 0) continue;
      const input = this.countedMatches(dimension, source.rowsOf(searched));
      const table = await collect({ kind: 'limit', input, count: limit - hits.length }, execution);
      const counts = valuesOf(vectorNamed(table, 'count'));
      valuesOf(vectorNamed(table, 'value')).forEach((value, row) => {
        hits.push({ dimension: dimension.outputName, value: value as string | null, count: Number(counts[row]) });
      });
    }
    return hits;
  }

  private dimensionsOf(pieces: readonly Piece[], source: Source, { snapshot }: Execution): readonly Dimension[] {
    if (this.spec.searchDimensions.length > 0) return this.spec.searchDimensions;
    const names = splitIntoRuns(pieces, packFileOf).flatMap(([piece]) =>
      piece.segment ? snapshot.packOf(piece.segment).provenance.dimensions : source.columnsOf(piece),
    );
    return [...new Set(names)].filter((name) => name !== TIME_COLUMN).map(dimensionNamed);
  }

  /** A segment that lacks the column is not searched, even for null. To Druid, one with only null strings lacks it. */
  private piecesWith(name: string, pieces: readonly Piece[], source: Source, execution: Execution): readonly Piece[] {
    if (this.spec.virtualColumns.some((virtual) => virtual.name === name)) return pieces;
    return splitIntoRuns(pieces, packFileOf).flatMap((run) => {
      const [{ segment: first }] = run;
      const stored = first && execution.snapshot.packOf(first).table(execution.scope).columns.get(name)?.vector();
      if (!stored || !this.spec.dataSource.tables) return source.columnsOf(run[0]).includes(name) ? run : [];
      if (isArray(stored.type)) {
        throw invalidInput('searchDimensions', `"${name}" is an array; list only dimensions of strings or numbers`);
      }
      if (isComplex(stored.type)) return [];
      return stored.kind === 'numbers' ? run : run.filter(({ segment }) => segment && !isAllNull(stored, segment));
    });
  }

  private countedMatches(dimension: Dimension, rows: Plan): Plan {
    const value = { name: ' value', expr: dimension.values };
    const matching = matchingRows(rows, this.spec);
    const values: Plan = { kind: 'unnest', input: matching, column: value, grouping: true, distinct: true };
    const asText = cast(dimension.extract(column(value.name)), 'STRING');
    const input: Plan = {
      kind: 'aggregate',
      input: filtered(values, this.spec.query(asText)),
      keys: [{ name: 'value', expr: asText }],
      folds: [{ name: 'count', fold: { kind: 'count' } }],
    };
    return { kind: 'sort', input, keys: [{ expr: column('value') }] };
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

const startOf = ({ segment }: Piece) => (segment?.interval ?? ETERNITY).start;
const packFileOf = ({ segment }: Piece) => segment?.pack;
