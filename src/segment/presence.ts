/**
 * Druid stores no string column in a segment where it is all null, and a `bound` filter treats a missing column
 * otherwise than a null. The segments of a pack share their columns, so a scan adds hidden ones that tell the two apart.
 */

import type { Scope } from '../base/memory.js';
import { internalName } from '../base/types.js';
import { isAllNull, type RowRange } from './statistics.js';
import { type Column, once, type Table, withColumns } from './table.js';
import type { Vector } from './vector.js';

const presenceName = (name: string) => internalName(`has ${name}`);

/** Nothing is read until a filter asks. */
export function withPresence(table: Table, segments: readonly RowRange[], scope: Scope): Table {
  const presenceOf = (column: Column): Column => {
    const emptySegments = once(() => segments.filter((segment) => isAllNull(column.vector(), segment)));
    const vector = once((): Vector => {
      const values = scope.allocate(Int8Array, table.rowCount).fill(1);
      for (const { firstRow, rowCount } of emptySegments()) values.fill(0, firstRow, firstRow + rowCount);
      return { kind: 'numbers', type: 'LONG', values, range: { min: 0, max: 1 } };
    });
    return { vector, hasGaps: () => emptySegments().length > 0 };
  };
  return withColumns(
    table,
    [...table.columns].map(([name, column]) => [presenceName(name), presenceOf(column)]),
  );
}

/** The column that is 0 in the segments that lack `name`, if there are such segments. */
export function presenceColumn(table: Table, name: string): string | undefined {
  const column = table.columns.get(presenceName(name));
  return (column?.picked?.from ?? column)?.hasGaps?.() ? presenceName(name) : undefined;
}
