import { type Draft, SCALAR } from '../draft.js';
import type { Feature } from '../feature.js';
import { ALL_TIME, TABLE } from '../request.js';
import { favour, takesVirtualColumns } from './virtual-columns.js';

const SHADES = {
  type: 'inline',
  columnNames: ['key', 'rank', 'shade'],
  columnTypes: ['STRING', 'LONG', 'STRING'],
  rows: [
    ['red', 1, 'a'],
    ['red', 2, 'b'],
    ['a', 2, ''],
    ['1', 10, null],
    [null, null, 'a'],
  ],
};

/** Up to four columns, which become all that the outer query can see. */
function narrow(draft: Draft) {
  const scalars = draft.table.columns.filter((column) => SCALAR.includes(column.kind));
  draft.columns = draft.some(scalars, 2, 4);
  return draft.columns;
}

function inline(draft: Draft) {
  const columns = narrow(draft);
  // Druid crashes on an inline time that fits 32 bits.
  const wideTimes = draft.table.times.filter((time) => Math.abs(time) > 2 ** 31);
  const times = draft.some(wideTimes, 0, 6).sort((a, b) => a - b);
  return {
    type: 'inline',
    columnNames: ['__time', ...columns.map((column) => column.name)],
    columnTypes: ['LONG', ...columns.map((column) => column.kind.toUpperCase())],
    rows: times.map((time) => [time, ...columns.map((column) => draft.value(column))]),
  };
}

function subquery(draft: Draft) {
  const source = { dataSource: TABLE, intervals: [ALL_TIME], filter: draft.maybe(0.4, () => draft.make('filter')) };
  const dimensions = narrow(draft).map(({ name, kind }) => ({
    type: 'default',
    dimension: name,
    outputType: kind.toUpperCase(),
  }));
  favour(draft, 'rows', 'long');
  const aggregations = [{ type: 'count', name: 'rows' }];
  return { type: 'query', query: { queryType: 'groupBy', ...source, granularity: 'all', dimensions, aggregations } };
}

function join(draft: Draft) {
  favour(draft, 'j.shade', 'string');
  favour(draft, 'j.rank', 'long');
  return {
    type: 'join',
    left: TABLE,
    right: SHADES,
    rightPrefix: 'j.',
    condition: draft.pick(['color == "j.key"', 'word == "j.key"', 'small == "j.rank"', 'numeral == "j.rank"', '1']),
    joinType: draft.pick(['INNER', 'LEFT']),
  };
}

function unnest(draft: Draft) {
  const expression = draft.pick(['"tags"', 'array(color, word)', "string_to_array(word, ' ')"]);
  const outputType = expression === '"tags"' ? 'STRING' : 'ARRAY<STRING>';
  favour(draft, 'item', 'string');
  return {
    type: 'unnest',
    base: TABLE,
    virtualColumn: { type: 'expression', name: 'item', expression, outputType },
    unnestFilter: draft.optional({ type: 'in', dimension: 'item', values: ['a', 'red', null] }),
  };
}

const union = (draft: Draft) => ({ type: 'union', dataSources: [TABLE, draft.pick([TABLE, 'no_such_table'])] });

export const datasources: Feature = {
  prepareQuery(draft, query) {
    if (!takesVirtualColumns(query) || draft.chance(0.6)) return;
    query.dataSource = draft.pick([inline, subquery, join, unnest, union])(draft);
  },
};
