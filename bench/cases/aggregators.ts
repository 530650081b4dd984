import type { Dialects } from '../engines/protocol.js';
import { type Case, distinctPerGroup, groupBy, inDialects } from './case.js';

const CUSTOMERS_PER_CATEGORY = { table: 'sales', dimension: 'category', column: 'customer' } as const;

const sqlPerCategory = (columns: string) => `SELECT category, ${columns} FROM sales GROUP BY 1 ORDER BY 1`;

function perCategory(aggregations: object[], sqlColumns: string | Dialects) {
  return { query: groupBy('sales', ['category'], { aggregations }), ...inDialects(sqlColumns, sqlPerCategory) };
}

/** A quantiles sketch with k = 128 misses a rank by more than 1.7% once in a hundred times, and by this much hardly ever. */
const RANK_ERROR = 0.03;

export const AGGREGATOR_CASES: Case[] = [
  {
    name: 'Aggregator: first and last',
    database: 'sales',
    ask: () =>
      perCategory(
        [
          { type: 'doubleFirst', name: 'firstPrice', fieldName: 'price' },
          { type: 'stringLast', name: 'lastCustomer', fieldName: 'customer' },
        ],
        {
          sql: 'arg_min(price, time) AS firstPrice, arg_max(customer, time) AS lastCustomer',
          chdb: 'argMin(price, time) AS firstPrice, argMax(customer, time) AS lastCustomer',
          polars: 'first(price) AS firstPrice, last(customer) AS lastCustomer',
        },
      ),
  },
  {
    name: 'Aggregator: mean',
    database: 'sales',
    ask: () => perCategory([{ type: 'doubleMean', name: 'mean', fieldName: 'price' }], 'avg(price) AS mean'),
  },
  {
    name: 'Aggregator: variance',
    database: 'sales',
    ask: () =>
      perCategory(
        [{ type: 'variance', name: 'spread', fieldName: 'price', inputType: 'double', estimator: 'population' }],
        { sql: 'var_pop(price) AS spread', polars: 'variance(price) * (count(*) - 1) / count(*) AS spread' },
      ),
  },
  {
    name: 'Aggregator: expression',
    database: 'sales',
    ask(round) {
      const term = `quantity * (quantity + ${round})`;
      const steps = { initialValue: '0', fold: `__acc + ${term}`, combine: '__acc + total' };
      return perCategory(
        [{ type: 'expression', name: 'total', fields: ['quantity'], ...steps }],
        `sum(${term}) AS total`,
      );
    },
  },
  {
    name: 'Aggregator: theta sketch',
    database: 'sales',
    ask: () =>
      distinctPerGroup(CUSTOMERS_PER_CATEGORY, { type: 'thetaSketch', fieldName: 'customer' }, 1 / Math.sqrt(16_384)),
  },
  {
    name: 'Aggregator: HLL sketch',
    database: 'sales',
    ask: () => ({
      ...distinctPerGroup(
        CUSTOMERS_PER_CATEGORY,
        { type: 'HLLSketchBuild', fieldName: 'customer' },
        1.04 / Math.sqrt(4096),
      ),
      // It depends on the order in which segments finish.
      isRandom: true,
    }),
  },
  {
    name: 'Aggregator: quantiles sketch',
    database: 'sales',
    ask(round) {
      const fraction = (50 + (round % 45)) / 100;
      const field = { type: 'fieldAccess', fieldName: 'prices' };
      const [low, high] = [-RANK_ERROR, RANK_ERROR].map((error) => `quantile_disc(price, ${fraction + error})`);
      return {
        query: groupBy('sales', ['category'], {
          aggregations: [{ type: 'quantilesDoublesSketch', name: 'prices', fieldName: 'price' }],
          postAggregations: [{ type: 'quantilesDoublesSketchToQuantile', name: 'estimate', field, fraction }],
        }),
        sql: sqlPerCategory(`approx_quantile(price, ${fraction}) AS estimate`),
        chdb: sqlPerCategory(`quantile(${fraction})(price) AS estimate`),
        polars: sqlPerCategory(`quantile_disc(price, ${fraction}) AS estimate`),
        isRandom: true,
        exactSql: sqlPerCategory(`{low: ${low}, high: ${high}} AS estimate`),
      };
    },
  },
];
