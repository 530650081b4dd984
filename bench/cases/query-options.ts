import { CHANNELS } from '../../data/generator/edits.js';
import { type Case, cycle, descending, groupBy, longSum, rowCount, scan, selector, timeseries, topN } from './case.js';

/** All a whole number of hours from UTC, which lets DuckDB convert one time per hour instead of one per row. */
const ZONES = ['America/New_York', 'Europe/Berlin', 'Asia/Tokyo', 'America/Los_Angeles', 'Australia/Sydney'];

export const QUERY_OPTION_CASES: Case[] = [
  {
    name: 'Option: having',
    database: 'edits',
    ask(round, rows) {
      const value = Math.ceil(rows / 1000) + round;
      return {
        query: groupBy('edits', ['user'], {
          aggregations: [rowCount],
          having: { type: 'greaterThan', aggregation: 'rows', value },
        }),
        sql: `SELECT user, count(*) AS rows FROM edits GROUP BY 1 HAVING count(*) > ${value} ORDER BY 1`,
      };
    },
  },
  {
    name: 'Option: limitSpec with offset',
    database: 'edits',
    ask(round) {
      const offset = 500 + round;
      return {
        query: groupBy('edits', ['user'], {
          aggregations: [longSum('added')],
          limitSpec: { type: 'default', columns: [descending('added')], limit: 50, offset },
        }),
        sql: `SELECT user, sum(added) AS added FROM edits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 50 OFFSET ${offset}`,
      };
    },
  },
  {
    name: 'Option: subtotalsSpec',
    database: 'edits',
    ask: () => ({
      query: groupBy('edits', ['channel', 'namespace'], {
        aggregations: [longSum('added')],
        subtotalsSpec: [['channel', 'namespace'], ['channel'], []],
      }),
      sql: `SELECT channel, namespace, sum(added) AS added
        FROM (SELECT channel, namespace, sum(added) AS added FROM edits GROUP BY 1, 2)
        GROUP BY ROLLUP (channel, namespace) ORDER BY grouping(channel, namespace), 1, 2`,
      // It has no grouping sets.
      polars: null,
    }),
  },
  {
    name: 'Option: granularity in a time zone',
    database: 'edits',
    ask(round) {
      const timeZone = cycle(ZONES, round);
      const localDay = `date_trunc('day', timezone('${timeZone}', timezone('UTC', hour)))`;
      return {
        query: timeseries('edits', {
          granularity: { type: 'period', period: 'P1D', timeZone },
          aggregations: [longSum('added')],
        }),
        sql: `SELECT timezone('${timeZone}', ${localDay}) AS timestamp, sum(added) AS added
          FROM (SELECT date_trunc('hour', time) AS hour, sum(added) AS added FROM edits GROUP BY 1)
          GROUP BY 1 ORDER BY 1`,
        chdb: `SELECT toStartOfDay(time, '${timeZone}') AS timestamp, sum(added) AS added FROM edits GROUP BY 1 ORDER BY 1`,
        // Its SQL has no time zones.
        polars: null,
      };
    },
  },
  {
    name: 'Option: topN per day',
    database: 'edits',
    ask: () => ({
      query: topN('edits', 'user', rowCount, 5, { granularity: 'day' }),
      sql: `SELECT * FROM (SELECT time::DATE AS timestamp, user, count(*) AS rows FROM edits GROUP BY 1, 2) t
        QUALIFY row_number() OVER (PARTITION BY timestamp ORDER BY rows DESC, user) <= 5
        ORDER BY timestamp, rows DESC, user`,
      chdb: `SELECT time::DATE AS timestamp, user, count(*) AS rows FROM edits GROUP BY 1, 2
        ORDER BY timestamp, rows DESC, user LIMIT 5 BY timestamp`,
      polars: `SELECT timestamp, user, rows
        FROM (SELECT *, row_number() OVER (PARTITION BY timestamp ORDER BY fewer, user) AS place
          FROM (SELECT time::DATE AS timestamp, user, count(*) AS rows, -count(*)::BIGINT AS fewer
            FROM edits GROUP BY 1, 2) counted) ranked
        WHERE place <= 5 ORDER BY timestamp, place`,
    }),
  },
  {
    name: 'Option: ordered scan with offset',
    database: 'edits',
    ask(round) {
      const channel = cycle(CHANNELS.slice(0, 5), round);
      const offset = 100 + round;
      return {
        query: scan('edits', ['page', 'user', 'delta'], {
          filter: selector('channel', channel),
          order: 'ascending',
          offset,
          limit: 1000,
        }),
        sql: `SELECT time AS __time, page, user, delta FROM edits WHERE channel = '${channel}'
          ORDER BY time LIMIT 1000 OFFSET ${offset}`,
      };
    },
  },
];
