import { EDIT_DIMENSIONS, EDIT_METRICS } from '../../data/generator/edits.js';
import type { Load, Question } from '../engines/protocol.js';
import { EDITS, sqlReader } from '../tables.js';
import { longSum, topN } from './case.js';

/** What a reader of Druid's batch tutorial does: roll up one day of edits, then ask for the 25 most edited pages. */
export function tutorial(file: string, day: string): { load: Load; question: Question } {
  const parseSpec = {
    format: 'json',
    timestampSpec: { column: 'time', format: 'auto' },
    dimensionsSpec: { dimensions: EDIT_DIMENSIONS },
  };
  const spec = {
    dataSchema: {
      dataSource: 'edits',
      parser: { type: 'hadoopyString', parseSpec },
      metricsSpec: [
        { type: 'count', name: 'count' },
        ...EDIT_METRICS.map((name) => longSum(name)),
        { type: 'hyperUnique', name: 'users', fieldName: 'user' },
      ],
      granularitySpec: { type: 'uniform', segmentGranularity: 'day', queryGranularity: 'none', intervals: [day] },
    },
    ioConfig: { type: 'hadoop', inputSpec: { type: 'static', paths: file } },
    tuningConfig: { type: 'hadoop', partitionsSpec: { type: 'hashed', targetPartitionSize: 5_000_000 } },
  };
  const sums = EDIT_METRICS.map((name) => `sum(${name})::BIGINT AS ${name}`);
  return {
    load: {
      specs: [{ type: 'index_hadoop', spec }],
      // DuckDB has no sketch to store, so it is spared the hyperUnique.
      sql: `CREATE TABLE edits AS SELECT time, ${EDIT_DIMENSIONS.join(', ')}, count(*) AS count, ${sums.join(', ')}
        FROM ${sqlReader(EDITS, file)} GROUP BY ALL`,
    },
    question: {
      query: topN('edits', 'page', { type: 'longSum', name: 'edits', fieldName: 'count' }, 25, { intervals: [day] }),
      sql: 'SELECT page, sum(count) AS edits FROM edits GROUP BY ALL ORDER BY edits DESC, page LIMIT 25',
    },
  };
}
