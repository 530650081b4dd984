import { describe, expect, test } from 'vitest';
import { ALL_TIME } from '../database/support.js';
import { openVisits, visitsSpec } from './visits.js';

const at = (dayAndHour) => `2024-01-${dayAndHour}:00:00.000Z`;

describe('timeBoundary', () => {
  const BOUNDARY = { queryType: 'timeBoundary', dataSource: 'visits' };
  const isThree = { type: 'selector', dimension: 'n', value: 3 };

  test.each([
    [{}, { minTime: at('01T01'), maxTime: at('20T02') }],
    [{ bound: 'MAXTIME' }, { maxTime: at('20T02') }],
    [{ intervals: ['2024-01-01T01:30/2024-01-20T02'] }, { minTime: at('01T02'), maxTime: at('02T02') }],
    [{ filter: isThree, bound: 'minTime' }, { minTime: at('02T02') }],
    [{ dataSource: { type: 'filter', base: 'visits', filter: isThree }, bound: 'minTime' }, { minTime: at('02T02') }],
    [{ filter: { type: 'false' } }, undefined],
  ])('%j', async (fields, result) => {
    const druid = await openVisits();
    const expected = result ? [{ timestamp: result.minTime ?? result.maxTime, result }] : [];
    expect(await druid.query({ ...BOUNDARY, ...fields })).toEqual(expected);
  });

  test('with a bound, it can be a subquery', async () => {
    const druid = await openVisits();
    const dataSource = { type: 'query', query: { ...BOUNDARY, bound: 'maxTime' } };
    const [{ events }] = await druid.query({ queryType: 'scan', dataSource, intervals: ALL_TIME });
    expect(events).toEqual([{ maxTime: Date.parse(at('20T02')) }]);
  });
});

test('dataSourceMetadata gives the last time of the segments that the intervals touch', async () => {
  const druid = await openVisits();
  const ask = (fields) => druid.query({ queryType: 'dataSourceMetadata', dataSource: 'visits', ...fields });
  expect(await ask({})).toEqual([{ timestamp: at('20T02'), result: { maxIngestedEventTime: at('20T02') } }]);
  expect(await ask({ intervals: ['2024-01-01/PT1M'] })).toMatchObject([{ timestamp: at('01T02') }]);
  expect(await ask({ dataSource: 'absent' })).toEqual([]);
});

describe('segmentMetadata', () => {
  const METADATA = { queryType: 'segmentMetadata', dataSource: 'visits', intervals: ALL_TIME };

  test("a segment's figures come from its own rows", async () => {
    const druid = await openVisits();
    const [first, second] = await druid.query({ ...METADATA, analysisTypes: ['size', 'cardinality', 'minmax'] });
    expect(first).toMatchObject({ size: 74, numRows: 2, intervals: null, rollup: null });
    expect(first.columns).toMatchObject({
      __time: { type: 'LONG', hasNulls: false, size: 20, cardinality: null },
      page: { hasNulls: false, size: 1, cardinality: 2, minValue: '', maxValue: 'x' },
      tags: { hasMultipleValues: true, hasNulls: true, size: 2, cardinality: 3, minValue: null, maxValue: 'q' },
      n: { hasNulls: true, size: 16 },
      user: { size: 7, minValue: 'b', maxValue: 'é😀' },
    });
    expect(second.columns).toMatchObject({
      tags: { hasMultipleValues: false, hasNulls: false, cardinality: 1, minValue: 'p', maxValue: 'p' },
      n: { hasNulls: false },
      user: { hasNulls: true, cardinality: 1, maxValue: null },
    });
  });

  test('an auto column counts null, and is a string where it has no value', async () => {
    const druid = await openVisits();
    const rows = [
      { t: '2024-01-01', page: 's', n: 1 },
      { t: '2024-01-02', n: null },
    ];
    await druid.ingest(visitsSpec(rows, { dimensionsSpec: { useSchemaDiscovery: true }, metricsSpec: [] }));
    const [first, second] = await druid.query(METADATA);
    expect(first.columns.page).toMatchObject({ hasNulls: false, cardinality: 2, minValue: null, maxValue: 's' });
    expect([first.columns.n.type, second.columns.n.type]).toEqual(['LONG', 'STRING']);
  });

  test('without intervals, it covers the week before the newest segment ends', async () => {
    const druid = await openVisits();
    const analyses = await druid.query({ ...METADATA, intervals: undefined });
    expect(analyses.map(({ intervals }) => intervals)).toEqual([[`${at('20T00')}/${at('21T00')}`]]);
  });

  test('merge', async () => {
    const druid = await openVisits();
    const [merged] = await druid.query({ ...METADATA, merge: true, toInclude: { type: 'list', columns: ['page'] } });
    expect(merged).toMatchObject({
      id: `visits_${at('20T00')}_${at('21T00')}_merged`,
      intervals: [`${at('01T00')}/${at('03T00')}`, `${at('20T00')}/${at('21T00')}`],
      columns: { page: { hasNulls: true, cardinality: 2, minValue: null, maxValue: 'x' } },
      numRows: 4,
    });
    expect(Object.keys(merged.columns)).toEqual(['page']);
  });

  const combining = (type, name) => ({ type, name, fieldName: name });
  const rows = combining('longSum', 'rows');

  test.each([
    [{}, null],
    [{ lenientAggregatorMerge: true }, { total: null, rows }],
    [{ aggregatorMergeStrategy: 'earliest' }, { total: combining('doubleSum', 'total'), rows }],
    [{ aggregatorMergeStrategy: 'latest' }, { total: combining('longMax', 'total'), rows }],
  ])('loads that disagree, with %j', async (fields, aggregators) => {
    const druid = await openVisits();
    const metricsSpec = [
      { type: 'longMax', name: 'total', fieldName: 'n' },
      { type: 'count', name: 'rows' },
    ];
    await druid.ingest(visitsSpec([{ t: '2024-02-01', n: 5 }], { metricsSpec, granularitySpec: { rollup: true } }));
    const analysisTypes = ['aggregators', 'rollup', 'queryGranularity', 'timestampSpec'];
    const [merged] = await druid.query({ ...METADATA, merge: true, analysisTypes, ...fields });
    expect(merged.aggregators).toEqual(aggregators);
    expect(merged).toMatchObject({
      columns: { total: { size: -1, errorMessage: 'error:cannot_merge_diff_types: [LONG] and [DOUBLE]' } },
      timestampSpec: { column: 't', format: 'auto', missingValue: null },
      queryGranularity: { type: 'none' },
      rollup: null,
    });
  });

  test.each([
    [{ lenientAggregatorMerge: false, aggregatorMergeStrategy: 'latest' }, /lenientAggregatorMerge: it cannot be set/],
    [{ analysisTypes: ['weight'] }, /^analysisTypes\[0\]: .*"weight"/],
    [{ dataSource: { type: 'inline', columnNames: [], rows: [] } }, /only supports table or union/],
  ])('refuses %j', async (fields, message) => {
    const druid = await openVisits();
    await expect(druid.query({ ...METADATA, ...fields })).rejects.toThrow(message);
  });
});
