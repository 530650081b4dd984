import { type Case, groupBy, inDialects, longSum, nestedField, rowCount, widened } from './case.js';

/** Counts the edits for each value of an expression, which is named `key`. */
function countBy(expression: string, outputType: string) {
  return groupBy('edits', [{ type: 'default', dimension: 'key', outputType }], {
    virtualColumns: [{ type: 'expression', name: 'key', expression, outputType }],
    aggregations: [rowCount],
  });
}

export const EXPRESSION_CASES: Case[] = [
  {
    name: 'Expression: strings from two columns',
    database: 'edits',
    ask: (round) => ({
      query: countBy(`concat(upper(substring(channel, 1, 2)), '/${round}/', lower(namespace))`, 'STRING'),
      ...inDialects(
        { sql: 'lower', chdb: 'lowerUTF8' },
        (
          lower,
        ) => `SELECT upper(substring(channel::VARCHAR, 2, 2)) || '/${round}/' || ${lower}(namespace::VARCHAR) AS key,
          sum(rows) AS rows
        FROM (SELECT channel, namespace, count(*) AS rows FROM edits GROUP BY 1, 2) t GROUP BY 1 ORDER BY 1`,
      ),
    }),
  },
  {
    name: 'Expression: hour of a shifted time',
    database: 'edits',
    ask: (round) => ({
      query: countBy(`timestamp_extract(timestamp_shift(__time, 'PT1M', ${1 + round}), 'HOUR')`, 'LONG'),
      sql: `SELECT extract(HOUR FROM time + INTERVAL '${1 + round} minute') AS key, count(*) AS rows
        FROM edits GROUP BY 1 ORDER BY 1`,
    }),
  },
  {
    name: 'Expression: lambdas over an array',
    database: 'sales',
    ask(round) {
      const scaled = `map((size) -> size * ${2 + round}, sizes)`;
      return {
        query: groupBy('sales', ['category'], {
          aggregations: [longSum('total', `fold((size, total) -> total + size, ${scaled}, 0)`)],
        }),
        ...inDialects(
          {
            sql: `list_sum(list_transform(sizes, lambda size: size * ${2 + round}))`,
            chdb: `arraySum(size -> size * ${2 + round}, sizes)`,
            // Its Node.js build has no arithmetic on lists.
            polars: null,
          },
          (total) => `SELECT category, sum(${total}) AS total FROM sales GROUP BY 1 ORDER BY 1`,
        ),
      };
    },
  },
  {
    name: 'Expression: nested fields',
    database: 'sales',
    ask: () => ({
      query: groupBy('sales', ['carrier'], {
        virtualColumns: [
          nestedField('carrier', '$.carrier', 'STRING'),
          nestedField('weight', '$.parcel.grams', 'LONG'),
        ],
        aggregations: [{ type: 'longSum', name: 'grams', fieldName: 'weight' }],
      }),
      ...inDialects(
        widened('shipping.parcel.grams'),
        (grams) => `SELECT shipping.carrier AS carrier, sum(${grams}) AS grams FROM sales GROUP BY 1 ORDER BY 1`,
      ),
    }),
  },
];
