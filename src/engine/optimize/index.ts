/** Rewrites a plan as one that gives the same rows with less work. */
import type { Plan } from '../plan.js';
import { prune } from './prune.js';
import { pushFilters } from './push-filters.js';

/** `columns` are those that the caller will read. Column names must be unique across the sides of each join. */
export function optimize(plan: Plan, columns: Iterable<string>): Plan {
  return prune(pushFilters(plan, []), new Set(columns), true);
}
