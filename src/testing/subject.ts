/** Works out what a call is about from its route and its body alone, so a call that fails has a subject too. */
import { DruidError } from '../base/errors.js';
import { getField, isJsonObject } from '../base/json.js';
import { parseSql } from '../sql/syntax/parse.js';
import type { From, Query } from '../sql/syntax/tree.js';
import { type Call, type CallKind, NATIVE_PATH, SQL_PATH, SUPERVISOR_PATH, type Subject, TASK_PATH } from './call.js';

const SQL_TASK_PATHS = [`${SQL_PATH}/task`, `${SQL_PATH}/statements`];
const DATA_SOURCE_IN_PATH = /\/(?:datasources|rules(?!\/history$))\/([^/]+)/;

export function subjectOf({ method, path, body }: Call): Subject {
  if (method === 'POST' && path === NATIVE_PATH) {
    const [queryType = null] = stringsAt(body, 'queryType');
    return about('native', tablesOf(fieldAt(body, 'dataSource')), queryType);
  }
  if (method === 'POST' && path.startsWith(SQL_PATH)) {
    const { dataSources, isIngestion } = subjectOfSql(statementIn(body) ?? '');
    return about(isIngestion || SQL_TASK_PATHS.includes(path) ? 'task' : 'sql', dataSources, 'sql');
  }
  const ofSpec = ['spec.dataSchema.dataSource', 'dataSchema.dataSource', 'dataSource'].flatMap((place) =>
    stringsAt(body, place),
  );
  if (method === 'POST' && path === TASK_PATH) return about('task', ofSpec);
  if (path.startsWith(SUPERVISOR_PATH)) return about('supervisor', ofSpec);
  if (/^\/status\b/.test(path)) return about('status', []);
  return about('metadata', [...ofSpec, ...(DATA_SOURCE_IN_PATH.exec(path)?.slice(1) ?? []).map(decoded)]);
}

/** The SQL of a body: all of it, or a field of the SQL API or of Avatica. */
export function statementIn(body: unknown): string | undefined {
  if (typeof body === 'string') return body;
  return ['query', 'sql', 'statementHandle.signature.sql'].flatMap((place) => stringsAt(body, place)).at(0);
}

/** `place` has the names of nested fields, with dots between them. */
export function fieldAt(value: unknown, place: string): unknown {
  return place.split('.').reduce((outer, name) => (isJsonObject(outer) ? getField(outer, name) : undefined), value);
}

function stringsAt(value: unknown, place: string): string[] {
  const field = fieldAt(value, place);
  return typeof field === 'string' ? [field] : [];
}

function about(kind: CallKind, dataSources: readonly string[], queryType: string | null = null): Subject {
  return { kind, queryType, dataSources: [...new Set(dataSources)] };
}

function decoded(pathSegment: string): string {
  return new URLSearchParams(`name=${pathSegment.replaceAll('+', '%2B').replaceAll('&', '%26')}`).get('name') ?? '';
}

function tablesOf(dataSource: unknown): string[] {
  if (typeof dataSource === 'string') return [dataSource];
  if (Array.isArray(dataSource)) return dataSource.flatMap(tablesOf);
  if (!isJsonObject(dataSource)) return [];
  const inner = ['name', 'dataSources', 'query.dataSource', 'left', 'right', 'base'];
  return inner.flatMap((place) => tablesOf(fieldAt(dataSource, place)));
}

function subjectOfSql(text: string): { dataSources: string[]; isIngestion: boolean } {
  try {
    const { query, ingestion } = parseSql(text);
    const written = ingestion?.target.path.slice(-1) ?? [];
    return { dataSources: [...written, ...tablesInSql(query, [])], isIngestion: ingestion !== undefined };
  } catch (error) {
    if (!(error instanceof DruidError)) throw error;
    return { dataSources: [], isIngestion: false };
  }
}

/** `commonTables` are the names that the WITH clauses around `node` define. */
function tablesInSql(node: unknown, commonTables: readonly string[]): string[] {
  if (typeof node !== 'object' || node === null) return [];
  if (Object.hasOwn(node, 'with')) {
    const { with: definitions, ...rest } = node as Query;
    const visibleAt = (index: number) => [...commonTables, ...definitions.slice(0, index).map(({ name }) => name)];
    const inDefinitions = definitions.flatMap(({ query }, index) => tablesInSql(query, visibleAt(index)));
    return [...inDefinitions, ...tablesInSql(rest, visibleAt(definitions.length))];
  }
  const from = node as From;
  if (from.kind === 'table') {
    const [first, ...rest] = from.path;
    if (rest.length === 0) return commonTables.includes(first) ? [] : [first];
    return first === 'druid' ? rest : [];
  }
  if (from.kind === 'function' && from.name === 'APPEND') {
    return from.args.flatMap(({ value }) => stringsAt(value, 'value'));
  }
  return Object.values(node).flatMap((child) => tablesInSql(child, commonTables));
}
