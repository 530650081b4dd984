/** Compiled, as an ES module and as CommonJS, and never run. */
import type { MiniDruid, Query } from 'mini-druid';

const table = { dataSource: 'edits', intervals: '2024/2025', granularity: 'all' } as const;
const count = { type: 'count', name: 'edits' } as const;
const topN = { ...table, queryType: 'topN', dimension: 'page', metric: 'edits', threshold: 3 } satisfies Query;

export async function rightQueries(druid: MiniDruid): Promise<string> {
  const filter = { type: 'not', field: { type: 'in', dimension: 'page', values: ['Oak'] } } as const;
  const [{ timestamp, result }] = await druid.query({ ...topN, filter, aggregations: [count] });
  const [{ event }] = await druid.query({ ...table, queryType: 'groupBy', dimensions: ['page'] });
  const [{ page }] = await druid.sql<{ page: string }>('SELECT page FROM edits WHERE added > ?', [1]);
  const [arrays] = await druid.query({ ...table, queryType: 'scan', resultFormat: 'compactedList' });
  const [objects] = await druid.query({ ...table, queryType: 'scan', columns: ['page'], context: { timeout: 0 } });
  return timestamp + result.length + event.page + page + arrays.events[0].at(0) + objects.events[0].page;
}

export async function rightSpec(druid: MiniDruid): Promise<void> {
  const dataSchema = { dataSource: 'edits', timestampSpec: {}, dimensionsSpec: { dimensions: ['page'] } } as const;
  const ioConfig = { type: 'index', inputSource: { type: 'inline', data: '' }, inputFormat: { type: 'json' } } as const;
  // A field that only tunes a cluster is no mistake.
  await druid.ingest({
    type: 'index',
    spec: { dataSchema, ioConfig, tuningConfig: { type: 'index', maxRowsInMemory: 9 } },
  });
}

export async function testKit(druid: MiniDruid): Promise<number> {
  const dataSchema = { dataSource: 'edits', timestampSpec: {} } as const;
  const ioConfig = { topic: 'edits', inputFormat: { type: 'json' }, consumerProperties: {}, taskCount: 2 } as const;
  await druid.supervise({ type: 'kafka', spec: { dataSchema, ioConfig, tuningConfig: { type: 'kafka' } } });
  await druid.faults.add({ type: 'latency', millis: 5, dataSource: 'edits', times: 1 });
  // @ts-expect-error A latency needs its length.
  await druid.faults.add({ type: 'latency' });
  // @ts-expect-error A supervisor needs an ioConfig.
  await druid.supervise({ type: 'kafka', spec: { dataSchema } });
  const [{ status }] = await (await druid.fork()).journal.list({ kind: 'sql' });
  return status + (await druid.produce('edits', [{ time: new Date() }])).loads[0].rows.stored;
}

export async function wrongQueries(druid: MiniDruid): Promise<void> {
  // @ts-expect-error There is no such type of query.
  await druid.query({ ...table, queryType: 'top' });
  // @ts-expect-error A topN needs a dimension, a metric and a threshold.
  await druid.query({ ...table, queryType: 'topN' });
  // @ts-expect-error There is no such aggregator.
  await druid.query({ ...topN, aggregations: [{ type: 'sum', name: 'added', fieldName: 'added' }] });
  // @ts-expect-error An aggregator needs a name.
  await druid.query({ ...topN, aggregations: [{ type: 'count' }] });
  // @ts-expect-error There is no such filter.
  await druid.query({ ...topN, filter: { type: 'equal', column: 'page' } });
  // @ts-expect-error A filter inside another is checked too.
  await druid.query({ ...topN, filter: { type: 'not', field: { type: 'in', dimension: 'page' } } });
  // @ts-expect-error There is no such post-aggregator.
  await druid.query({ ...topN, postAggregations: [{ type: 'divide', name: 'mean' }] });
  // @ts-expect-error The field is `filter`.
  await druid.query({ ...topN, filters: { type: 'true' } });
  // @ts-expect-error There is no such granularity.
  await druid.query({ ...topN, granularity: 'daily' });
  // @ts-expect-error A groupBy has events, and no result.
  (await druid.query({ ...table, queryType: 'groupBy' }))[0].result;
}
