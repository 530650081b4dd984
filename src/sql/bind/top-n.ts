/** Druid runs some statements as a topN, which ranks null in a way of its own, and may be approximate. */
import { isDeepStrictEqual } from 'node:util';
import { isArray, isComplex, isNumeric } from '../../base/types.js';
import type { Plan, SortKey } from '../../engine/plan.js';
import { isNull } from '../../expression/expr.js';
import { nativeTypeOf, type Typed } from '../types.js';
import type { Page } from './ordering.js';
import type { Settings } from './settings.js';

const LARGEST_TOP_N = 100_000;

/** A statement that groups a table by one key, has no HAVING, and orders the groups by one value. */
export interface Ranking {
  readonly groups: Plan;
  readonly key: Typed;
  readonly rankedBy: Typed;
  readonly order: SortKey;
}

/** The groups and their order, if Druid would choose a topN. */
export function asTopN(
  { groups, key, rankedBy, order }: Ranking,
  { count, offset }: Page,
  settings: Settings,
): { readonly plan: Plan; readonly order: SortKey[] } | undefined {
  const keyType = nativeTypeOf(key.type);
  if (offset > 0 || count > LARGEST_TOP_N || isArray(keyType) || isComplex(keyType)) return undefined;
  if (isDeepStrictEqual(rankedBy.expr, key.expr)) {
    if (!settings.useLexicographicTopN) return undefined;
    return { plan: groups, order: [{ expr: isNull(order.expr), descending: true }, order] };
  }
  if (!settings.useApproximateTopN) return undefined;
  const mostRows = Math.max(count, settings.minTopNThreshold);
  const problem = `The statement ranks more than ${mostRows} groups across several segments`;
  const message = `${problem}, so Druid's topN may differ; set context.useApproximateTopN to false`;
  const warning = { code: 'approximate-top-n', message } as const;
  return {
    plan: { kind: 'watch', input: groups, mostRows, warning, needsSeveralSegments: true },
    order: [{ ...order, nullsLast: isNumeric(nativeTypeOf(rankedBy.type)) }],
  };
}
