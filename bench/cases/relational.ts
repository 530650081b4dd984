/** What only SQL can ask, or asks best. The engines get one statement wherever they can. */
import { type Case, inDialects, widened } from './case.js';

const inBoth = (sql: string) => ({ query: sql, sql });

const quantityByRegion = (regions: string, least: number) =>
  `SELECT v AS region, SUM(quantity) AS quantity FROM sales JOIN ${regions} ON store = k
    WHERE price >= ${least} GROUP BY 1 ORDER BY 1`;

const CASES: Omit<Case, 'database'>[] = [
  {
    name: 'Join to a lookup',
    ask: (round) => ({ query: quantityByRegion('lookup.regions', round), sql: quantityByRegion('regions', round) }),
  },
  {
    name: 'Join to a row for each customer',
    ask: (round) =>
      inBoth(`SELECT s.category, SUM(r.refunded) AS refunded FROM sales s
        JOIN (SELECT customer, SUM(quantity + ${round}) AS refunded FROM refunds GROUP BY 1) r ON s.customer = r.customer
        GROUP BY 1 ORDER BY 2 DESC`),
  },
  {
    name: 'IN a subquery',
    ask(round) {
      const totals = 'SELECT COUNT(*) AS orders, SUM(quantity) AS quantity FROM sales';
      const refunded = `(SELECT customer FROM refunds WHERE price >= ${20 + round})`;
      return {
        ...inBoth(`${totals} WHERE customer IN ${refunded}`),
        // With IN, it runs out of memory on millions of rows.
        polars: `${totals} SEMI JOIN ${refunded} r ON sales.customer = r.customer`,
      };
    },
  },
  {
    name: 'Rank within each store',
    ask: (round) =>
      inBoth(`SELECT COUNT(*) AS orders, SUM(place) AS places
        FROM (SELECT RANK() OVER (PARTITION BY store ORDER BY price DESC) AS place FROM sales)
        WHERE place <= ${100 + round}`),
  },
  {
    name: 'Rank of every row',
    ask(round) {
      const select = (place: string) => `SELECT SUM(${place} + ${round}) AS places
        FROM (SELECT RANK() OVER (PARTITION BY store ORDER BY price DESC) AS place FROM sales)`;
      return { query: select('place'), ...inDialects(widened('place'), select) };
    },
  },
  {
    name: 'Exact distinct count',
    ask(round) {
      const sql = `SELECT category, COUNT(DISTINCT customer) AS customers, SUM(quantity + ${round}) AS quantity
        FROM sales GROUP BY 1 ORDER BY 1`;
      return { ...inBoth(sql), context: { useApproximateCountDistinct: false } };
    },
  },
];

export const RELATIONAL_CASES = CASES.map(
  (queryCase): Case => ({ ...queryCase, name: `SQL: ${queryCase.name}`, database: 'sales' }),
);
