import { type Draft, SCALAR, TEXT } from '../draft.js';
import type { ColumnKind, Feature } from '../feature.js';

const LIKELY_VALUES = [null, '', 'a', 'b', '1'];
const LIKELY_NUMBERS = [null, 0, 1, 2];

export const takesVirtualColumns = (query) => ['timeseries', 'topN', 'groupBy', 'scan'].includes(query.queryType);

/** Makes a new column as likely to be picked as several stored ones, so that the query does use it. */
export function favour(draft: Draft, name: string, kind: ColumnKind): void {
  const column = { name, kind, values: TEXT.includes(kind) ? LIKELY_VALUES : LIKELY_NUMBERS };
  draft.columns.push(...Array(6).fill(column));
}

export function addVirtualColumn(draft: Draft, query, kind: ColumnKind, definition): void {
  query.virtualColumns ??= [];
  const name = `virtual${query.virtualColumns.length}`;
  query.virtualColumns.push({ ...definition, [definition.type === 'nested-field' ? 'outputName' : 'name']: name });
  favour(draft, name, kind);
}

function cast(draft: Draft, query): void {
  const kind = draft.pick(SCALAR);
  const expression = `"${draft.name(SCALAR)}"`;
  addVirtualColumn(draft, query, kind, { type: 'expression', expression, outputType: kind.toUpperCase() });
}

/** A scalar function of a multi-value column applies to each value. */
function mapped(draft: Draft, query): void {
  const expression = draft.pick(["concat(tags, '!')", 'upper(tags)', 'concat(tags, color)', "nvl(tags, 'none')"]);
  addVirtualColumn(draft, query, 'multi', { type: 'expression', expression, outputType: 'STRING' });
}

function listFiltered(draft: Draft, query): void {
  addVirtualColumn(draft, query, 'multi', {
    type: 'mv-filtered',
    delegate: draft.name(TEXT),
    values: draft.some(['a', 'b', 'red', '', null], 1, 3),
    isAllowList: draft.optional(true, false),
  });
}

export const virtualColumns: Feature = {
  prepareQuery(draft, query) {
    if (takesVirtualColumns(query) && draft.chance(0.4)) draft.pick([cast, mapped, listFiltered])(draft, query);
  },
};
