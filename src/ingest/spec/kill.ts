/** The kill task. */
import * as v from 'valibot';
import { flag, integer, object, text } from '../../base/schema.js';
import { instantSchema, intervalSchema } from '../../time/schema.js';
import { idSchema } from './data-schema.js';
import type { KillSpec } from './spec.js';

export const killTaskSchema = v.pipe(
  object({
    id: v.nullish(idSchema),
    dataSource: idSchema,
    interval: intervalSchema,
    versions: v.nullish(v.array(text)),
    limit: v.nullish(integer(1)),
    batchSize: v.nullish(integer(1)),
    maxUsedStatusLastUpdatedTime: v.nullish(instantSchema),
    markAsUnused: v.nullish(
      v.pipe(
        flag,
        v.check((marks) => !marks, 'Druid has removed this option; mark the segments unused first'),
      ),
    ),
  }),
  v.transform(({ id, dataSource, interval, versions, limit, maxUsedStatusLastUpdatedTime }) => {
    const unusedBy = maxUsedStatusLastUpdatedTime ?? Number.POSITIVE_INFINITY;
    const spec: KillSpec = { type: 'kill', dataSource, interval, versions, limit: limit ?? undefined, unusedBy };
    return { id, spec };
  }),
);
