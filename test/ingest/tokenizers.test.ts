import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringifyJson } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import { endOfCompactJson } from '../../src/ingest/format/compact-json.js';
import { CSV, load, nativeTask } from './support.js';

const RUNS = { seed: 20240101, numRuns: 60 };
const text = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'ab,"\\{}]: \té😀'), maxLength: 6 }),
  fc.string({ unit: 'grapheme', maxLength: 4 }),
);
const numberText = fc.oneof(
  fc.stringMatching(/^-?(0|[1-9]\d{0,19})(\.\d{1,17})?$/),
  fc.constantFrom('-0', '-0.0', '1e3', '2.5E-4', '9007199254740993', '0.1'),
);
const scalarText = fc.oneof(
  text.map((value) => JSON.stringify(value)),
  numberText,
  fc.constantFrom('true', 'false', 'null'),
);
const valueText = fc.oneof(
  { weight: 4, arbitrary: scalarText },
  fc.array(scalarText, { maxLength: 3 }).map((items) => `[${items.join(', ')}]`),
  scalarText.map((item) => `{"in":${item}}`),
);

const DIMENSIONS = ['a', { type: 'long', name: 'b' }, { type: 'double', name: 'c' }, { type: 'auto', name: 'd' }];
const OPTIONS = {
  dimensions: DIMENSIONS,
  metrics: [{ type: 'doubleSum', name: 'sum', fieldName: 'e' }],
  tuning: { maxParseExceptions: 99 },
};

async function outcomeOf(input, format) {
  const { rows, report } = await load(nativeTask(input, { ...OPTIONS, format }));
  return { rows, account: report.rows };
}

test('JSON lines give the same rows as the same objects in an array, which the general reader takes', async () => {
  const space = fc.constantFrom('', '', ' ');
  const member = fc.tuple(fc.constantFrom('a', 'b', 'c', 'd', 'e', 'unused', '\\u0061'), space, valueText, space);
  const members = fc.array(member.map(([key, before, value, after]) => `,${before}"${key}":${before}${value}${after}`));
  await fc.assert(
    fc.property(fc.array(members, { minLength: 1 }), async (records) => {
      const objects = records.map((fields, time) => `{"t":${time}${fields.join('')}}`);
      expect(await outcomeOf(objects.join('\n'))).toEqual(await outcomeOf(`[${objects.join(',')}]`));
    }),
    RUNS,
  );
});

test('a nested value is taken as it is spelled only if parsing and writing it would change nothing', async () => {
  const { nested } = fc.letrec((tie) => ({
    nested: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(scalarText, fc.constantFrom('1.5', '1.50', '1.0', '0.001', '0.0001', '9999999.5', '10000000.5')),
      fc.array(tie('nested'), { maxLength: 3 }).map((items) => `[${items}]`),
      fc
        .array(fc.tuple(fc.constantFrom('a', 'ab', '', '2', '1'), tie('nested')), { maxLength: 3 })
        .map((fields) => `{${fields.map(([key, value]) => `"${key}":${value}`)}}`),
    ),
  }));
  const samples = await fc.sample(nested, { ...RUNS, numRuns: 3000 });
  const taken = samples.filter(
    (sample) => endOfCompactJson(Buffer.from(`${sample}\n`), 0) === Buffer.byteLength(sample),
  );
  expect(taken.length).toBeGreaterThan(500);
  expect(taken.map((sample) => stringifyJson(parseJson(sample)))).toEqual(taken);
});

test('sparse fields, long values and bad lines keep their rows across many blocks', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab\0é\uFFFD😀'), maxLength: 12 });
  const records = (await fc.sample(word, { ...RUNS, numRuns: 9000 })).map((a, t) => ({
    t,
    a: t % 500 === 499 ? a.padEnd(300_000, 'x') : a,
    b: t > 3000 && t % 3 === 0 ? (t - 3000) ** 3 : null,
    c: t % 2500 === 7 ? 0.5 : null,
  }));
  const lines = records.map((record) => {
    const badLine = record.t % 256 === 0 ? '{"a":"lost","b":-1,"c":2.5,"t":"never"}\n' : '';
    return badLine + JSON.stringify(record);
  });
  const task = nativeTask(lines.join('\n'), { dimensions: DIMENSIONS.slice(0, 3), tuning: OPTIONS.tuning });
  const { druid, rows } = await load(task);
  expect(rows).toEqual(records.map(({ t, a, b, c }) => [t, a, b, c]));

  const intervals = ['1970/1971'];
  const groups = await druid.query({
    queryType: 'groupBy',
    dataSource: 'd',
    intervals,
    granularity: 'all',
    dimensions: ['a'],
  });
  expect(groups.map(({ event }) => event.a)).toEqual([...new Set(records.map(({ a }) => a))].sort());
});

test('a JSON line is unparseable exactly when JSON.parse refuses it', async () => {
  const line = '{"t":1,"a":"x\\"y","b":-12,"c":0.5,"d":[true,null],"unused":{"e":false}}';
  const damage = fc.tuple(
    fc.integer({ min: 7, max: line.length }),
    fc.nat(1),
    fc.constantFrom('', ...'",:{}[]\\0.e- '),
  );
  const isValid = (candidate) => {
    try {
      return Boolean(JSON.parse(candidate.replace(/,$/, '')));
    } catch {
      return false;
    }
  };
  await fc.assert(
    fc.property(fc.array(damage, { minLength: 20, maxLength: 40 }), async (changes) => {
      const lines = changes.map(([at, cut, added]) => line.slice(0, at) + added + line.slice(at + cut));
      const { account } = await outcomeOf([line, ...lines].join('\n'));
      expect(account.unparseable).toBe(lines.filter((candidate) => !isValid(candidate)).length);
    }),
    RUNS,
  );
});

test('CSV gives the same rows as JSON that holds the cells which csv-parse finds', async () => {
  const cell = fc
    .tuple(fc.oneof(text, numberText, fc.constantFrom('', '007', ' 5', '1,200', 'a\nb')), fc.boolean())
    .map(([value, isQuoted]) => (isQuoted || /[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value));
  await fc.assert(
    fc.property(fc.array(fc.array(cell, { maxLength: 6 }), { minLength: 1 }), async (records) => {
      const lines = records.map((cells, time) => [time, ...cells].join(','));
      const csv = ['t,a,b,c,d,e', ...lines].join('\n');
      const cast = (value, { quoting }) => (value === '' && !quoting ? null : value);
      const objects = parse(csv, { columns: true, relax_column_count: true, cast });
      expect(await outcomeOf(csv, CSV)).toEqual(await outcomeOf(JSON.stringify(objects)));
    }),
    RUNS,
  );
});
