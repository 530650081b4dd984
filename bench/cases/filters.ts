import { userAt } from '../../data/generator/edits.js';
import { CARRIERS, TAGS } from '../../data/generator/sales.js';
import { NAMES, WORDS } from '../../data/generator/words.js';
import { type Case, countWhere, cycle, nestedField, selector, sqlList } from './case.js';

const listContains = (column: string, value: string) => ({
  sql: `array_contains(${column}, ${value})`,
  chdb: `has(${column}, ${value})`,
});

export const FILTER_CASES: Case[] = [
  {
    name: 'Filter: in, 20 users',
    database: 'edits',
    ask(round) {
      const values = Array.from({ length: 20 }, (_, i) => userAt(100 + 50 * i + round).name);
      return countWhere('edits', { type: 'in', dimension: 'user', values }, `user IN (${sqlList(values)})`);
    },
  },
  {
    name: 'Filter: range of a double',
    database: 'sales',
    ask(round) {
      const [lower, upper] = [10.5 + round, 80.5 + round];
      const filter = { type: 'range', column: 'price', matchValueType: 'DOUBLE', lower, upper };
      return countWhere('sales', filter, `price BETWEEN ${lower} AND ${upper}`);
    },
  },
  {
    name: 'Filter: like',
    database: 'edits',
    ask(round) {
      const pattern = `%Talk:%${NAMES[round]}%`;
      const condition = { sql: `page LIKE '${pattern}'`, polars: `pageText LIKE '${pattern}'` };
      return countWhere('edits', { type: 'like', dimension: 'page', pattern }, condition);
    },
  },
  {
    name: 'Filter: regex',
    database: 'edits',
    ask(round) {
      const pattern = `(Reverted|Fixed) .*(${WORDS[round]}|${WORDS[100 + round]})$`;
      const filter = { type: 'regex', dimension: 'comment', pattern };
      return countWhere('edits', filter, {
        sql: `regexp_matches(comment, '${pattern}')`,
        chdb: `match(comment, '${pattern}')`,
        polars: `comment ~ '${pattern}'`,
      });
    },
  },
  {
    name: 'Filter: expression of three columns',
    database: 'sales',
    ask(round) {
      const expression = `price * quantity * (1 - coalesce(discount, 0.0)) > ${100 + round}`;
      return countWhere('sales', { type: 'expression', expression }, expression);
    },
  },
  {
    name: 'Filter: multi-value column',
    database: 'sales',
    ask(round) {
      const tag = cycle(TAGS, round);
      return countWhere('sales', selector('tags', tag), listContains('tags', `'${tag}'`));
    },
  },
  {
    name: 'Filter: array element',
    database: 'sales',
    ask(round) {
      const size = 30 + (round % 20);
      const filter = {
        type: 'arrayContainsElement',
        column: 'sizes',
        elementMatchValueType: 'LONG',
        elementMatchValue: size,
      };
      return countWhere('sales', filter, listContains('sizes', String(size)));
    },
  },
  {
    name: 'Filter: nested field',
    database: 'sales',
    ask(round) {
      const carrier = cycle(CARRIERS, round);
      const filter = { type: 'equals', column: 'carrier', matchValueType: 'STRING', matchValue: carrier };
      const virtualColumns = [nestedField('carrier', '$.carrier', 'STRING')];
      return countWhere('sales', filter, `shipping.carrier = '${carrier}'`, { virtualColumns });
    },
  },
];
