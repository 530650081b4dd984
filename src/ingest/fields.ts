/** Which fields of the input a spec reads. Readers skip all others. */
import type { Aggregator } from '../aggregate/aggregator.js';
import { mapFold } from '../aggregate/fold.js';
import { isNumeric } from '../base/types.js';
import { columnsOf } from '../expression/expr.js';
import { discoversByRow } from './presence.js';
import type { IngestSpec, TimestampSpec } from './spec/spec.js';

/**
 * Which text a reader may turn into a number, because every use of the field would do the same. A long dimension
 * refuses the text `1.5` and truncates the number, so it takes only `integers`.
 */
export type NumbersInText = 'none' | 'integers' | 'all';

export interface FieldSelection {
  readonly timestamp: TimestampSpec;
  readonly named: ReadonlyMap<string, NumbersInText>;
  /** When present, every other field is read too, apart from these. */
  readonly allExcept?: ReadonlySet<string>;
  /** The named fields that are string dimensions, and that no expression reads. */
  readonly textFields: ReadonlySet<string>;
  /** Whether the other fields become string dimensions. */
  readonly discoversText: boolean;
  /** Whether a null that a row spells out must be told from a field that it leaves out. */
  readonly marksNulls?: boolean;
}

export function fieldsOfMetric({ folds }: Aggregator): string[] {
  const names: string[] = [];
  for (const fold of folds) {
    mapFold(fold, (expr) => {
      names.push(...columnsOf(expr));
      return expr;
    });
  }
  return names;
}

export function selectFields(spec: IngestSpec): FieldSelection {
  const named = new Map<string, NumbersInText>();
  const use = (name: string, numbers: NumbersInText) => {
    const other = named.get(name) ?? 'all';
    named.set(name, other === 'all' || numbers === 'none' ? numbers : other);
  };
  for (const { name, type } of spec.dimensions) {
    if (type === 'STRING' || type === 'auto') use(name, 'none');
    else use(name, type === 'LONG' ? 'integers' : 'all');
  }
  for (const metric of spec.metrics) {
    const { name: field, type } = metric.field ?? {};
    for (const name of fieldsOfMetric(metric)) use(name, name === field && type && isNumeric(type) ? 'all' : 'none');
  }
  const expressions = [...spec.transforms.map(({ expr }) => expr), ...(spec.filter ? [spec.filter.condition] : [])];
  for (const expr of expressions) for (const name of columnsOf(expr)) use(name, 'none');
  if (spec.partitioning.type !== 'dynamic') for (const name of spec.partitioning.dimensions) use(name, 'none');
  const textFields = new Set(spec.dimensions.filter(({ type }) => type === 'STRING').map(({ name }) => name));
  for (const expr of expressions) for (const name of columnsOf(expr)) textFields.delete(name);
  const { timestamp, discovery } = spec;
  const allExcept = discovery && new Set(discovery.exclusions);
  const discoversText = discovery?.type === 'STRING';
  return { timestamp, named, allExcept, textFields, discoversText, marksNulls: discoversByRow(spec) };
}
