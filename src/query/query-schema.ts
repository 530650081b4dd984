/** Every native query type. */
import { byType } from '../base/schema.js';
import { groupBy } from './group-by.js';
import { scan } from './scan.js';
import { timeseries } from './timeseries.js';
import { topN } from './top-n.js';

export const QUERY_TYPES = { timeseries, topN, groupBy, scan };

export const querySchema = byType(
  { noun: 'query type', key: 'queryType', unsupported: ['windowOperator', 'union', 'movingAverage'] },
  QUERY_TYPES,
);
