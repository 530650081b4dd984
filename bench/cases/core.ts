/** The queries that dashboards ask most. */
import { CHANNELS, userAt } from '../../data/generator/edits.js';
import { NAMES, WORDS } from '../../data/generator/words.js';
import type { Question } from '../engines/protocol.js';
import {
  type Case,
  countWhere,
  cycle,
  descending,
  distinctPerGroup,
  groupBy,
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

const CASES: Omit<Case, 'database'>[] = [
  {
    name: 'Hourly count and sum',
    ask: () => ({
      query: timeseries('edits', {
        granularity: 'hour',
        aggregations: [rowCount, longSum('added')],
        context: { skipEmptyBuckets: true },
      }),
      sql: `SELECT date_trunc('hour', time) AS timestamp, count(*) AS rows, sum(added) AS added
        FROM edits GROUP BY 1 ORDER BY 1`,
    }),
  },
  {
    name: 'Selective filter, one user',
    ask(round) {
      const { name } = userAt(500 + round);
      return countWhere('edits', selector('user', name), `user = '${name}'`);
    },
  },
  {
    name: 'Broad filter, two dimensions',
    ask(round) {
      const channels = [CHANNELS[0], cycle(CHANNELS.slice(5), round)];
      const fields = [{ type: 'in', dimension: 'channel', values: channels }, selector('isRobot', 'false')];
      return countWhere('edits', { type: 'and', fields }, `channel IN (${sqlList(channels)}) AND NOT isRobot`);
    },
  },
  { name: 'topN channel', ask: () => TOP_CHANNELS },
  {
    name: 'topN page, exact',
    ask: () => ({
      query: topN('edits', 'page', rowCount, 25),
      sql: 'SELECT page, count(*) AS rows FROM edits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 25',
    }),
  },
  {
    name: 'groupBy channel, namespace',
    ask: () => ({
      query: groupBy('edits', ['channel', 'namespace'], { aggregations: [rowCount, longSum('added')] }),
      sql: 'SELECT channel, namespace, count(*) AS rows, sum(added) AS added FROM edits GROUP BY 1, 2 ORDER BY 1, 2',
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
    }),
  },
  {
    name: 'Distinct users per channel',
    ask: () =>
      distinctPerGroup(
        { table: 'edits', dimension: 'channel', column: 'user' },
        { type: 'cardinality', fields: ['user'] },
        1.04 / Math.sqrt(2048),
      ),
  },
  {
    name: 'page contains',
    ask(round) {
      const value = NAMES[50 + round];
      const query = { type: 'contains', value, caseSensitive: true };
      return countWhere('edits', { type: 'search', dimension: 'page', query }, `contains(page, '${value}')`);
    },
  },
  {
    name: 'comment contains, any case',
    ask(round) {
      const value = WORDS[50 + round];
      const filter = { type: 'search', dimension: 'comment', query: { type: 'insensitive_contains', value } };
      return countWhere('edits', filter, `regexp_matches(comment, '(?i)${value}')`);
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
        sql: `SELECT time::DATE AS timestamp, count(*) FILTER (isRobot) AS byRobots,
            sum(added) FILTER (namespace = 'Main') AS addedToMain,
            sum(deleted) FILTER (channel = '${channel}') AS deletedInChannel
          FROM edits GROUP BY 1 ORDER BY 1`,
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
      };
    },
  },
  {
    name: 'Scan, latest 100',
    ask: () => ({
      query: scan('edits', SCANNED, { order: 'descending', limit: 100 }),
      sql: `SELECT time AS __time, ${SCANNED.join(', ')} FROM edits ORDER BY time DESC LIMIT 100`,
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
    }),
  },
];

export const CORE_CASES = CASES.map((queryCase): Case => ({ ...queryCase, database: 'edits' }));
