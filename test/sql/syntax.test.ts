import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DruidError } from '../../src/base/errors.js';
import { parseSql } from '../../src/sql/syntax/parse.js';

/** A tree without its offsets and its empty fields, so that two spellings can be compared. */
function treeOf(text: string) {
  const isKept = (key: string, value: unknown) => key !== 'at' && key !== 'leadingField' && value !== false;
  return JSON.parse(JSON.stringify(parseSql(text), (key, value) => (isKept(key, value) ? value : undefined)));
}

const expressionOf = (text: string) => treeOf(`SELECT ${text}`).query.body.items[0].value;

describe('spellings of one expression', () => {
  test.each([
    ['a + b * c', 'a + (b * c)'],
    ['a - b - c', '(a - b) - c'],
    ['a + b || c', 'a + (b || c)'],
    ['NOT a = b AND c OR d', '((NOT (a = b)) AND c) OR d'],
    ['a = b IS NULL', '(a = b) IS NULL'],
    ['a = b BETWEEN c AND d AND e', '(a = (b BETWEEN c AND d)) AND e'],
    ['a IS NOT DISTINCT FROM b + 1', 'NOT (a IS DISTINCT FROM (b + 1))'],
    ['a NOT LIKE b ESCAPE c', 'NOT (a LIKE b ESCAPE c)'],
    ['a != b', 'a <> b'],
    ['a <> ALL (1, 2)', 'a NOT IN (1, 2)'],
    ['- - 1', '1'],
    ['CASE a WHEN 1 THEN b END', 'CASE WHEN a = 1 THEN b END'],
    ['trim(a)', "TRIM(BOTH ' ' FROM a)"],
    ['SUBSTRING(a FROM 1 FOR 2)', 'SUBSTRING(a, 1, 2)'],
    ["JSON_OBJECT(KEY 'k' VALUE a)", "JSON_OBJECT('k': a)"],
    ['CAST(a AS DOUBLE PRECISION)', 'cast(a as double)'],
    ['TIMESTAMPADD(SQL_TSI_DAY, 1, a)', 'TIMESTAMPADD(day, 1, a)'],
    ["INTERVAL '1 01:30' DAY TO MINUTE", "INTERVAL '1530' MINUTE(4)"],
    ["INTERVAL -'1-2' YEAR TO MONTH", "INTERVAL '-14' MONTH"],
    ["U&'caf\\00e9'", "'café'"],
    ["U&'!0041!!' UESCAPE '!'", "'A!'"],
    ["E'it\\'s'", "'it''s'"],
    ["'a'\n'b'", "'ab'"],
    ['a /* b */ + -- c\n d', 'a + d'],
    ['user', '"user"'],
    ["{ts '2024-01-01 00:00:00'}", "TIMESTAMP '2024-01-01 00:00:00'"],
    ['SUM(a) OVER (ROWS 1 PRECEDING)', 'SUM(a) OVER (ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)'],
    ['MAX(SELECT 1)', 'MAX((SELECT 1))'],
  ])('%s is %s', (one, other) => expect(expressionOf(one)).toEqual(expressionOf(other)));
});

test.each([
  ['SELECT a FROM t OFFSET 1 ROW FETCH FIRST 2 ROWS ONLY', 'SELECT a FROM t LIMIT 2 OFFSET 1;'],
  ['SELECT * FROM a, b JOIN c ON x', 'SELECT * FROM (a CROSS JOIN b) INNER JOIN c ON x'],
  ['TABLE t', 'SELECT * FROM t'],
  ['VALUES 1, 2', 'VALUES (1), ROW(2)'],
])('%s is %s', (one, other) => expect(treeOf(one)).toEqual(treeOf(other)));

test('parentheses hold a query or an expression', () => {
  expect(expressionOf('((SELECT 1) UNION ALL (SELECT 2))').kind).toBe('scalarQuery');
  expect(expressionOf('((SELECT 1) + 2)').name).toBe('+');
});

test('a statement has settings, EXPLAIN and numbered parameters', () => {
  expect(treeOf('SET timeout = 5; EXPLAIN PLAN FOR SELECT ? LIMIT ?')).toMatchObject({
    settings: [{ key: 'timeout', value: { text: '5' } }],
    isExplain: true,
    parameterCount: 2,
    query: { limit: { index: 1 } },
  });
});

test.each([
  ['SELECT count FROM t', 'quote it as "count" (line [1], column [8])'],
  ['SELECT 1 AS value', 'quote it as "value" (line [1], column [13])'],
  ['SELECT a day, b FROM t', 'quote it as "day"'],
  ["SELECT 1,\r\n  'a", 'never closed; to put one inside quotes, write it twice (line [2], column [3])'],
  ['SELECT 5 % 2', 'MOD(a, b)'],
  ['SELECT `a`', 'not backticks'],
  ['SELECT\u00a01', 'U+00A0'],
  ['SELECT a::int', 'CAST'],
  ['SELECT * FROM my-table', 'hyphen'],
  ['SELECT * FROM a JOIN b', 'requires a condition'],
  ['SELECT 1 LIMIT 1, 2', 'LIMIT count OFFSET start'],
  ["SELECT INTERVAL '1:60' HOUR TO MINUTE", "write it like '1:02'"],
  ["SELECT DATE '2023-02-29'", 'Illegal DATE literal'],
  ['SELECT FLOOR(t TO HUOR)', 'unit of time'],
  ['SELECT 1; SELECT 2', 'one query at a time'],
  ['', '[<EOF>]'],
  ['INSERT INTO t SELECT 1', 'requires a PARTITIONED BY'],
])('%j is refused', (text, message) => expect(() => parseSql(text)).toThrow(message));

test.each([
  `SELECT ${'('.repeat(20_000)}1`,
  `SELECT 1${' + 1'.repeat(20_000)}`,
  `SELECT ${'NOT '.repeat(20_000)}a`,
  `SELECT 1${' UNION ALL SELECT 1'.repeat(2000)}`,
  `SELECT * FROM t${', t'.repeat(2000)}`,
])('a tree that is too deep is refused (%#)', (text) => expect(() => parseSql(text)).toThrow('levels deep'));

test('a long list or chain is flat', () => {
  const numbers = Array.from({ length: 20_000 }, (_, index) => index);
  expect(expressionOf(`a IN (${numbers})`).list).toHaveLength(20_000);
  expect(expressionOf(numbers.map((number) => `a = ${number}`).join(' OR ')).args).toHaveLength(20_000);
});

test('any text survives quoting', async () => {
  const survives = (text: string) => {
    expect(expressionOf(`'${text.replaceAll("'", "''")}'`).value).toBe(text);
    expect(expressionOf(`"${text.replaceAll('"', '""')}"`).path).toEqual([text]);
  };
  await fc.assert(fc.property(fc.string(), survives), { seed: 1 });
});

test('any run of tokens parses, or fails with a place', async () => {
  const tokens = "SELECT FROM ( ) , . * a 1 'x' IN NOT CASE WHEN INTERVAL DAY JOIN OVER AS [ ? - ;".split(' ');
  const parsesOrFails = (words: string[]) => {
    try {
      parseSql(`SELECT ${words.join(' ')}`);
    } catch (error) {
      expect(error).toBeInstanceOf(DruidError);
      expect(error.message).toMatch(/\(line \[1\], column \[\d+\]\)$/);
    }
  };
  await fc.assert(fc.property(fc.array(fc.constantFrom(...tokens)), parsesOrFails), { seed: 1, numRuns: 2000 });
});
