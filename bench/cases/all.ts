import type { Database } from '../loads.js';
import type { Options } from '../options.js';
import { AGGREGATOR_CASES } from './aggregators.js';
import type { Case } from './case.js';
import { CORE_CASES } from './core.js';
import { DATASOURCE_CASES } from './datasources.js';
import { DIMENSION_CASES } from './dimensions.js';
import { EXPRESSION_CASES } from './expressions.js';
import { FILTER_CASES } from './filters.js';
import { METRIC_CASES } from './metrics.js';
import { QUERY_OPTION_CASES } from './query-options.js';
import { RELATIONAL_CASES } from './relational.js';

const CASES = [
  ...CORE_CASES,
  ...FILTER_CASES,
  ...DIMENSION_CASES,
  ...EXPRESSION_CASES,
  ...AGGREGATOR_CASES,
  ...DATASOURCE_CASES,
  ...QUERY_OPTION_CASES,
  ...RELATIONAL_CASES,
  ...METRIC_CASES,
];

export interface Workload {
  database: Database;
  cases: Case[];
}

/** The selected cases by database, so that one database is open at a time. */
export function workloadsOf(
  rows: number,
  options: Options,
  isWanted: (each: Case) => boolean = () => true,
): Workload[] {
  const groups = Map.groupBy(CASES.filter(options.isSelected).filter(isWanted), ({ database }) => database);
  return Array.from(groups, ([name, cases]) => ({ database: { name, rows }, cases }));
}
