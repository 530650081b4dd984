/** Reads Druid SQL, whose grammar is Apache Calcite's, by recursive descent. */
import { Recent } from '../../base/recent.js';
import { Cursor } from './cursor.js';
import { parseSignedTerm } from './expression.js';
import { acceptIngestion } from './ingest.js';
import { parseQuery } from './query.js';
import type { Literal, Node, Statement } from './tree.js';

const OTHER_STATEMENTS = new Set(['CREATE', 'ALTER', 'DROP', 'UPDATE', 'DELETE', 'MERGE', 'UPSERT', 'TRUNCATE']);

const MOST_KEPT_STATEMENTS = 256;
const LONGEST_KEPT_TEXT = 2 ** 12;
/** Applications send the same few queries again and again. */
const keptStatements = new Recent<string, Statement>(MOST_KEPT_STATEMENTS);

export function parseSql(text: string): Statement {
  const statement = keptStatements.get(text) ?? readStatement(text);
  // An ingestion may hold a password.
  if (text.length > LONGEST_KEPT_TEXT || statement.ingestion) return statement;
  return keptStatements.keep(text, statement);
}

function readStatement(text: string): Statement {
  const cursor = new Cursor(text);
  const settings: Statement['settings'][number][] = [];
  while (cursor.accept('SET')) settings.push(parseSetting(cursor));
  const isExplain = cursor.accept('EXPLAIN');
  if (isExplain) cursor.expect('PLAN', 'FOR');
  refuseOtherStatements(cursor);
  const body = acceptIngestion(cursor) ?? { query: parseQuery(cursor) };
  expectEnd(cursor);
  return { settings, isExplain, ...body, parameterCount: cursor.parameterCount };
}

function parseSetting(cursor: Cursor): Statement['settings'][number] {
  const key = cursor.name();
  cursor.expect('=');
  const value = parseSignedTerm(cursor);
  if (!isSettingValue(value)) {
    throw cursor.error(
      value.at,
      `Assigned value must be a literal for SET statement [${key}]; put text in single quotes`,
    );
  }
  if (cursor.peek().kind !== 'end') cursor.expect(';');
  if (cursor.peek().kind === 'end') {
    throw cursor.error(cursor.at, 'Statement list is missing a non-SET statement to execute; add a query after SET');
  }
  return { key, value };
}

function isSettingValue(node: Node): node is Literal {
  return ['null', 'boolean', 'number', 'string', 'datetime'].includes(node.kind);
}

function refuseOtherStatements(cursor: Cursor): void {
  const { key } = cursor.peek();
  if (OTHER_STATEMENTS.has(key))
    throw cursor.unexpected(`Druid has no ${key} statement: change data with INSERT, REPLACE or a task`);
  if (key === 'SHOW' || key === 'DESCRIBE') {
    throw cursor.unexpected('select from INFORMATION_SCHEMA.TABLES or INFORMATION_SCHEMA.COLUMNS');
  }
}

function expectEnd(cursor: Cursor): void {
  const isTerminated = cursor.sees(';');
  while (cursor.sees(';')) cursor.next();
  if (cursor.peek().kind === 'end') return;
  if (!isTerminated)
    throw cursor.unexpected('expected a comma, an operator, a later clause or the end of the statement');
  throw cursor.error(cursor.at, 'Only SET statements can appear before the final statement; send one query at a time');
}
