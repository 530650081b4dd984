/** The clauses that INSERT and REPLACE put around a query. */
import { notSupported } from '../../base/errors.js';
import type { Cursor } from './cursor.js';
import { parseExpression } from './expression.js';
import { parseQuery, seesParenthesizedQuery } from './query.js';
import { tokenize } from './tokens.js';
import type { Ingestion, Node, Query } from './tree.js';

/** Tells where to send a statement, without parsing it. */
export function isIngestion(text: string): boolean {
  return ingestionTarget(text) !== undefined;
}

/** The datasource that an INSERT or a REPLACE names, after any schema. */
export function ingestionTarget(text: string): string | undefined {
  const tokens = tokenize(text);
  const at = tokens.findIndex(({ key }, index) => /^(INSERT|REPLACE)$/.test(key) && tokens[index + 1].key === 'INTO');
  if (at < 0) return undefined;
  const [first, separator, second] = tokens.slice(at + 2);
  return (separator?.key === '.' ? second : first).text;
}

export function acceptIngestion(cursor: Cursor): { ingestion: Ingestion; query: Query } | undefined {
  const operation = cursor.acceptOneOf('INSERT', 'REPLACE');
  if (!operation) return undefined;
  cursor.expect('INTO');
  if (cursor.sees('EXTERN', '(')) throw notSupported('Exporting rows with INTO EXTERN');
  const target = { at: cursor.at, path: cursor.path() };
  if (cursor.sees('-')) throw cursor.unexpected('put a name that has a hyphen in double quotes');
  if (cursor.sees('(') && !seesParenthesizedQuery(cursor)) {
    const problem = `Operation [${operation}] cannot be run with a target column list`;
    throw cursor.error(cursor.at, `${problem}; name the columns in the SELECT, with AS`);
  }
  const overwrite = parseOverwrite(cursor, operation);
  const query = parseQuery(cursor);
  if (query.orderBy.length > 0) {
    const problem = `Cannot use an ORDER BY clause on a Query of type [${operation}]; use CLUSTERED BY instead`;
    throw cursor.error(query.orderBy[0].value.at, problem);
  }
  const partitionedBy = parsePartitionedBy(cursor, operation);
  const clusteredBy = cursor.accept('CLUSTERED', 'BY') ? cursor.list(parseClusterKey) : [];
  return { ingestion: { target, overwrite, partitionedBy, clusteredBy }, query };
}

function parseOverwrite(cursor: Cursor, operation: 'INSERT' | 'REPLACE'): Ingestion['overwrite'] {
  if (operation === 'INSERT') {
    if (!cursor.sees('OVERWRITE')) return undefined;
    throw cursor.error(cursor.at, 'An OVERWRITE clause is not allowed with INSERT statements; use REPLACE');
  }
  if (cursor.accept('OVERWRITE', 'ALL')) return 'ALL';
  if (cursor.accept('OVERWRITE', 'WHERE')) return parseExpression(cursor);
  const problem = 'Missing time chunk information in OVERWRITE clause for REPLACE';
  throw cursor.error(cursor.at, `${problem}; add OVERWRITE ALL, or OVERWRITE WHERE and a range of __time`);
}

function parsePartitionedBy(cursor: Cursor, operation: string): Node {
  if (cursor.sees('CLUSTERED')) {
    throw cursor.error(cursor.at, 'CLUSTERED BY found before PARTITIONED BY; put PARTITIONED BY first');
  }
  if (cursor.sees(';') || cursor.peek().kind === 'end') {
    const problem = `Operation [${operation}] requires a PARTITIONED BY to be explicitly defined`;
    throw cursor.error(cursor.at, `${problem}; end it with PARTITIONED BY DAY, or another granularity`);
  }
  cursor.expect('PARTITIONED', 'BY');
  const { at, kind } = cursor.peek();
  if (cursor.accept('ALL', 'TIME')) return { kind: 'string', at, value: 'ALL' };
  const isKeyword = kind === 'word' && cursor.peek(1).key !== '(';
  return isKeyword ? { kind: 'string', at, value: cursor.next().key } : parseExpression(cursor);
}

function parseClusterKey(cursor: Cursor): Node {
  const key = parseExpression(cursor);
  if (cursor.sees('DESC')) {
    throw cursor.error(key.at, 'Invalid CLUSTERED BY clause: cannot sort in descending order; remove DESC');
  }
  cursor.accept('ASC');
  return key;
}
