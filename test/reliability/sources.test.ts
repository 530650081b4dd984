/** Where a library, or a Druid, does something that its caller could easily fail to expect. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { parquetMetadata } from 'hyparquet';
import { ByteWriter, parquetWriteBuffer } from 'hyparquet-writer';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { expect, onTestFinished, test } from 'vitest';
import { metadataSpecOf } from '../../src/cluster/metadata-spec.js';
import { MiniDruid } from '../../src/index.js';
import { inlineSpec, TOP_PAGES } from '../database/support.js';
import { fileSource, load, nativeTask } from '../ingest/support.js';

function parquetWithFooter(change) {
  const columnData = ['t', 'k'].map((name) => ({ name, data: [1, 2] }));
  const bytes = parquetWriteBuffer({ columnData });
  const metadata = parquetMetadata(bytes);
  const writer = new ByteWriter();
  writer.appendBuffer(bytes.slice(0, -8 - metadata.metadata_length));
  change(metadata.row_groups[0]);
  writeMetadata(writer, metadata);
  writer.appendBytes(Buffer.from('PAR1'));
  return Buffer.from(writer.getBuffer());
}

test.each([
  ['rows that its pages lack', (group) => (group.num_rows = 3n)],
  ['a column with no place', (group) => (group.columns[1].meta_data.data_page_offset = undefined)],
])('a Parquet file is refused when its footer has %s', async (_name, change) => {
  const source = fileSource('rows.parquet', parquetWithFooter(change));
  await expect(load(nativeTask(source, { format: { type: 'parquet' } }))).rejects.toThrow('damaged');
});

test('a quote after a part of the delimiter opens no cell, and so swallows no row', async () => {
  const format = { type: 'csv', columns: ['t', 'k'], delimiter: '::' };
  const { rows } = await load(
    nativeTask('1::a:"b\n2::c"\n', { format: { ...format, type: 'tsv' }, dimensions: ['k'] }),
  );
  expect(rows.flat()).toEqual([1, 'a:"b', 2, 'c"']);
});

test.each([
  ['', { sslmode: 'prefer' }, true],
  ['?sslmode=allow', { sslmode: 'prefer' }, true],
  ['?sslmode=require', { sslmode: 'require' }, false],
  ['?ssl', { ssl: 'true' }, false],
  ['?currentSchema=a b&options=-c x=1', { sslmode: 'prefer', options: '-c x=1 -c search_path=a\\ b' }, true],
])('the JDBC parameters "%s" mean the same to pg', (parameters, expected, mayGoWithoutTls) => {
  const connectURI = `jdbc:postgresql://localhost/druid${parameters}`;
  const spec = metadataSpecOf({ type: 'postgresql', connectURI, segmentTable: 'segments' });
  const { port, searchParams } = new URL(spec.connectionString);
  expect([port, Object.fromEntries(searchParams)]).toEqual(['5432', { uselibpqcompat: 'true', ...expected }]);
  expect(spec.plainConnectionString !== undefined).toBe(mayGoWithoutTls);
});

/** Answers each path that ends in one of the keys with its value, and any other with nothing. */
async function mockDruid(answers) {
  const mock = createServer(({ url }, response) => {
    response.end(JSON.stringify(Object.entries(answers).find(([ending]) => url.endsWith(ending))?.[1]));
  });
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void mock.close());
  return MiniDruid.connect(`http://127.0.0.1:${mock.address().port}`);
}

test("a failed task whose errorMsg is null, and an empty answer, are reported as Druid's", async () => {
  const status = { statusCode: 'FAILED', dataSource: 'edits', errorMsg: null };
  const druid = await mockDruid({ '/task': { task: 'one' }, '/one/status': { status }, 'segments?full': [] });
  await expect(druid.ingest(inlineSpec())).rejects.toThrow('The task one failed');
  await expect(druid.query(TOP_PAGES)).rejects.toThrow('did not answer as Druid does');
  await expect(druid.sql('SELECT 1')).rejects.toThrow('did not answer as Druid does');
});
