import type { Feature } from '../feature.js';
import { aggregators } from './aggregators.js';
import { core } from './core.js';
import { datasources } from './datasources.js';
import { dimensions } from './dimensions.js';
import { expressions } from './expressions.js';
import { extraction } from './extraction.js';
import { filters } from './filters.js';
import { ingestion } from './ingestion.js';
import { lookups } from './lookups.js';
import { nested } from './nested.js';
import { options } from './options.js';
import { postAggregators } from './post-aggregators.js';
import { sketches } from './sketches.js';
import { virtualColumns } from './virtual-columns.js';

/** Hooks run in this order: a datasource decides which columns the later groups can use. */
const FEATURES: Record<string, Feature> = {
  core,
  datasources,
  lookups,
  ingestion,
  nested,
  'virtual-columns': virtualColumns,
  expressions,
  filters,
  extraction,
  dimensions,
  aggregators,
  'post-aggregators': postAggregators,
  sketches,
  options,
};

export const FEATURE_NAMES = Object.keys(FEATURES);

/** The named groups, and always the core. */
export function selectFeatures(names: string[]): Feature[] {
  const unknown = names.find((name) => !FEATURE_NAMES.includes(name));
  if (unknown) throw new Error(`No feature group is named "${unknown}"; use ${FEATURE_NAMES.join(', ')}`);
  return FEATURE_NAMES.filter((name) => name === 'core' || names.includes(name)).map((name) => FEATURES[name]);
}
