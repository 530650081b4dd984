/** Whole SQL requests, and the feature groups that they are drawn from. */
import { stringifyJson } from '../../../../src/base/json.js';
import { misplacesATime } from '../../granularity-faults.js';
import { ZONES } from '../draft.js';
import { selectFeatures } from '../features/index.js';
import { makeTable, type Table } from '../table.js';
import { type Fragment, parametersOf, smallerFragments, sql, textOf } from './fragment.js';
import { ARRAYS, CORE, type Grammar, JSON_FUNCTIONS, LOOKUPS, MATH, MULTI_VALUE, STRINGS, TIME } from './grammar.js';
import { distinct, grouped, groupingSets, projection, type Source, scan, totals, windowed } from './select.js';
import {
  commonTable,
  commonTableTwice,
  correlated,
  join,
  lookupJoin,
  semiJoin,
  subquery,
  table,
  union,
  unnest,
  values,
  valuesJoin,
} from './source.js';
import { mergeLists, Writer } from './writer.js';

export interface Statement {
  select: Fragment;
  /** The other fields of the request. */
  options: Record<string, unknown>;
}

interface Group {
  grammar?: Grammar;
  sources?: ((writer: Writer) => Source)[];
  selects?: ((writer: Writer, source: Source) => Fragment)[];
  options?(writer: Writer): object;
}

const groupedSelect = (writer: Writer, source: Source) => grouped(writer, source).select;

function unionAll(writer: Writer, source: Source): Fragment {
  const first = projection(writer, source);
  const types = first.items.map(({ type }) => type);
  return sql`${first.select} UNION ALL ${projection(writer, table(writer), types).select}`;
}

const GROUPS: Record<string, Group> = {
  core: {
    grammar: CORE,
    sources: Array(8).fill(table),
    selects: [scan, scan, scan, scan, groupedSelect, groupedSelect, groupedSelect, totals, totals, distinct],
  },
  math: { grammar: MATH },
  strings: { grammar: STRINGS },
  time: { grammar: TIME },
  arrays: { grammar: ARRAYS },
  'multi-value': { grammar: MULTI_VALUE },
  json: { grammar: JSON_FUNCTIONS },
  lookups: { grammar: LOOKUPS, sources: [lookupJoin] },
  joins: { sources: [join] },
  subqueries: { sources: [subquery, subquery, semiJoin] },
  correlations: { sources: [correlated] },
  'common-tables': { sources: [commonTable, commonTableTwice] },
  values: { sources: [values, valuesJoin] },
  unions: { sources: [union], selects: [unionAll] },
  unnest: { sources: [unnest] },
  'grouping-sets': { selects: [groupingSets] },
  windows: { selects: [windowed, windowed] },
  parameters: {},
  context: {
    options: (writer) => ({
      context: {
        sqlTimeZone: writer.maybe(0.25, () => writer.pick(ZONES)),
        sqlStringifyArrays: writer.maybe(0.15, () => false),
        useApproximateCountDistinct: writer.maybe(0.1, () => false),
      },
    }),
  },
  formats: {
    options: (writer) => writer.maybe(0.3, () => ({ resultFormat: writer.pick(OTHER_FORMATS) })) ?? {},
  },
};

const OTHER_FORMATS = ['object', 'objectLines', 'arrayLines', 'csv'];
export const WITH_TYPES = { resultFormat: 'array', header: true, typesHeader: true, sqlTypesHeader: true };

export const SQL_GROUP_NAMES = Object.keys(GROUPS);

/** The native feature groups that give a table the columns and the lookup that statements use. */
export const SQL_TABLE_FEATURES = selectFeatures(['nested', 'lookups']);

/** SQL refuses a column that no segment has. So the load that has every column comes last, where none replaces it. */
export function makeSqlTable(seed: string): Table {
  const { loads, ...rest } = makeTable(seed, SQL_TABLE_FEATURES);
  // Druid can fail to load such a table, and then none of its statements would be asked.
  if (misplacesATime({}, { loads, ...rest })) return makeSqlTable(`${seed} again`);
  const [complete, ...partial] = loads;
  const metrics = rest.columns.filter(({ metric }) => metric);
  complete.spec.dataSchema.metricsSpec = metrics.map(({ name, metric }) => ({ name, ...metric }));
  return { ...rest, loads: [...partial, complete] };
}

/** Draws from the named groups, and always from the core. */
export function makeStatement(seed: string, data: Table, names: string[]): Statement {
  const unknown = names.find((name) => !GROUPS[name]);
  if (unknown) throw new Error(`No SQL feature group is named "${unknown}"; use ${SQL_GROUP_NAMES.join(', ')}`);
  const groups = SQL_GROUP_NAMES.filter((name) => name === 'core' || names.includes(name)).map((name) => GROUPS[name]);
  const writer = new Writer(seed, data, mergeLists(...groups.map((group) => group.grammar ?? {})), names);
  const source = writer.pick(groups.flatMap((group) => group.sources ?? []))(writer);
  const body = writer.pick(groups.flatMap((group) => group.selects ?? []))(writer, source);
  const select = sql`${source.commonTables ?? ''}${body}`;
  return { select, options: Object.assign({}, WITH_TYPES, ...groups.map((group) => group.options?.(writer))) };
}

export function statementText({ select, options }: Statement): string {
  const parameters = parametersOf(select);
  return stringifyJson({
    query: textOf(select),
    ...options,
    parameters: parameters.length > 0 ? parameters : undefined,
  });
}

export function* smallerStatements({ select, options }: Statement): Generator<Statement> {
  if (stringifyJson(options.context ?? {}) !== '{}') yield { select, options: { ...options, context: undefined } };
  for (const smaller of smallerFragments(select)) yield { select: smaller, options };
}
