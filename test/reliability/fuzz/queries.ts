/** Fuzzers of what a query is written in. They start from the queries that were recorded from Druid. */
import { readdirSync } from 'node:fs';
import { parseJson } from '../../../src/base/parse-json.js';
import { requestOfBody, sqlText } from '../../../src/database/sql.js';
import { FUNCTION_GROUPS } from '../../../src/expression/functions/index.js';
import { asJsonText } from '../../../src/query/render.js';
import { SQL_AGGREGATE_GROUPS, SQL_FUNCTION_GROUPS } from '../../../src/sql/functions/index.js';
import { jodaFormatter, jodaParser } from '../../../src/time/joda.js';
import type { Random } from '../../reference/generate/random.js';
import { TABLE } from '../../reference/generate/request.js';
import { RECORDINGS, readRecording } from '../../reference/recording.js';
import { mutateJson, mutateText, ODD_NUMBERS, ODD_TEXTS } from './mutate.js';
import { type Bench, drain, type Fuzzer } from './run.js';

export const RECORDED = readdirSync(RECORDINGS).sort().map(readRecording);
const REQUESTS = RECORDED.flatMap(({ cases }) => cases.map(({ query }) => query));
const isSql = (request: string) => request.startsWith('{"query":');
const SQL_REQUESTS = REQUESTS.filter(isSql);
const STATEMENTS = SQL_REQUESTS.map((request) => JSON.parse(request).query);
export const NATIVE_QUERIES = REQUESTS.filter((request) => !isSql(request));
const EXPRESSIONS = NATIVE_QUERIES.flatMap((query) =>
  [...query.matchAll(/"expression":("(?:[^"\\]|\\.)*")/g)].map(([, text]) => JSON.parse(text)),
);

const COLUMNS = '__time color numeral tags small big ratio price mixed labels scores doc words absent'.split(' ');
const publicNames = (...groups: object[]) =>
  groups
    .flatMap((group) => Object.values(group).flat())
    .map(({ name }) => name)
    .filter((name) => /^\w+$/.test(name));
const NATIVE_FUNCTIONS = publicNames(FUNCTION_GROUPS);
const SQL_FUNCTIONS = publicNames(SQL_FUNCTION_GROUPS, SQL_AGGREGATE_GROUPS);

/** Any function with any arguments, which the recorded queries never try. */
function anyCall(random: Random, names: string[], extras: string[], depth = 0): string {
  const argument = () =>
    random.pick([
      () => random.pick(COLUMNS),
      () => random.pick(COLUMNS),
      () => random.pick(ODD_NUMBERS),
      () => `'${random.pick(ODD_TEXTS).replace(/['\\]/g, '')}'`,
      () => (depth < 2 && random.chance() ? anyCall(random, names, extras, depth + 1) : random.pick(extras)),
    ])();
  return `${random.pick(names)}(${random.list(1, random.pick([1, 2, 3, 5]), argument).join(', ')})`;
}

export async function askNative({ database }: Bench, text: string): Promise<void> {
  await drain(database.query(parseJson(text), asJsonText).pieces);
}

async function askSql({ database }: Bench, text: string): Promise<void> {
  const warnings = database.collectWarnings();
  await drain(sqlText(database, requestOfBody(parseJson(text), warnings.warn), { warnings }).pieces);
}

export const sql: Fuzzer<string> = {
  make(random) {
    if (random.chance(0.1)) return mutateJson(random, random.pick(SQL_REQUESTS), SQL_REQUESTS);
    const extras = ['NULL', 'TRUE', 'ARRAY[1, NULL]', "ARRAY['a']", "INTERVAL '1' DAY", "TIMESTAMP '2020-01-01'"];
    const call = () =>
      `SELECT ${anyCall(random, SQL_FUNCTIONS, extras)}${random.optional(' OVER ()') ?? ''} FROM ${TABLE}`;
    const query = random.chance(0.3) ? call() : mutateText(random, random.pick(STATEMENTS), STATEMENTS);
    return JSON.stringify({ query });
  },
  read: askSql,
};

export const expression: Fuzzer<string> = {
  make(random) {
    const extras = ['null', '[]', '[1, null]', "['a']", '[0.5]', '(x) -> x', '(x, y) -> x + y'];
    const expression = random.chance()
      ? anyCall(random, NATIVE_FUNCTIONS, extras)
      : mutateText(random, random.pick(EXPRESSIONS), EXPRESSIONS);
    const virtualColumns = [{ type: 'expression', name: 'v', expression }];
    const use = random.pick([
      { queryType: 'scan', virtualColumns, columns: ['v'] },
      { queryType: 'groupBy', virtualColumns, dimensions: ['v'], granularity: 'all' },
      { queryType: 'scan', filter: { type: 'expression', expression }, columns: ['small'] },
    ]);
    return JSON.stringify({ ...use, dataSource: TABLE, intervals: ['1000/3000'] });
  },
  read: askNative,
};

export const query: Fuzzer<string> = {
  make: (random) => mutateJson(random, random.pick(NATIVE_QUERIES), NATIVE_QUERIES),
  read: askNative,
};

const PATTERNS = ["yyyy-MM-dd'T'HH:mm:ss.SSSZZ", 'G C Y yy', 'xxxx-ww-e DDD', 'E EEEE MMM MMMM', 'H k K h a z ZZZ'];

export const joda: Fuzzer<{ pattern: string; zone: string; millis: number; typo: [number, string] }> = {
  make: (random) => ({
    pattern: random.chance()
      ? mutateText(random, random.pick(PATTERNS), PATTERNS)
      : random.list(1, 6, () => random.pick([..."GCYxweEyDMdaKhHkmsSzZ'-: "]).repeat(random.integer(1, 5))).join(''),
    zone: random.pick(['UTC', 'America/Los_Angeles', 'Australia/Lord_Howe', '+05:45']),
    millis: random.pick([0, -1, 1.7e12, -6.3e13, 2.6e14, 8.7e15, -4e18, 4e18]) + random.integer(0, 1e10),
    typo: [random.integer(0, 20), random.pick(['', ...ODD_NUMBERS, ...ODD_TEXTS])],
  }),
  read(_bench, { pattern, zone, millis, typo: [at, inserted] }) {
    const printed = jodaFormatter(pattern, zone)(millis);
    const parsed = jodaParser(pattern, zone)(printed.slice(0, at) + inserted + printed.slice(at));
    if (parsed !== undefined && !Number.isInteger(parsed)) throw new Error(`The parser gave ${parsed}`);
  },
};
