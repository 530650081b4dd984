import { CATEGORIES } from '../../data/generator/sales.js';
import { type Case, groupBy, inDialects, longSum, rowCount, timeseries } from './case.js';

function joinSales(right: object, condition: string) {
  return { type: 'join', left: 'sales', right, rightPrefix: 'r.', condition, joinType: 'INNER' };
}

/** The rows of a subquery over all time have no time column, so Druid takes them to be at the epoch. */
const EPOCH = '1970/1971';

const renamed = (dimension: string, outputName: string) => ({ type: 'default', dimension, outputName });

export const DATASOURCE_CASES: Case[] = [
  {
    name: 'Datasource: union',
    database: 'sales',
    ask: () => ({
      query: groupBy({ type: 'union', dataSources: ['sales', 'refunds'] }, ['store'], {
        aggregations: [longSum('quantity')],
      }),
      sql: `SELECT store, sum(quantity) AS quantity
        FROM (SELECT store, quantity FROM sales UNION ALL SELECT store, quantity FROM refunds) u GROUP BY 1 ORDER BY 1`,
    }),
  },
  {
    name: 'Datasource: subquery',
    database: 'sales',
    ask(round) {
      const perCustomer = groupBy('sales', ['customer'], { aggregations: [longSum('quantity')] });
      const filter = { type: 'range', column: 'quantity', matchValueType: 'LONG', lower: 20 + round };
      const aggregations = [rowCount, { type: 'longMax', name: 'most', fieldName: 'quantity' }];
      return {
        query: timeseries({ type: 'query', query: perCustomer }, { filter, aggregations, intervals: [EPOCH] }),
        sql: `SELECT count(*) AS rows, max(quantity) AS most
          FROM (SELECT sum(quantity) AS quantity FROM sales GROUP BY customer) t WHERE quantity >= ${filter.lower}`,
      };
    },
  },
  {
    name: 'Datasource: join to a lookup',
    database: 'sales',
    ask: () => ({
      query: groupBy(
        joinSales({ type: 'lookup', lookup: 'regions' }, 'store == "r.k"'),
        [renamed('r.v', 'region'), 'category'],
        { aggregations: [longSum('quantity')] },
      ),
      sql: `SELECT v AS region, category, sum(quantity) AS quantity
        FROM sales JOIN regions ON store = k GROUP BY 1, 2 ORDER BY 1, 2`,
    }),
  },
  {
    name: 'Datasource: join to inline rows',
    database: 'sales',
    ask(round) {
      const rows = CATEGORIES.map((category, i) => [category, `Aisle ${i % 6}`, i + round]);
      const columns = { columnNames: ['kind', 'aisle', 'points'], columnTypes: ['STRING', 'STRING', 'LONG'] };
      const values = rows.map(([kind, aisle, points]) => `('${kind}', '${aisle}', ${points})`);
      return {
        query: groupBy(
          joinSales({ type: 'inline', ...columns, rows }, 'category == "r.kind"'),
          [renamed('r.aisle', 'aisle')],
          { aggregations: [longSum('points', 'quantity * "r.points"')] },
        ),
        ...inDialects(
          { sql: 'category', polars: 'category::VARCHAR' },
          (key) => `SELECT aisle, sum(quantity * points) AS points
          FROM sales JOIN (VALUES ${values.join(', ')}) r(kind, aisle, points) ON ${key} = kind
          GROUP BY 1 ORDER BY 1`,
        ),
      };
    },
  },
  {
    name: 'Datasource: unnest',
    database: 'sales',
    ask: () => ({
      query: groupBy(
        {
          type: 'unnest',
          base: 'sales',
          virtualColumn: { type: 'expression', name: 'size', expression: 'sizes', outputType: 'ARRAY<LONG>' },
        },
        [{ type: 'default', dimension: 'size', outputType: 'LONG' }],
        { aggregations: [longSum('quantity')] },
      ),
      ...inDialects(
        { sql: 'unnest', chdb: 'arrayJoin' },
        (unnest) => `SELECT size, sum(quantity) AS quantity
        FROM (SELECT ${unnest}(sizes) AS size, quantity FROM sales) t GROUP BY 1 ORDER BY 1`,
      ),
    }),
  },
];
