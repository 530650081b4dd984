import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import avro from 'avsc';
import snappy from 'snappyjs';
import { expect, test } from 'vitest';
import { fileSource, load, nativeTask, open } from './support.js';

const recordOf = (types) => ({
  type: 'record',
  name: 'Row',
  fields: Object.entries({ t: 'long', ...types }).map(([name, type]) => ({ name, type })),
});

function snappyCodec(bytes, done) {
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(crc32(bytes));
  done(null, Buffer.concat([snappy.compress(bytes), checksum]));
}

function avroFile(types, records, codec = 'null') {
  const codecs = { ...avro.streams.BlockEncoder.defaultCodecs(), snappy: snappyCodec };
  const encoder = new avro.streams.BlockEncoder(recordOf(types), { codec, codecs, blockSize: 256 });
  for (const record of records) encoder.write(record);
  return buffer(encoder.end());
}

function loadAvro(bytes, format = {}, dimensions = { useSchemaDiscovery: true }) {
  return load(nativeTask(fileSource('data.avro', bytes), { format: { type: 'avro_ocf', ...format }, dimensions }));
}

const MANY = Array.from({ length: 500 }, (_, t) => ({ t, k: t % 2 ? `k${t}` : null }));

test.each(['null', 'deflate', 'snappy'])('every block is read with the codec %s', async (codec) => {
  const { rows } = await loadAvro(await avroFile({ k: ['null', 'string'] }, MANY, codec));
  expect(rows).toEqual(MANY.map(({ t, k }) => [t, k]));
});

test('each type is spelled as Druid spells it', async () => {
  const types = {
    id: ['null', { type: 'long', logicalType: 'timestamp-micros' }],
    ratio: 'float',
    whole: 'double',
    raw: 'bytes',
    suit: { type: 'enum', name: 'Suit', symbols: ['CLUBS'] },
    list: { type: 'array', items: 'int' },
  };
  const record = { t: 1, id: -(2 ** 51), ratio: 0.1, whole: 2, raw: Buffer.from('hi'), suit: 'CLUBS', list: [2, 1] };
  const file = await avroFile(types, [record]);
  expect((await loadAvro(file, {}, [])).values).toEqual([
    ['-2251799813685248', '0.1', '2.0', 'aGk=', 'CLUBS', ['1', '2']],
  ]);
  expect((await loadAvro(file, { binaryAsString: true }, ['raw'])).values).toEqual([['hi']]);
});

test('a long keeps all its bits', async () => {
  // These ten bytes are a fixed to the encoder, and 2^63 - 1 to a reader that is told they are a long.
  const fixed = { type: 'fixed', name: 'F', size: 10 };
  const file = await avroFile({ id: fixed }, [{ t: 1, id: Buffer.from('feffffffffffffffff01', 'hex') }]);
  const relabelled = file.toString('latin1').replace(/\{[^{}]*"fixed"[^{}]*\}/, (type) => '"long"'.padEnd(type.length));
  expect((await loadAvro(Buffer.from(relabelled, 'latin1'))).values).toEqual([[2n ** 63n - 1n]]);
});

test('a reader schema, unions by type and paths work together', async () => {
  const union = ['null', 'int', 'string'];
  const file = await avroFile({ n: 'int', u: union, gone: 'int' }, [{ t: 1, n: 2, u: 'x', gone: 3 }]);
  const schema = recordOf({ n: 'long', u: union });
  schema.fields.push({ name: 'added', type: 'string', default: 'new' });
  const flattenSpec = { fields: [{ type: 'path', name: 'text', expr: '$.u.string' }] };
  const { values } = await loadAvro(file, { schema, flattenSpec, extractUnionsByType: true }, []);
  expect(values).toEqual([['x', '2', 'new']]);
  await expect(loadAvro(file, { schema: recordOf({ absent: 'int' }) })).rejects.toThrow('inputFormat.schema');
});

test('a file that is cut short, or is not Avro, is refused', async () => {
  const file = await avroFile({ k: ['null', 'string'] }, MANY);
  for (const bytes of [file.subarray(0, -5), file.subarray(0, 20), '{"t":1}']) {
    await expect(loadAvro(bytes)).rejects.toThrow(/data\.avro.*damaged or is not Avro/);
  }
});

test('a damaged count of list items is refused, and does not fill the memory', async () => {
  const file = await avroFile({ list: { type: 'array', items: 'string' } }, [{ t: 1, list: ['abcd'] }]);
  file.write('fefefe7e', file.indexOf('abcd') - 2, 'hex');
  await expect(loadAvro(file)).rejects.toThrow('damaged or is not Avro');
});

test('without a spec, logical types are read, with a portability warning', async () => {
  const types = {
    sold: { type: 'int', logicalType: 'date' },
    qty: 'int',
    paid: ['null', { type: 'long', logicalType: 'timestamp-micros' }],
    price: { type: 'bytes', logicalType: 'decimal', precision: 6, scale: 2 },
    tax: { type: 'fixed', name: 'Tax', size: 1, logicalType: 'decimal', precision: 2, scale: 1 },
  };
  const record = { t: 7, sold: 2, qty: 3, paid: 5999, price: Buffer.from([0x04, 0xd2]), tax: Buffer.from([0xff]) };
  const warnings = [];
  const druid = await open({ onWarning: ({ code }) => warnings.push(code) });
  await druid.load('d', fileSource('data.avro', await avroFile(types, [record])).files[0]);
  expect(await druid.sql('SELECT * FROM d')).toEqual([
    { __time: '1970-01-03T00:00:00.000Z', t: 7, qty: 3, paid: 5, price: 12.34, tax: -0.1 },
  ]);
  expect(warnings).toEqual(['avro-logical-types']);
});
