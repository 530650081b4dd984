/** The queries that dashboards ask most. */
import { CHANNELS, userAt } from '../../data/generator/edits.js';
import { NAMES, WORDS } from '../../data/generator/words.js';
import type { Dialects, Question } from '../engines/protocol.js';
import {
  type Case,
  countWhere,
  cycle,
  descending,
  distinctPerGroup,
  floorTime,
  groupBy,
  inDialects,
  longSum,
  rowCount,
  scan,
  selector,
  sqlList,
  timeseries,
  topN,
} from './case.js';

export const TOP_CHANNELS: Question = {
  query: topN('edits', 'channel', longSum('added'), 10),
  sql: 'SELECT channel, sum(added) AS added FROM edits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10',
};

const SCANNED = ['channel', 'page', 'user', 'added'];
const SELECT_SCANNED = `SELECT __time, ${SCANNED.map((name) => `"${name}"`).join(', ')} FROM edits`;

function countEdits(filter: object, condition: string | Dialects, druidCondition: string) {
  const druidSql = `SELECT COUNT(*) AS "rows", SUM(added) AS added FROM edits WHERE ${druidCondition}`;
  return { ...countWhere('edits', filter, condition), druidSql };
}

const CASES: Omit<Case, 'database'>[] = [
  {
    name: 'Hourly count and sum',
    ask: () => ({
      query: timeseries('edits', {
        granularity: 'hour',
        aggregations: [rowCount, longSum('added')],
        context: { skipEmptyBuckets: true },
      }),
      ...inDialects(
        floorTime(60),
        (hour) => `SELECT ${hour} AS timestamp, count(*) AS rows, sum(added) AS added
        FROM edits GROUP BY 1 ORDER BY 1`,
      ),
      druidSql: `SELECT TIME_FLOOR(__time, 'PT1H') AS "timestamp", COUNT(*) AS "rows", SUM(added) AS added
        FROM edits GROUP BY 1`,
    }),
  },
  {
    name: 'Selective filter, one user',
    ask(round) {
      const { name } = userAt(500 + round);
      return countEdits(selector('user', name), `user = '${name}'`, `"user" = '${name}'`);
    },
  },
  {
    name: 'Broad filter, two dimensions',
    ask(round) {
      const channels = [CHANNELS[0], cycle(CHANNELS.slice(5), round)];
      const fields = [{ type: 'in', dimension: 'channel', values: channels }, selector('isRobot', 'false')];
      const inChannels = `channel IN (${sqlList(channels)})`;
      return countEdits(
        { type: 'and', fields },
        `${inChannels} AND NOT isRobot`,
        `${inChannels} AND isRobot = 'false'`,
      );
    },
  },
  {
    name: 'topN channel',
    ask: () => ({
      ...TOP_CHANNELS,
      druidSql: 'SELECT channel, SUM(added) AS added FROM edits GROUP BY 1 ORDER BY 2 DESC LIMIT 10',
    }),
  },
  {
    name: 'topN page, exact',
    ask: () => ({
      query: topN('edits', 'page', rowCount, 25),
      sql: 'SELECT page, count(*) AS rows FROM edits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 25',
      druidSql: 'SELECT page, COUNT(*) AS "rows" FROM edits GROUP BY 1 ORDER BY 2 DESC LIMIT 25',
    }),
  },
  {
    name: 'groupBy channel, namespace',
    ask: () => ({
      query: groupBy('edits', ['channel', 'namespace'], { aggregations: [rowCount, longSum('added')] }),
      sql: 'SELECT channel, namespace, count(*) AS rows, sum(added) AS added FROM edits GROUP BY 1, 2 ORDER BY 1, 2',
      druidSql: 'SELECT channel, namespace, COUNT(*) AS "rows", SUM(added) AS added FROM edits GROUP BY 1, 2',
    }),
  },
  {
    name: 'groupBy page, user, top 10',
    ask: () => ({
      query: groupBy('edits', ['page', 'user'], {
        aggregations: [rowCount],
        limitSpec: { type: 'default', columns: [descending('rows')], limit: 10 },
      }),
      sql: 'SELECT page, user, count(*) AS rows FROM edits GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 10',
      druidSql: 'SELECT page, "user", COUNT(*) AS "rows" FROM edits GROUP BY 1, 2 ORDER BY 3 DESC LIMIT 10',
    }),
  },
  {
    name: 'Distinct users per channel',
    ask: () => ({
      ...distinctPerGroup(
        { table: 'edits', dimension: 'channel', column: 'user' },
        { type: 'cardinality', fields: ['user'] },
        1.04 / Math.sqrt(2048),
      ),
      druidSql: 'SELECT channel, COUNT(DISTINCT "user") AS estimate FROM edits GROUP BY 1',
    }),
  },
  {
    name: 'page contains',
    ask(round) {
      const value = NAMES[50 + round];
      const query = { type: 'contains', value, caseSensitive: true };
      const filter = { type: 'search', dimension: 'page', query };
      const condition = {
        sql: `contains(page, '${value}')`,
        chdb: `position(page, '${value}') > 0`,
        polars: `pageText ~ '${value}'`,
      };
      return countEdits(filter, condition, `CONTAINS_STRING(page, '${value}')`);
    },
  },
  {
    name: 'comment contains, any case',
    ask(round) {
      const value = WORDS[50 + round];
      const filter = { type: 'search', dimension: 'comment', query: { type: 'insensitive_contains', value } };
      const condition = {
        sql: `regexp_matches(comment, '(?i)${value}')`,
        chdb: `positionCaseInsensitiveUTF8(comment, '${value}') > 0`,
        polars: `comment ~* '${value}'`,
      };
      return countEdits(filter, condition, `ICONTAINS_STRING(comment, '${value}')`);
    },
  },
  {
    name: 'Three filtered aggregators by day',
    ask(round) {
      const channel = cycle(CHANNELS, round);
      const filtered = (name: string, filter: object, aggregator: object) => ({
        type: 'filtered',
        filter,
        aggregator: { ...aggregator, name },
      });
      const aggregations = [
        filtered('byRobots', selector('isRobot', 'true'), rowCount),
        filtered('addedToMain', selector('namespace', 'Main'), longSum('added')),
        filtered('deletedInChannel', selector('channel', channel), longSum('deleted')),
      ];
      return {
        query: timeseries('edits', { granularity: 'day', aggregations }),
        sql: `SELECT time::DATE AS timestamp, count(*) FILTER (WHERE isRobot) AS byRobots,
            sum(added) FILTER (WHERE namespace = 'Main') AS addedToMain,
            sum(deleted) FILTER (WHERE channel = '${channel}') AS deletedInChannel
          FROM edits GROUP BY 1 ORDER BY 1`,
        druidSql: `SELECT FLOOR(__time TO DAY) AS "timestamp", COUNT(*) FILTER (WHERE isRobot = 'true') AS byRobots,
            SUM(added) FILTER (WHERE namespace = 'Main') AS addedToMain,
            SUM(deleted) FILTER (WHERE channel = '${channel}') AS deletedInChannel
          FROM edits GROUP BY 1`,
      };
    },
  },
  {
    name: 'Arithmetic expression by channel',
    ask(round) {
      const score = `added * ${2 + round} - deleted + delta`;
      return {
        query: groupBy('edits', ['channel'], { aggregations: [longSum('score', score)] }),
        sql: `SELECT channel, sum(${score}) AS score FROM edits GROUP BY 1 ORDER BY 1`,
        druidSql: `SELECT channel, SUM(${score}) AS score FROM edits GROUP BY 1`,
      };
    },
  },
  {
    name: 'Scan, latest 100',
    ask: () => ({
      query: scan('edits', SCANNED, { order: 'descending', limit: 100 }),
      sql: `SELECT time AS __time, ${SCANNED.join(', ')} FROM edits ORDER BY time DESC LIMIT 100`,
      druidSql: `${SELECT_SCANNED} ORDER BY __time DESC LIMIT 100`,
    }),
  },
  {
    name: 'Scan, top 100 by a number',
    ask: () => ({
      query: scan('edits', SCANNED, {
        orderBy: [
          { columnName: 'added', order: 'descending' },
          { columnName: '__time', order: 'ascending' },
        ],
        limit: 100,
      }),
      sql: `SELECT time AS __time, ${SCANNED.join(', ')} FROM edits ORDER BY added DESC, time LIMIT 100`,
      druidSql: `${SELECT_SCANNED} ORDER BY added DESC, __time LIMIT 100`,
    }),
  },
];

export const CORE_CASES = CASES.map(
  (queryCase): Case => ({ ...queryCase, name: `Core: ${queryCase.name}`, database: 'edits' }),
);
