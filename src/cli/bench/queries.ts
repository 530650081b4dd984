/** The user's queries, as they are sent, and their answers, as they are compared. */
import { relative } from 'node:path';
import { invalidInput } from '../../base/errors.js';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { parseSql } from '../../sql/syntax/parse.js';
import { tokenize } from '../../sql/syntax/tokens.js';
import { NATIVE_PATH, SQL_PATH } from '../../testing/call.js';
import { subjectOf } from '../../testing/subject.js';
import { queriesIn, queryFiles } from '../replay-input.js';
import { note } from '../terminal.js';
import { plain } from './difference.js';
import { NO_CACHES } from './timing.js';

export interface BenchQuery {
  readonly name: string;
  readonly file: string;
  /** A native query, or the body of a SQL request. */
  readonly body: JsonObject;
}

export const isNative = (body: JsonObject) => 'queryType' in body;
export const pathOf = (body: JsonObject) => (isNative(body) ? NATIVE_PATH : SQL_PATH);
const subjectOfBody = (body: JsonObject) => subjectOf({ source: 'http', method: 'POST', path: pathOf(body), body });
export const reads = (body: JsonObject, dataSource: string) => subjectOfBody(body).dataSources.includes(dataSource);

/** Each different query once. One that would write is left out. */
export async function readQueries(path: string): Promise<BenchQuery[]> {
  const byText = new Map<string, BenchQuery>();
  for (const file of queryFiles(path)) {
    for await (const found of queriesIn(file)) {
      if ('problem' in found) throw invalidInput(found.place, found.problem);
      const name = file === path ? found.place : relative(path, file) + found.place.slice(file.length);
      const body = asSent(found.body);
      if (subjectOfBody(body).kind === 'task') note(`${name} is left out, because it would write`);
      else byText.getOrInsert(stringifyJson(body), { name, file, body });
    }
  }
  if (byText.size > 0) return [...byText.values()];
  throw invalidInput(
    '',
    `There is no query in ${path}; name a .json or .sql file, a request log, or a folder of those`,
  );
}

/** No cache may answer, each request gets an id of its own, and the answer is JSON. */
function asSent(body: JsonObject): JsonObject {
  const { queryId, sqlQueryId, ...kept } = isJsonObject(body.context) ? body.context : ({} as JsonObject);
  const context = { ...kept, ...NO_CACHES };
  return isNative(body) ? { ...body, context } : { query: body.query, parameters: body.parameters ?? [], context };
}

export function withDataSource(body: JsonObject, from: string, to: string): JsonObject {
  if (!reads(body, from)) return body;
  const changed = isNative(body)
    ? { ...body, dataSource: renamed(body.dataSource, from, to) }
    : { ...body, query: renamedInSql(String(body.query), from, to) };
  if (reads(changed, from)) throw invalidInput('', `Cannot replace ${show(from)} here; name it after FROM or JOIN`);
  return changed;
}

function renamed(dataSource: Json, from: string, to: string): Json {
  if (Array.isArray(dataSource)) return dataSource.map((each) => renamed(each, from, to));
  if (!isJsonObject(dataSource)) return dataSource === from ? to : dataSource;
  const inner = ['name', 'dataSources', 'query', 'dataSource', 'left', 'right', 'base'];
  const fields = Object.entries(dataSource);
  return Object.fromEntries(
    fields.map(([key, value]) => [key, inner.includes(key) ? renamed(value, from, to) : value]),
  );
}

/** A name is the table's after FROM, JOIN or `druid.`, and before a dot. Elsewhere it may be a column's. */
function renamedInSql(sql: string, from: string, to: string): string {
  const tokens = [...tokenize(sql)];
  const uses = tokens.filter(({ kind, text }, at) => {
    if (text !== from || !(kind === 'word' || kind === 'quotedName')) return false;
    const [before, after] = [tokens[at - 1]?.key, tokens[at + 1].key];
    return before === '.' ? tokens[at - 2].text === 'druid' : before === 'FROM' || before === 'JOIN' || after === '.';
  });
  const quoted = `"${to.replaceAll('"', '""')}"`;
  return uses.reduceRight((text, { at, end }) => text.slice(0, at) + quoted + text.slice(end), sql);
}

/** Leaves out what two right answers may differ in: how a scan is cut into batches, and an order that nobody asked for. */
export function comparable(body: JsonObject, answer: unknown): unknown {
  if (!Array.isArray(answer)) return answer;
  if (body.queryType === 'scan') {
    const rows = answer.flatMap((batch) => batch.events);
    const isOrdered = (body.order ?? 'none') !== 'none' || [body.orderBy ?? []].flat().length > 0;
    return isOrdered ? rows : sorted(rows);
  }
  return isNative(body) || parseSql(String(body.query)).query.orderBy.length > 0 ? answer : sorted(answer);
}

/** By what is exact in a row first, so that the last digits of a sum do not decide its place. */
function sorted(rows: readonly unknown[]): unknown[] {
  const keyed = rows.map((row) => {
    const cells = Object.entries(Object(row)).sort(([a], [b]) => (a < b ? -1 : 1));
    const values = cells.map(([, value]) => plain(value));
    const [texts, numbers] = [false, true].map((wanted) =>
      values.filter((value) => (typeof value === 'number') === wanted),
    );
    return { row, text: stringifyJson(texts), numbers: numbers as number[] };
  });
  const byNumbers = (a: number[], b: number[]) => a.map((value, at) => value - b[at]).find((gap) => gap !== 0) ?? 0;
  keyed.sort((a, b) => (a.text === b.text ? byNumbers(a.numbers, b.numbers) : a.text < b.text ? -1 : 1));
  return keyed.map(({ row }) => row);
}
