import type { Draft } from './draft.js';
import type { Random } from './random.js';

export type ColumnKind = 'string' | 'multi' | 'long' | 'float' | 'double' | 'array' | 'json' | 'sketch';

export interface Column {
  name: string;
  kind: ColumnKind;
  /** What its cells hold, and so what filters look for. */
  values: unknown[];
  /** How it is stored: as a dimension or as a metric. Columns that a query derives have neither. */
  dimension?: object;
  metric?: object;
  /** Adding its values as floating point loses at most the last digits, in any order. */
  summable?: boolean;
}

/** Makes one part of a query. `argument` is a name for an aggregator, and the aggregators for what reads them. */
export type Production = (draft: Draft, argument?) => unknown;

export type Slot =
  'filter' | 'extractionFn' | 'dimension' | 'aggregator' | 'postAggregator' | 'having' | 'topNMetric' | 'granularity';

/** A group of Druid's features that can be switched on as a whole. Its productions join those of the other groups. */
export interface Feature extends Partial<Record<Slot, Production[]>> {
  columns?: Column[];
  lookups?: Record<string, Record<string, string>>;
  /** Changes a task's spec. `index` counts the table's tasks from 0. */
  refineLoad?(random: Random, spec, index: number): void;
  /** Runs before the query's parts are drawn, and may change the columns that they see. */
  prepareQuery?(draft: Draft, query): void;
  refineQuery?(draft: Draft, query): void;
}
