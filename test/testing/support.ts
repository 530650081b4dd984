import { inlineSpec, taskSpec } from '../database/support.js';

export const KIT = '/mini-druid/v1';
export const SQL = '/druid/v2/sql';
export const COORDINATOR = '/druid/coordinator/v1';
export const SUPERVISORS = '/druid/indexer/v1/supervisor';

export const edit = (page, day = 1, added = 1) => ({ time: `2024-03-0${day}T05:00:00Z`, page, added });

export function appendSpec(rows, dataSource = 'edits') {
  const task = inlineSpec(rows, dataSource);
  return { ...task, spec: { ...task.spec, ioConfig: { ...task.spec.ioConfig, appendToExisting: true } } };
}

export function kafkaSpec({ dataSchema = {}, tuningConfig = {}, ...ioConfig } = {}) {
  const consumerProperties = { 'bootstrap.servers': 'kafka.invalid:9092' };
  return {
    type: 'kafka',
    spec: {
      dataSchema: { ...taskSpec().spec.dataSchema, ...dataSchema },
      ioConfig: { type: 'kafka', topic: 'wiki', inputFormat: { type: 'json' }, consumerProperties, ...ioConfig },
      tuningConfig: { type: 'kafka', ...tuningConfig },
    },
  };
}

/** The sorted values of `page`, which are none if there is no such datasource. */
export async function pages(druid, dataSource = 'edits') {
  const batches = await druid.query({ queryType: 'scan', dataSource, intervals: ['1000/3000'], columns: ['page'] });
  return batches.flatMap(({ events }) => events.map(({ page }) => page)).sort();
}
