/** The segmentMetadata query: the columns of each segment, and how it was loaded. */
import * as v from 'valibot';
import { sumOf } from '../../base/collections.js';
import { compareScalars } from '../../base/compare.js';
import { invalidInput } from '../../base/errors.js';
import { byType, flag, oneOf, text, variant } from '../../base/schema.js';
import type { Execution } from '../../engine/execution.js';
import { hashOfText, inHashOrder } from '../../expression/functions/hash-order.js';
import type { Segment } from '../../store/catalog.js';
import type { Timeline } from '../../store/timeline.js';
import { condense, formatInterval, type Interval } from '../../time/interval.js';
import { intervalsSchema } from '../../time/schema.js';
import { dataSourceSchema } from '../data-source.js';
import { contextSchema, type NativeQuery } from '../native-query.js';
import { jsonRows, type Rows } from '../shape.js';
import { ANALYSIS_TYPES, type Analysis, type AnalysisType } from './analysis.js';
import { analyze } from './analyze.js';
import { MERGE_STRATEGIES, mergeAnalyses } from './merge.js';

type Includes = (column: string) => boolean;

const toIncludeSchema = byType(
  { noun: 'column selection' },
  {
    all: variant('Every column.', {}, (): Includes => () => true),
    none: variant('No column.', {}, (): Includes => () => false),
    list: variant('The listed columns.', { columns: v.array(text) }, ({ columns }): Includes => {
      const listed = new Set(columns);
      return (column) => listed.has(column);
    }),
  },
);

const FIELDS = {
  dataSource: v.lazy(() => dataSourceSchema),
  intervals: v.nullish(intervalsSchema),
  usingDefaultInterval: v.nullish(flag, false),
  toInclude: v.nullish(toIncludeSchema, { type: 'all' }),
  merge: v.nullish(flag, false),
  analysisTypes: v.nullish(v.array(oneOf(ANALYSIS_TYPES)), ['cardinality', 'interval', 'minmax']),
  aggregatorMergeStrategy: v.nullish(oneOf(MERGE_STRATEGIES)),
  lenientAggregatorMerge: v.nullish(flag),
  context: contextSchema,
};
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

const DEFAULT_HISTORY_MILLIS = 7 * 24 * 60 * 60 * 1000;

export const segmentMetadata = variant('Describes the columns of each segment.', FIELDS, (spec): NativeQuery => {
  const { tables } = spec.dataSource;
  if (!tables) throw invalidInput('dataSource', 'a segmentMetadata query only supports table or union datasources');
  if (spec.aggregatorMergeStrategy && typeof spec.lenientAggregatorMerge === 'boolean') {
    throw invalidInput('lenientAggregatorMerge', 'it cannot be set beside aggregatorMergeStrategy; leave it out');
  }
  return { queryType: 'segmentMetadata', context: spec.context, run: (execution) => run(tables, spec, execution) };
});

async function* run(tables: readonly string[], spec: Spec, execution: Execution): AsyncGenerator<Rows> {
  const types = new Set(spec.analysisTypes);
  const segments = [...new Set(tables)].flatMap((table) => segmentsOf(table, spec, execution.snapshot.timeline));
  const analyses = await analyze(segments, { types, includes: spec.toInclude }, execution);
  analyses.sort((a, b) => compareScalars(a.id, b.id));
  const strategy = spec.aggregatorMergeStrategy ?? (spec.lenientAggregatorMerge ? 'lenient' : 'strict');
  const reported = spec.merge && analyses.length > 1 ? [mergeAnalyses(analyses, strategy)] : analyses;
  yield jsonRows(reported.map((analysis) => report(analysis, types)));
}

/** By default, those of the week before the end of the newest. */
function segmentsOf(table: string, { intervals, usingDefaultInterval }: Spec, timeline: Timeline): Segment[] {
  if (intervals && !usingDefaultInterval) return timeline.segments(table, intervals);
  const slices = timeline.slices(table, intervals ?? undefined);
  const isRecent = ({ end }: Interval) => end > slices[slices.length - 1].interval.end - DEFAULT_HISTORY_MILLIS;
  return [...new Set(slices.filter(({ interval }) => isRecent(interval)).map(({ segment }) => segment))];
}

function report(analysis: Analysis, types: ReadonlySet<AnalysisType>) {
  const { id, segments, columns, size, aggregators } = analysis;
  // Druid fills its hash map in order of name, which decides between keys that collide.
  const byName = [...(aggregators ?? [])].sort(([a], [b]) => (a < b ? -1 : 1));
  const ifAsked = (type: AnalysisType & keyof Analysis) => (types.has(type) ? analysis[type] : null);
  return {
    id,
    intervals: types.has('interval') ? condense(segments.map(({ interval }) => interval)).map(formatInterval) : null,
    columns,
    size,
    numRows: sumOf(segments, ({ rowCount }) => rowCount),
    aggregators:
      types.has('aggregators') && aggregators ? new Map(inHashOrder(byName, ([name]) => hashOfText(name))) : null,
    // No segment has projections.
    ...(types.has('projections') && { projections: null }),
    timestampSpec: ifAsked('timestampSpec'),
    queryGranularity: ifAsked('queryGranularity'),
    rollup: ifAsked('rollup'),
  };
}
