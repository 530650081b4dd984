/** `auto` columns: scalars, arrays, mixed types and nested objects. */
import type { Draft } from '../draft.js';
import type { Feature } from '../feature.js';
import { addVirtualColumn, takesVirtualColumns } from './virtual-columns.js';

const AUTO = { type: 'auto' };
const ARRAYS = {
  labels: { element: 'STRING', values: [null, [], ['a'], ['b', 'a', 'b'], ['', null], ['é', '1']] },
  scores: { element: 'LONG', values: [null, [], [1], [2, 1], [1, null, 10], [2n ** 53n + 1n]] },
  weights: { element: 'DOUBLE', values: [null, [0.5], [1.5, 2], [null, 0.1]] },
};
const DOCUMENTS = [
  null,
  {},
  { x: 1, y: 'a' },
  { x: 2.5, y: '', inner: { z: 2 } },
  { x: '1', list: [1, 2] },
  { y: null, list: ['a', 'b'], inner: { z: 'b' } },
  { list: [{ x: 1 }, { x: 2 }] },
];
const PATHS = ['$.x', '$.y', '$.inner.z', '$.list[0]', '$.list[1].x', '$.nothing'];

function arrayColumn(draft: Draft) {
  const [name, { element, values }] = draft.pick(Object.entries(ARRAYS));
  return { name, element, type: `ARRAY<${element}>`, arrays: values.filter((value) => value !== null) };
}

function nestedField(draft: Draft, query): void {
  const kind = draft.pick(['string', 'long', 'double'] as const);
  const path = draft.pick(PATHS);
  const type = kind.toUpperCase();
  const definition = draft.pick([
    { type: 'nested-field', columnName: 'doc', path, expectedType: type },
    { type: 'expression', expression: `json_value(doc, '${path}', '${type}')`, outputType: type },
  ]);
  addVirtualColumn(draft, query, kind, definition);
}

function nestedText(draft: Draft, query): void {
  const expression = draft.pick([
    "to_json_string(json_query(doc, '$.list'))",
    "array_to_string(json_keys(doc, '$'), ',')",
    "to_json_string(json_object('k', color))",
    "array_to_string(labels, '|')",
    'array_offset(labels, 1)',
  ]);
  addVirtualColumn(draft, query, 'string', { type: 'expression', expression, outputType: 'STRING' });
}

export const nested: Feature = {
  columns: [
    { name: 'autoText', kind: 'string', values: [null, '', 'a', 'b', '1'], dimension: AUTO },
    { name: 'autoLong', kind: 'long', values: [null, 0, 1, 2, -3], dimension: AUTO, summable: true },
    { name: 'autoDouble', kind: 'double', values: [null, 0.5, 2, -1.25], dimension: AUTO, summable: true },
    { name: 'mixed', kind: 'string', values: [null, 'a', 1, 2.5, '2'], dimension: AUTO },
    ...Object.entries(ARRAYS).map(([name, { values }]) => ({ name, kind: 'array' as const, values, dimension: AUTO })),
    { name: 'doc', kind: 'json', values: DOCUMENTS, dimension: AUTO },
  ],
  filter: [
    (draft) => ({ type: 'null', column: draft.name(['array', 'json']) }),
    (draft) => {
      const { name, type, arrays } = arrayColumn(draft);
      const array = draft.pick(arrays);
      const test = draft.pick([
        { type: 'equals', matchValue: array },
        { type: 'range', lower: array, lowerOpen: draft.chance() },
      ]);
      return { ...test, column: name, matchValueType: type };
    },
    (draft) => {
      const { name, element, arrays } = arrayColumn(draft);
      const elementMatchValue = draft.pick(arrays.flat());
      return { type: 'arrayContainsElement', column: name, elementMatchValueType: element, elementMatchValue };
    },
  ],
  prepareQuery(draft, query) {
    if (takesVirtualColumns(query) && draft.chance(0.4))
      draft.pick([nestedField, nestedField, nestedText])(draft, query);
  },
  refineQuery(draft, query) {
    // Druid cannot search arrays, which a search of every dimension would include.
    if (query.queryType === 'search') query.searchDimensions ??= ['autoText', 'mixed'];
    if (query.queryType !== 'groupBy' || draft.chance(0.75)) return;
    const { name, type } = arrayColumn(draft);
    query.dimensions.push({ type: 'default', dimension: name, outputName: 'array', outputType: type });
  },
};
