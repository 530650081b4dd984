/** What a monitoring dashboard asks of numeric readings. */
import { DAY_MILLIS, START_MILLIS } from '../../data/generator/times.js';
import { HOSTS, SERVICES } from '../readings.js';
import {
  type Case,
  cycle,
  floorTime,
  groupBy,
  inDialects,
  longSum,
  rowCount,
  selector,
  timeseries,
  topN,
} from './case.js';

const fold = (type: string, name: string, fieldName = name) => ({ type, name, fieldName });
const dayAt = (day: number) => new Date(START_MILLIS + day * DAY_MILLIS).toISOString().slice(0, 10);

const CASES: Omit<Case, 'database'>[] = [
  {
    name: 'Metrics: five sums and extremes',
    ask: () => {
      const columns = `SUM(bytes) AS bytes, SUM(cpu) AS cpu, MAX(latency) AS latency,
        MIN(temperature) AS temperature, SUM(errors) AS errors`;
      const doubles = [fold('doubleSum', 'cpu'), fold('doubleMax', 'latency'), fold('doubleMin', 'temperature')];
      const sql = `SELECT ${columns} FROM readings`;
      const aggregations = [longSum('bytes'), ...doubles, longSum('errors')];
      return { query: timeseries('readings', { aggregations }), sql, druidSql: sql };
    },
  },
  {
    name: 'Metrics: one host by hour',
    ask(round) {
      const { host } = HOSTS[round];
      const select = (hour: string) => `SELECT ${hour} AS "timestamp", MAX(cpu) AS cpu
        FROM readings WHERE host = '${host}' GROUP BY 1 ORDER BY 1`;
      return {
        query: timeseries('readings', {
          granularity: 'hour',
          filter: selector('host', host),
          aggregations: [fold('doubleMax', 'cpu')],
          context: { skipEmptyBuckets: true },
        }),
        ...inDialects(floorTime(60), select),
        druidSql: select('FLOOR(__time TO HOUR)'),
      };
    },
  },
  {
    name: 'Metrics: one day by five minutes',
    ask(round) {
      const [start, end] = [0, 1].map((days) => dayAt((round % 29) + days));
      const select = (bucket: string, time = 'time') => `SELECT ${bucket} AS "timestamp", SUM(requests) AS requests,
          MAX(latency) AS latency
        FROM readings WHERE ${time} >= TIMESTAMP '${start} 00:00:00' AND ${time} < TIMESTAMP '${end} 00:00:00'
        GROUP BY 1 ORDER BY 1`;
      return {
        query: timeseries('readings', {
          intervals: [`${start}/${end}`],
          granularity: 'five_minute',
          aggregations: [longSum('requests'), fold('doubleMax', 'latency')],
          context: { skipEmptyBuckets: true },
        }),
        ...inDialects(floorTime(5), select),
        druidSql: select("TIME_FLOOR(__time, 'PT5M')", '__time'),
      };
    },
  },
  {
    name: 'Metrics: zones by day',
    ask() {
      const select = (day: string) => `SELECT ${day} AS "timestamp", "zone", SUM(cpu) AS cpu, SUM(bytes) AS bytes
        FROM readings GROUP BY 1, 2 ORDER BY 1, 2`;
      const aggregations = [fold('doubleSum', 'cpu'), longSum('bytes')];
      return {
        query: groupBy('readings', ['zone'], { granularity: 'day', aggregations }),
        ...inDialects('time::DATE', select),
        druidSql: select('FLOOR(__time TO DAY)'),
      };
    },
  },
  {
    name: 'Metrics: slowest hosts of a service',
    ask(round) {
      const service = cycle(SERVICES.slice(0, 10), round);
      const sql = `SELECT host, MAX(latency) AS slowest FROM readings WHERE service = '${service}'
        GROUP BY 1 ORDER BY 2 DESC LIMIT 10`;
      const filter = selector('service', service);
      return {
        query: topN('readings', 'host', fold('doubleMax', 'slowest', 'latency'), 10, { filter }),
        sql,
        druidSql: sql,
      };
    },
  },
  {
    name: 'Metrics: two thresholds by service',
    ask(round) {
      const above = (column: string, lower: number) => ({ type: 'range', column, matchValueType: 'DOUBLE', lower });
      const filter = { type: 'and', fields: [above('cpu', 50 + round), above('latency', 30 + round)] };
      const sql = `SELECT service, COUNT(*) AS "rows", SUM(errors) AS errors
        FROM readings WHERE cpu >= ${50 + round} AND latency >= ${30 + round} GROUP BY 1 ORDER BY 1`;
      const aggregations = [rowCount, longSum('errors')];
      return { query: groupBy('readings', ['service'], { filter, aggregations }), sql, druidSql: sql };
    },
  },
  {
    name: 'Metrics: histogram of a number',
    ask(round) {
      const width = 50 + round;
      const expression = `requests - requests % ${width}`;
      const select = (bucket: string) =>
        `SELECT ${bucket} AS bucket, COUNT(*) AS "rows" FROM readings GROUP BY 1 ORDER BY 1`;
      return {
        query: groupBy('readings', [{ type: 'default', dimension: 'bucket', outputType: 'LONG' }], {
          virtualColumns: [{ type: 'expression', name: 'bucket', expression, outputType: 'LONG' }],
          aggregations: [rowCount],
        }),
        sql: select(expression),
        druidSql: select(`requests - MOD(requests, ${width})`),
      };
    },
  },
  {
    name: 'Metrics: last reading of each host',
    ask() {
      const select = (last: string) => `SELECT host, ${last} AS cpu FROM readings GROUP BY 1 ORDER BY 1`;
      return {
        query: groupBy('readings', ['host'], { aggregations: [fold('doubleLast', 'cpu')] }),
        ...inDialects({ sql: 'arg_max(cpu, time)', chdb: 'argMax(cpu, time)', polars: 'last(cpu)' }, select),
        druidSql: select('LATEST(cpu)'),
      };
    },
  },
];

export const METRIC_CASES = CASES.map((queryCase): Case => ({ ...queryCase, database: 'readings' }));
