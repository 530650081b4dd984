import { TAGS } from '../../data/generator/sales.js';
import { type Case, cycle, groupBy, inDialects, longSum, rowCount, sqlList, topN } from './case.js';

function extraction(dimension: string, outputName: string, extractionFn: object) {
  return { type: 'extraction', dimension, outputName, extractionFn };
}

export const DIMENSION_CASES: Case[] = [
  {
    name: 'Dimension: substring extraction',
    database: 'edits',
    ask(round) {
      const length = cycle([2, 3, 4, 5, 6], round);
      return {
        query: topN('edits', extraction('page', 'prefix', { type: 'substring', index: 0, length }), rowCount, 20),
        ...inDialects(
          { sql: `left(page, ${length})`, chdb: `leftUTF8(page, ${length})`, polars: `left(pageText, ${length})` },
          (prefix) => `SELECT ${prefix} AS prefix, count(*) AS rows FROM edits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20`,
        ),
      };
    },
  },
  {
    name: 'Dimension: regex extraction',
    database: 'edits',
    ask(round) {
      const expr = `^([A-Z][a-z]{1,${3 + round}})`;
      const capital = extraction('user', 'start', { type: 'regex', expr, replaceMissingValue: true });
      return {
        query: topN('edits', capital, rowCount, 20),
        sql: `SELECT nullif(start, '') AS start, rows
          FROM (SELECT regexp_extract(user, '${expr}', 1) AS start, count(*) AS rows FROM edits GROUP BY 1)
          ORDER BY 2 DESC, 1 NULLS FIRST LIMIT 20`,
        // Its SQL cannot extract a group.
        polars: null,
      };
    },
  },
  {
    name: 'Dimension: timeFormat',
    database: 'edits',
    ask: () => ({
      query: groupBy('edits', [extraction('__time', 'weekday', { type: 'timeFormat', format: 'EEEE', locale: 'en' })], {
        aggregations: [longSum('added')],
      }),
      ...inDialects(
        { sql: 'dayname(day)', chdb: "dateName('weekday', day)", polars: "strftime(day, '%A')" },
        (weekday) => `SELECT ${weekday} AS weekday, sum(added) AS added
        FROM (SELECT time::DATE AS day, sum(added) AS added FROM edits GROUP BY 1) t GROUP BY 1 ORDER BY 1`,
      ),
    }),
  },
  {
    name: 'Dimension: lookup',
    database: 'sales',
    ask: () => ({
      query: groupBy('sales', [{ type: 'lookup', dimension: 'store', outputName: 'region', name: 'regions' }], {
        aggregations: [longSum('quantity')],
      }),
      sql: `SELECT v AS region, sum(quantity) AS quantity
        FROM (SELECT store, sum(quantity) AS quantity FROM sales GROUP BY 1) t LEFT JOIN regions ON store = k
        GROUP BY 1 ORDER BY 1`,
    }),
  },
  {
    name: 'Dimension: listFiltered',
    database: 'sales',
    ask(round) {
      const values = [0, 10, 20].map((offset) => cycle(TAGS, round + offset));
      const delegate = { type: 'default', dimension: 'tags', outputName: 'tag' };
      return {
        query: groupBy('sales', [{ type: 'listFiltered', delegate, values }], {
          filter: { type: 'in', dimension: 'tags', values },
          aggregations: [rowCount],
        }),
        ...inDialects(
          { sql: 'unnest', chdb: 'arrayJoin' },
          (unnest) => `SELECT tag, count(*) AS rows FROM (SELECT ${unnest}(tags) AS tag FROM sales) t
          WHERE tag IN (${sqlList(values)}) GROUP BY 1 ORDER BY 1`,
        ),
      };
    },
  },
];
