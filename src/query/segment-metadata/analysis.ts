/** What a segmentMetadata query can be asked for, and what it reports. */
import type { Json } from '../../base/json.js';
import type { Segment } from '../../store/catalog.js';

export const ANALYSIS_TYPES = [
  'cardinality',
  'interval',
  'minmax',
  'size',
  'timestampSpec',
  'queryGranularity',
  'aggregators',
  'rollup',
  'projections',
] as const;

export type AnalysisType = (typeof ANALYSIS_TYPES)[number];

export interface ColumnAnalysis {
  typeSignature: string;
  type: string;
  hasMultipleValues: boolean;
  hasNulls: boolean;
  /** An estimate of the bytes that the values would take as text. */
  size: number;
  cardinality: number | null;
  minValue: string | null;
  maxValue: string | null;
  errorMessage: string | null;
}

/** Of one segment, or of several that have been merged. */
export interface Analysis {
  readonly id: string;
  readonly segments: readonly Segment[];
  readonly columns: ReadonlyMap<string, ColumnAnalysis>;
  readonly size: number;
  readonly aggregators: ReadonlyMap<string, Json> | null;
  readonly timestampSpec: Json;
  readonly queryGranularity: Json;
  readonly rollup: boolean | null;
}

/** A string column of which nothing is known, with its keys in Druid's order. */
export const BLANK_COLUMN: Readonly<ColumnAnalysis> = {
  typeSignature: 'STRING',
  type: 'STRING',
  hasMultipleValues: false,
  hasNulls: false,
  size: 0,
  cardinality: null,
  minValue: null,
  maxValue: null,
  errorMessage: null,
};
