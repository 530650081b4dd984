/** What a SELECT reads: the table, or rows made from it by a join, a subquery, a union or UNNEST. */
import { TABLE } from '../request.js';
import { type Part, sql } from './fragment.js';
import { grouped, projection, type Source, scopeOf } from './select.js';
import { mergeLists, type Scope, type Writer } from './writer.js';

const COLUMNS: Record<string, string[]> = {
  text: ['color', 'color', 'word', 'word', 'numeral'],
  long: ['small', 'small', 'small', 'events', 'total', 'big'],
  double: ['price', 'price', 'wide', 'peak', 'ratio', 'cost'],
  addend: ['price', 'wide', 'peak', 'cost'],
  time: ['__time'],
  multi: ['tags'],
  texts: ['labels'],
  longs: ['scores'],
  json: ['doc'],
};

const columnsOf = (prefix: string): Scope =>
  Object.fromEntries(Object.entries(COLUMNS).map(([type, names]) => [type, names.map((name) => prefix + name)]));

export function table(writer: Writer): Source {
  return { from: TABLE, scope: { ...columnsOf(''), ...(writer.table.hasTies ? {} : { clock: ['__time'] }) } };
}

export function subquery(writer: Writer): Source {
  const { select, items } = writer.pick([grouped, grouped, projection])(writer, table(writer));
  const alias = writer.newName('s');
  const scope = scopeOf(items, ({ name }) => `${alias}.${name}`);
  return { from: sql`(${select}) ${alias}`, scope: { text: [`CAST(${alias}.${items[0].name} AS VARCHAR)`], ...scope } };
}

function joinTo(writer: Writer, right: Source, conditions: string[]): Source {
  const kind = writer.pick(['INNER', 'INNER', 'LEFT', 'LEFT', 'LEFT', 'RIGHT', 'FULL']);
  const from = sql`${TABLE} t ${kind} JOIN ${right.from} ON ${writer.expand(writer.pick(conditions), {}, 0)}`;
  return { from, scope: mergeLists(columnsOf('t.'), right.scope, right.scope) };
}

export function lookupJoin(writer: Writer): Source {
  const right = { from: 'lookup.renames l', scope: { text: ['l.k', 'l.v'] } };
  return joinTo(writer, right, ['{t.word|t.color|t.numeral|LOWER(t.word)} = l.k']);
}

export function join(writer: Writer): Source {
  const { select, items } = projection(writer, table(writer), ['text', 'long']);
  const [text, long] = items.map(({ name }) => `r.${name}`);
  const right = { from: sql`(${select}) r`, scope: { text: [text], long: [long] } };
  return joinTo(writer, right, [
    `{t.color|t.word} {=|=|IS NOT DISTINCT FROM} ${text}`,
    `{t.small|t.total|t.small + 1} = ${long}`,
    `t.color = ${text} AND t.small {=|=|<} ${long}`,
  ]);
}

/** The table, filtered by a subquery. */
export function semiJoin(writer: Writer): Source {
  const source = table(writer);
  const condition = writer.pick([
    `$text {|NOT }IN (SELECT $text FROM ${TABLE} WHERE $condition)`,
    `$long {|NOT }IN (SELECT $long FROM ${TABLE} WHERE $condition)`,
    `$long $comparator (SELECT {MIN|MAX|COUNT}(small) FROM ${TABLE} WHERE $condition)`,
  ]);
  return { ...source, from: sql`(SELECT * FROM ${TABLE} WHERE ${writer.expand(condition, source.scope, 0)})` };
}

export function union(writer: Writer): Source {
  const half = `SELECT __time, color, word, small, price FROM ${TABLE}`;
  const from = writer.pick([`(${half} UNION ALL ${half})`, `TABLE(APPEND('${TABLE}', '${TABLE}'))`]);
  return { from, scope: { time: ['__time'], text: ['color', 'word'], long: ['small'], double: ['price'] } };
}

export function unnest(writer: Writer): Source {
  const scope = columnsOf('');
  const [type, array] = writer.pick<[string, Part]>([
    ['text', 'MV_TO_ARRAY(tags)'],
    ['text', writer.expression('texts', scope, writer.integer(0, 1))],
    ['long', writer.expression('longs', scope, writer.integer(0, 1))],
  ]);
  const from = sql`${TABLE} CROSS JOIN UNNEST(${array}) AS u (item)`;
  return { from, scope: mergeLists(scope, { [type]: scope[type].map(() => 'item') }) };
}
