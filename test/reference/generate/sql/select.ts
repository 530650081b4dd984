/** SELECTs over given rows. Each has one right set of rows: a LIMIT or a frame comes with an order that has no ties. */
import { type Fragment, joined, listOf, optional, type Part, sql } from './fragment.js';
import { AGGREGATES, TIMED_AGGREGATES } from './grammar.js';
import { mergeLists, numberAs, SCALAR_TYPES, type Scope, type Writer } from './writer.js';

/** What follows FROM. Its scope has a `clock` if no two rows have the same time. */
export interface Source {
  from: Part;
  scope: Scope;
  /** The WITH clause that it needs, at the start of the statement. */
  commonTables?: Part;
}

export interface Item {
  type: string;
  value: Part;
  name: string;
}

export const scopeOf = (items: Item[], refer = (item: Item): Part => item.value): Scope =>
  mergeLists(...items.map((item) => ({ [item.type]: [refer(item)] })));

const named = ({ value, name }: Item) => sql`${value} AS ${name}`;

function clause(writer: Writer, probability: number, make: () => Part): Part {
  return writer.chance(probability) ? optional(' ', make()) : '';
}

const where = (writer: Writer, { scope }: Source) =>
  clause(writer, 0.45, () => sql`WHERE ${writer.expression('condition', scope, writer.pick([1, 1, 2]))}`);

const limit = (writer: Writer) =>
  clause(writer, 0.6, () => writer.expand('{LIMIT 3|LIMIT 10|LIMIT 1|LIMIT 4 OFFSET 2|OFFSET 3}', {}, 0));

const orderBy = (writer: Writer, keys: Part[]) =>
  sql`ORDER BY ${joined(keys.map((key) => sql`${key}${writer.pick(['', '', ' ASC', ' DESC', ' DESC'])}`))}`;

/** Never a bare number, which GROUP BY and ORDER BY would read as a position. */
function key(writer: Writer, scope: Scope, depth?: number): Item {
  const type = writer.pick(SCALAR_TYPES.filter((candidate) => scope[candidate]));
  const value = writer.expression(type, scope, depth);
  const isConstant = !Object.values(scope).some((columns) => columns.some((column) => mentions(value, column)));
  return { type, value: isConstant ? writer.pick(scope[type]) : value, name: writer.newName('k') };
}

const mentions = (whole: Part, part: Part): boolean =>
  whole === part || (typeof whole !== 'string' && whole.parts.some((inner) => mentions(inner, part)));

function aggregate(writer: Writer, { scope }: Source): Item {
  const grammar = scope.clock ? mergeLists(AGGREGATES, TIMED_AGGREGATES) : AGGREGATES;
  const choices = Object.entries(grammar).flatMap(([type, list]) => list.map((production) => ({ type, production })));
  const { type, production } = writer.pick(choices);
  const call = writer.expand(production, scope, writer.pick([0, 0, 1]));
  const takesFilter = !production.startsWith('ARRAY_LENGTH');
  const filter = clause(writer, takesFilter ? 0.2 : 0, () => writer.expand('FILTER (WHERE $condition)', scope, 1));
  // The last digits of a sum depend on the order of the rows, so nothing may be decided by them.
  return {
    type: production.includes('$addend') ? 'sum' : type,
    value: { ...sql`${call}${filter}`, standIn: numberAs(type, 'COUNT(*)') },
    name: writer.newName('a'),
  };
}

export function scan(writer: Writer, source: Source): Fragment {
  const { from, scope } = source;
  const items = writer.list(
    1,
    3,
    () => sql`${writer.shown(scope)}${clause(writer, 0.4, () => writer.newName('AS c'))}`,
  );
  const order = clause(writer, scope.clock ? 0.5 : 0, () => sql`${orderBy(writer, scope.clock)}${limit(writer)}`);
  return sql`SELECT ${listOf(items)} FROM ${from}${where(writer, source)}${order}`;
}

/** A SELECT whose columns another one can read. */
export function projection(writer: Writer, source: Source, types?: string[]): { select: Fragment; items: Item[] } {
  const items = (types ?? ['text', 'long', ...writer.some(SCALAR_TYPES, 0, 1)]).map((type) => ({
    type,
    value: writer.expression(type, source.scope, writer.pick([0, 0, 1])),
    name: writer.newName('c'),
  }));
  return { select: sql`SELECT ${listOf(items.map(named))} FROM ${source.from}${where(writer, source)}`, items };
}

export function distinct(writer: Writer, source: Source): Fragment {
  const keys = writer.list(1, 2, () => key(writer, source.scope));
  const names = keys.map(({ name }) => name);
  const order = clause(writer, 0.5, () => sql`${orderBy(writer, names)}${limit(writer)}`);
  return sql`SELECT DISTINCT ${listOf(keys.map(named))} FROM ${source.from}${where(writer, source)}${order}`;
}

