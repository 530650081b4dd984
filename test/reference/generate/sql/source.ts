/** What a SELECT reads: the table, or rows made from it by a join, a subquery, a union, UNNEST or VALUES. */
import { TABLE } from '../request.js';
import { joined, optional, type Part, sql } from './fragment.js';
import { WORDS } from './grammar.js';
import { grouped, type Item, projection, type Source, scopeOf } from './select.js';
import { mergeLists, type Scope, type Writer } from './writer.js';

export const COLUMNS: Record<string, string[]> = {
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

const innerQuery = (writer: Writer, source: Source) => writer.pick([grouped, grouped, projection])(writer, source);

function scopeOfAlias(alias: string, items: Item[]): Scope {
  const scope = scopeOf(items, ({ name }) => `${alias}.${name}`);
  return { text: [`CAST(${alias}.${items[0].name} AS VARCHAR)`], ...scope };
}

export function subquery(writer: Writer): Source {
  const { select, items } = innerQuery(writer, table(writer));
  const alias = writer.newName('s');
  return { from: sql`(${select}) ${alias}`, scope: scopeOfAlias(alias, items) };
}

/** A common table, which may rename its columns, or read an earlier one. */
export function commonTable(writer: Writer): Source {
  let source = table(writer);
  const definitions = writer.list(1, writer.pick([1, 1, 2]), () => {
    const isRenamed = writer.chance(0.3);
    const inner = isRenamed ? projection(writer, source) : innerQuery(writer, source);
    const columns = inner.items.map((item) => (isRenamed ? { ...item, name: writer.newName('c') } : item));
    const name = writer.newName('s');
    source = { from: name, scope: scopeOfAlias(name, columns) };
    return sql`${name}${isRenamed ? ` (${columns.map((item) => item.name).join(', ')})` : ''} AS (${inner.select})`;
  });
  return { ...source, commonTables: sql`WITH ${joined(definitions)} ` };
}

/** A common table that is read twice. */
export function commonTableTwice(writer: Writer): Source {
  const { select, items } = projection(writer, table(writer), ['text', 'long']);
  const [text, long] = items.map(({ name }) => name);
  const condition = writer.expand(`{t.${text} = r.${text}|t.${long} = r.${long}}`, {}, 0);
  return {
    commonTables: sql`WITH w AS (${select}) `,
    from: sql`w t ${writer.pick(['INNER', 'LEFT'])} JOIN w r ON ${condition}`,
    scope: mergeLists(scopeOfAlias('t', items), scopeOfAlias('r', items)),
  };
}

const VALUES_COLUMNS = { text: 'label', long: 'amount', double: 'share', time: 'moment' };

function valuesNamed(writer: Writer, alias: string): Source {
  const columns = Object.entries(VALUES_COLUMNS);
  // The first row has no null, so that each column has a type.
  const cellOf = (type: string, nulls: number): Part =>
    writer.chance(nulls)
      ? { parts: ['NULL'], standIn: type === 'time' ? WORDS.timeLiteral[0] : undefined }
      : writer.expand(`$${type}Literal`, {}, 0);
  const rowOf = (nulls: number) => sql`(${joined(columns.map(([type]) => cellOf(type, nulls)))})`;
  const others = writer.list(0, 4, () => optional(', ', rowOf(0.15)));
  return {
    from: sql`(VALUES ${rowOf(0)}${joined(others, '')}) AS ${alias} (${Object.values(VALUES_COLUMNS).join(', ')})`,
    scope: Object.fromEntries(columns.map(([type, name]) => [type, [`${alias}.${name}`]])),
  };
}

export const values = (writer: Writer) => valuesNamed(writer, 'v');

export const valuesJoin = (writer: Writer) =>
  joinTo(writer, valuesNamed(writer, 'r'), ['{t.color|t.word|t.numeral} = r.label', '{t.small|t.total} = r.amount']);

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

/** The table, filtered or extended by a subquery that reads the outer row. */
export function correlated(writer: Writer): Source {
  const [outer, inner] = [columnsOf('o.'), columnsOf('i.')];
  const link = writer.pick(['i.color = o.color', 'i.word = o.color', 'i.small = o.small', 'i.small = o.total']);
  const more = writer.chance() ? optional(' AND ', writer.expression('condition', inner, 1)) : '';
  const rows = sql`FROM ${TABLE} i WHERE ${link}${more}`;
  const [ofOuter, ofInner] = [outer, inner].map((scope) => (production: string) => writer.expand(production, scope, 0));
  const scalar = sql`(SELECT ${ofInner('{COUNT(*)|MIN($long)|MAX($long)|SUM(i.small)}')} ${rows})`;
  const { scope } = table(writer);
  if (writer.chance(0.3)) {
    const from = sql`(SELECT o.*, ${scalar} AS found FROM ${TABLE} o)`;
    return { from, scope: mergeLists(scope, { long: scope.long.map(() => 'found') }) };
  }
  const type = writer.pick(['$text', '$long']);
  const condition = writer.pick([
    sql`${ofOuter('{|NOT }EXISTS')} (SELECT 1 ${rows})`,
    sql`${ofOuter(`${type} {|NOT }IN`)} (SELECT ${ofInner(type)} ${rows})`,
    sql`${ofOuter('$long $comparator')} ${scalar}`,
  ]);
  return { from: sql`(SELECT * FROM ${TABLE} o WHERE ${condition})`, scope };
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
