/** Completes the strings of a native query: the names of its fields, and by the field, their values. */
import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { columnsIn, dataSources } from '../api/catalog.js';

const wordsOf = (list: string) => list.trim().split(/\s+/);

const FIELDS = wordsOf(`
  queryType dataSource intervals granularity filter aggregations postAggregations virtualColumns dimension dimensions
  metric threshold having limitSpec columns limit offset order direction descending context type name fieldName field
  fields column value values matchValue matchValueType lower upper expression outputName outputType resultFormat`);
const VALUES_BY_FIELD = new Map(
  Object.entries({
    queryType: 'timeseries topN groupBy scan search timeBoundary segmentMetadata dataSourceMetadata',
    granularity: 'all none second minute fifteen_minute thirty_minute hour day week month quarter year',
    order: 'ascending descending none',
    direction: 'ascending descending',
    type: `count longSum longMin longMax doubleSum doubleMin doubleMax hyperUnique cardinality filtered equals range
      null in like regex selector bound and or not expression arithmetic fieldAccess constant default`,
  }).map(([field, list]) => [field, wordsOf(list)]),
);
/** The field whose value, or list of values, the cursor is in. */
const FIELD_BEFORE = /"(\w+)"\s*:\s*(?:\[\s*(?:"[^"]*"\s*,\s*)*)?$/;
const CHARACTERS_LOOKED_BACK = 2000;

export function completeJson(context: CompletionContext): CompletionResult | null {
  const { state, pos } = context;
  const line = state.sliceDoc(state.doc.lineAt(pos).from, pos);
  const isInString = line.replace(/\\./g, '').split('"').length % 2 === 0;
  const typed = isInString && context.matchBefore(/"[^"]*/);
  if (!typed) return null;
  const field = FIELD_BEFORE.exec(state.sliceDoc(Math.max(0, typed.from - CHARACTERS_LOOKED_BACK), typed.from))?.[1];
  const options = candidatesFor(field, state.doc.toString()).map((option) => ({
    ...option,
    apply: JSON.stringify(option.label).slice(1, -1),
  }));
  return { from: typed.from + 1, options, validFor: /^[^"]*$/ };
}

function candidatesFor(field: string | undefined, text: string): { label: string; type: string; detail?: string }[] {
  const words = field === undefined ? FIELDS : VALUES_BY_FIELD.get(field);
  if (words) return words.map((label) => ({ label, type: 'keyword' }));
  if (field === 'dataSource') return (dataSources.value ?? []).map(({ name }) => ({ label: name, type: 'table' }));
  if (!/^(dimensions?|columns?|fieldNames?|fields)$/.test(field ?? '')) return [];
  return columnsIn(text).map(({ name, type }) => ({ label: name, type: 'column', detail: type }));
}
