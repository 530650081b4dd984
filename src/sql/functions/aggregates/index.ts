/** Every aggregate function of Druid SQL, by name. */
import type { SqlAggregate } from '../definition.js';
import { NUMERIC_AGGREGATES } from './numeric.js';

export const SQL_AGGREGATES: ReadonlyMap<string, SqlAggregate> = new Map(
  [...NUMERIC_AGGREGATES].map((aggregate) => [aggregate.name, aggregate]),
);
