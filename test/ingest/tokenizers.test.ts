import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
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

test('JSON lines give the same rows as the same objects in an array, which stream-json reads', async () => {
  const space = fc.constantFrom('', '', ' ');
  const member = fc.tuple(fc.constantFrom('a', 'b', 'c', 'd', 'e', 'unused', '\\u0061'), space, valueText, space);
  const members = fc.array(member.map(([key, before, value, after]) => `,${before}"${key}":${before}${value}${after}`));
  await fc.assert(
    fc.asyncProperty(fc.array(members, { minLength: 1 }), async (records) => {
      const objects = records.map((fields, time) => `{"t":${time}${fields.join('')}}`);
      expect(await outcomeOf(objects.join('\n'))).toEqual(await outcomeOf(`[${objects.join(',')}]`));
    }),
    RUNS,
  );
});

test('nested values are stored alike, however they are spelled', async () => {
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
  // Rollup merges two rows only if their values have the same stored form.
  const options = { dimensions: [{ type: 'json', name: 'd' }], granularity: { rollup: true } };
  await fc.assert(
    fc.asyncProperty(fc.array(nested, { minLength: 10 }), async (values) => {
      const lines = values.map((value, t) => `{"t":${t},"d":{"v":${value}}}\n{"t":${t},"d":{ "v":${value}}}`);
      const { report } = await load(nativeTask(lines.join('\n'), options));
      expect(report.rows).toMatchObject({ read: 2 * values.length, stored: values.length });
    }),
    RUNS,
  );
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
    fc.asyncProperty(fc.array(damage, { minLength: 20, maxLength: 40 }), async (changes) => {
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
    fc.asyncProperty(fc.array(fc.array(cell, { maxLength: 6 }), { minLength: 1 }), async (records) => {
      const lines = records.map((cells, time) => [time, ...cells].join(','));
      const csv = ['t,a,b,c,d,e', ...lines].join('\n');
      const cast = (value, { quoting }) => (value === '' && !quoting ? null : value);
      const objects = parse(csv, { columns: true, relax_column_count: true, cast });
      expect(await outcomeOf(csv, CSV)).toEqual(await outcomeOf(JSON.stringify(objects)));
    }),
    RUNS,
  );
});
