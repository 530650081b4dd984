/** Queries about a load that discovers its schema. `npm run record -- discovered-cases` adds Druid's answers. */
import { ALL_TIME, TABLE } from './generate/request.js';
import type { Load } from './generate/table.js';

export const DISCOVERED_LOAD: Load = {
  spec: {
    dataSchema: {
      dataSource: TABLE,
      timestampSpec: { column: 'time' },
      dimensionsSpec: { dimensions: ['word', 'tags'], useSchemaDiscovery: true },
      transformSpec: { transforms: [{ type: 'expression', name: 'shout', expression: 'upper(word)' }] },
      granularitySpec: { segmentGranularity: 'day', rollup: false },
    },
    ioConfig: { type: 'index_parallel', inputFormat: { type: 'json' } },
    tuningConfig: {
      type: 'index_parallel',
      forceGuaranteedRollup: true,
      partitionsSpec: { type: 'hashed', numShards: 2 },
    },
  },
  // The second day spells out a null `note`, and the third leaves it out.
  rows: [
    ...[0, 1, 2, 3].flatMap((hour) => [
      { time: `2024-01-01T0${hour}:10Z`, word: 'a', tags: ['a', 'b'], any: 'a', size: 0.5, note: 'n', doc: { x: 1 } },
      { time: `2024-01-01T0${hour}:20Z`, word: 'b', tags: [], any: 1, size: 2, shout: null, doc: { x: '1' } },
      { time: `2024-01-01T0${hour}:30Z`, word: 'c', shout: 'old', list: ['b', 'a'], doc: { x: 2.5 } },
    ]),
    { time: '2024-01-02T01:00Z', word: 'd', tags: 'c', any: 1, size: 2, note: null, list: ['a'] },
    { time: '2024-01-03T01:00Z', word: 'e' },
    { time: '2024-01-04T01:00Z', shout: 'old' },
  ],
};

const query = (queryType: string, fields: object) => ({
  queryType,
  dataSource: TABLE,
  intervals: [ALL_TIME],
  ...fields,
});
const context = { vectorize: false };
const aggregating = (queryType: string, fields: object) =>
  query(queryType, { granularity: 'all', aggregations: [{ type: 'count', name: 'rows' }], context, ...fields });
const ranking = (dimension: string, fields: object) =>
  aggregating('topN', { dimension, metric: 'rows', threshold: 9, ...fields });

const tagsOrNone = {
  virtualColumns: [{ type: 'expression', name: 'v', expression: "nvl(tags, 'none')", outputType: 'STRING' }],
};
const docX = { type: 'nested-field', outputName: 'x', columnName: 'doc', path: '$.x', expectedType: 'STRING' };

export const DISCOVERED_QUERIES = [
  // A segment has the fields that its rows name, and a transform shows, and is hashed, only where its field is named.
  query('scan', { columns: ['__time', 'note', 'shout'], resultFormat: 'compactedList' }),
  ...['note', 'shout'].map((name) =>
    query('segmentMetadata', { toInclude: { type: 'list', columns: [name] }, analysisTypes: [] }),
  ),
  // An expression of an empty list has no value in a dimension or a filter, but has one in a scan.
  aggregating('groupBy', { ...tagsOrNone, dimensions: ['v'] }),
  ranking('v', { ...tagsOrNone, filter: { type: 'selector', dimension: 'word', value: 'b' } }),
  aggregating('timeseries', { ...tagsOrNone, filter: { type: 'in', dimension: 'v', values: [null] } }),
  query('scan', { ...tagsOrNone, columns: ['v'], resultFormat: 'compactedList' }),
  // A sketch hashes each value in the type that it was loaded with, but HLL reads a column of doubles as doubles.
  ...['HLLSketchBuild', 'thetaSketch'].flatMap((type) =>
    ['any', 'size', 'x'].map((fieldName) =>
      aggregating('groupBy', { virtualColumns: [docX], aggregations: [{ type, name: 'distinct', fieldName }] }),
    ),
  ),
];
