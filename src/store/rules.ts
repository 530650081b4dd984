/** Retention rules. The first rule that applies to a segment decides, and a drop rule marks it unused. */
import { contains, ETERNITY, type Interval, overlaps, parseInterval } from '../time/interval.js';
import { addPeriod, parsePeriod } from '../time/period.js';
import { UTC } from '../time/zone.js';
import { type Catalog, entriesOf, isUsed, type SegmentEntry } from './catalog.js';
import { markUnused } from './usage.js';

/** The datasource whose rules follow those of every other. */
export const DEFAULT_RULES_NAME = '_default';
export const DEFAULT_REPLICANTS = { _default_tier: 2 };

type Action = 'load' | 'broadcast' | 'drop';

/** In Druid's form. Replicas and tiers are kept and shown, and mean nothing in one process. */
export type Rule = { readonly tieredReplicants?: object; readonly useDefaultTierForNull?: boolean } & (
  | { readonly type: `${Action}Forever` }
  | { readonly type: `${Action}ByInterval`; readonly interval: string }
  | { readonly type: `${Action}ByPeriod`; readonly period: string; readonly includeFuture: boolean }
  | { readonly type: 'dropBeforeByPeriod'; readonly period: string }
);

export interface RuleChange {
  readonly dataSource: string;
  readonly rules: readonly Rule[];
  readonly time: number;
  readonly author: string;
  readonly comment: string;
}

const KEEP_EVERYTHING: Rule = {
  tieredReplicants: DEFAULT_REPLICANTS,
  useDefaultTierForNull: true,
  type: 'loadForever',
};
const MOST_CHANGES_PER_DATA_SOURCE = 20;

/** A datasource's own rules. */
export function rulesOf({ ruleChanges }: Catalog, dataSource: string): readonly Rule[] {
  const latest = ruleChanges.find((change) => change.dataSource === dataSource);
  return latest?.rules ?? (dataSource === DEFAULT_RULES_NAME ? [KEEP_EVERYTHING] : []);
}

export function rulesWithDefaults(catalog: Catalog, dataSource: string): Rule[] {
  return [...rulesOf(catalog, dataSource), ...rulesOf(catalog, DEFAULT_RULES_NAME)];
}

/** Sets the rules and applies them. As in Druid, a new load rule does not bring back what an old rule dropped. */
export function withRules(catalog: Catalog, change: RuleChange): Catalog {
  const { dataSource, time } = change;
  const earlier = catalog.ruleChanges.filter((other) => other.dataSource === dataSource);
  const forgotten = earlier.slice(MOST_CHANGES_PER_DATA_SOURCE - 1);
  const ruleChanges = [change, ...catalog.ruleChanges.filter((other) => !forgotten.includes(other))];
  const changed = { ...catalog, ruleChanges };
  const affected = dataSource === DEFAULT_RULES_NAME ? catalog.segments.map((entry) => entry.dataSource) : [dataSource];
  return applyRules(changed, affected, time);
}

export function applyRules(catalog: Catalog, dataSources: readonly string[], now: number): Catalog {
  const dropped = [...new Set(dataSources)].flatMap((name) => droppedByRules(catalog, name, now));
  return dropped.length === 0 ? catalog : markUnused(catalog, dropped, now);
}

export function droppedByRules(catalog: Catalog, dataSource: string, now: number): SegmentEntry[] {
  const rules = rulesWithDefaults(catalog, dataSource).map((rule) => ({
    drops: rule.type.startsWith('drop'),
    span: spanOf(rule, now),
  }));
  // A segment that straddles a rule's edge is kept: a load rule needs only to touch it, and a drop rule to hold it.
  const isDropped = ({ interval }: SegmentEntry) =>
    rules.find(({ drops, span }) => (drops ? contains(span, interval) : overlaps(span, interval)))?.drops;
  return entriesOf(catalog, dataSource).filter(isUsed).filter(isDropped);
}

function spanOf(rule: Rule, now: number): Interval {
  if ('interval' in rule) return parseInterval(rule.interval);
  if (!('period' in rule)) return ETERNITY;
  const periodAgo = addPeriod(now, parsePeriod(rule.period), -1, UTC);
  if (rule.type === 'dropBeforeByPeriod') return { start: ETERNITY.start, end: periodAgo };
  return { start: periodAgo, end: rule.includeFuture ? ETERNITY.end : now };
}