export function totals(writer: Writer, source: Source): Fragment {
  const aggregates = writer.list(1, 3, () => aggregate(writer, source).value);
  return sql`SELECT ${listOf(aggregates)} FROM ${source.from}${where(writer, source)}`;
}

export function grouped(writer: Writer, source: Source): { select: Fragment; items: Item[] } {
  const keys = writer.list(1, 2, () => key(writer, source.scope, writer.pick([0, 0, 1, 1, 2])));
  const aggregates = writer.list(1, 2, () => aggregate(writer, source));
  const exact = aggregates.filter(({ type }) => type !== 'sum');
  const groupScope = mergeLists(scopeOf(exact), { long: ['COUNT(*)'] });
  const derived = writer.list(0, 1, () => writer.expression(writer.pick(['long', 'double']), groupScope, 1));
  const list = joined(keys.map(named));
  const rest = [...aggregates.map(named), ...derived].map((item) => optional(', ', item));
  const groupBy = joined(keys.map((_, at) => String(at + 1)));
  const having = clause(writer, 0.25, () => writer.expand('HAVING $long $comparator $count', groupScope, 0));
  const sortKeys = [...writer.some(exact, 0, 1), ...writer.some(keys, keys.length, keys.length)].map(
    ({ name }) => name,
  );
  const order = clause(writer, 0.5, () => sql`${orderBy(writer, sortKeys)}${limit(writer)}`);
  const rows = sql`${source.from}${where(writer, source)}`;
  const select = sql`SELECT ${list}${joined(rest, '')} FROM ${rows} GROUP BY ${groupBy}${having}${order}`;
  return { select, items: [...keys, ...exact] };
}

export function groupingSets(writer: Writer, source: Source): Fragment {
  const columns = [...source.scope.text, ...(source.scope.long ?? [])];
  const [a, b = a] = writer.some(columns, 2, 2);
  const sets = writer.pick([
    sql`ROLLUP (${a}, ${b})`,
    sql`CUBE (${a}, ${b})`,
    sql`GROUPING SETS ((${a}), (${b}), ())`,
    sql`${a}, ROLLUP (${b})`,
  ]);
  const items = listOf([a, b, sql`GROUPING(${a}, ${b}) AS g`, aggregate(writer, source).value]);
  const order = clause(writer, 0.4, () => sql`${orderBy(writer, ['g', a, b])}${limit(writer)}`);
  return sql`SELECT ${items} FROM ${source.from}${where(writer, source)} GROUP BY ${sets}${order}`;
}

const RANKS = '{RANK()|DENSE_RANK()|PERCENT_RANK()|CUME_DIST()}';
const FOLDS = '{SUM($long)|COUNT(*)|COUNT($text)|MIN($long)|MAX($long)|AVG(MOD($long, 1000))}';
const POSITIONAL = '{ROW_NUMBER()|NTILE(3)|LAG($text)|LEAD($long, 2)|FIRST_VALUE($long)|LAST_VALUE($text)}';
const ROWS =
  'ROWS BETWEEN {UNBOUNDED PRECEDING|2 PRECEDING|CURRENT ROW} AND {CURRENT ROW|1 FOLLOWING|UNBOUNDED FOLLOWING}';
const RANGE = '{||RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW|RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING}';

/** `unique` tells every row from the others. */
function windowCall(writer: Writer, scope: Scope, unique: Part[]): Fragment {
  const partition = clause(writer, 0.6, () => sql`PARTITION BY ${key(writer, scope, 0).value}`);
  const [loose, total] = [[key(writer, scope, 0).value], unique].map((keys) => orderBy(writer, keys));
  const [call, order, frame] = writer.pick<[string, Part, string]>([
    [RANKS, loose, ''],
    [FOLDS, '', ''],
    [FOLDS, loose, RANGE],
    [FOLDS, total, ROWS],
    [POSITIONAL, total, ''],
  ]);
  return sql`${writer.expand(call, scope, 0)} OVER (${partition} ${order} ${writer.expand(frame, scope, 0)})`;
}

export function windowed(writer: Writer, source: Source): Fragment {
  const { from, scope } = source;
  const overRows = scope.clock && writer.chance();
  const keys = overRows ? scope.clock : writer.some(scope.text, 1, 2);
  const visible = overRows ? scope : { text: keys, long: ['COUNT(*)', sql`SUM(${writer.pick(scope.long ?? ['1'])})`] };
  const calls = writer.list(1, 2, () => windowCall(writer, visible, keys));
  const groupBy = overRows ? '' : sql` GROUP BY ${joined(keys)}`;
  const order = clause(writer, 0.4, () => sql`${orderBy(writer, keys)}${limit(writer)}`);
  return sql`SELECT ${listOf([...keys, ...calls])} FROM ${from}${where(writer, source)}${groupBy}${order}`;
}
