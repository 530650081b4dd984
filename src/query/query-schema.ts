/** Every native query type. */
import { byType } from '../base/schema.js';
import { groupBy } from './group-by.js';
import { scan } from './scan.js';
import { search } from './search.js';
import { segmentMetadata } from './segment-metadata/index.js';
import { select } from './select.js';
import { dataSourceMetadata, timeBoundary } from './time-boundary.js';
import { timeseries } from './timeseries.js';
import { topN } from './top-n.js';

export const QUERY_TYPES = {
  timeseries,
  topN,
  groupBy,
  scan,
  search,
  select,
  timeBoundary,
  dataSourceMetadata,
  segmentMetadata,
};

export const querySchema = byType(
  { noun: 'query type', key: 'queryType', unsupported: ['windowOperator', 'union', 'movingAverage'] },
  QUERY_TYPES,
);
