/** Completes SQL with the tables, the columns of the tables that the statement names, the functions and the keywords. */
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { columnsIn, dataSources } from '../api/catalog.js';
import { quotedName, selectRows, sqlName } from '../api/sql.js';
import { SQL_KEYWORDS } from './languages.js';

const KEYWORDS = SQL_KEYWORDS.map((label) => ({ label, type: 'keyword', boost: -1 }));
const SYSTEM_TABLES = ['sys.segments', 'sys.tasks', 'INFORMATION_SCHEMA.TABLES', 'INFORMATION_SCHEMA.COLUMNS'];
const FUNCTIONS_QUERY = 'SELECT ROUTINE_NAME AS name, SIGNATURES AS signatures FROM INFORMATION_SCHEMA.ROUTINES';
const AFTER_TABLE_KEYWORD = /\b(FROM|JOIN|INTO)\s+$/i;

let functions: Completion[] | undefined;

export async function completeSql(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const node = syntaxTree(state).resolveInner(pos, -1);
  if (/String|Comment/.test(node.name)) return null;
  const isQuoted = node.name === 'QuotedIdentifier';
  const from = isQuoted ? node.from : (context.matchBefore(/[A-Za-z_]\w*/)?.from ?? pos);
  const wantsTable = AFTER_TABLE_KEYWORD.test(state.sliceDoc(0, from));
  if (from === pos && !explicit && !wantsTable) return null;

  const named = (name: string, type: string, detail?: string): Completion => ({
    label: isQuoted ? `"${name}"` : name,
    apply: isQuoted ? quotedName(name) : sqlName(name),
    type,
    detail,
    boost: 1,
  });
  const options = wantsTable
    ? (dataSources.value ?? []).map(({ name }) => named(name, 'table'))
    : columnsIn(state.doc.toString()).map(({ name, type }) => named(name, 'column', type));
  // The closing quote came with the opening one, and the completion brings its own.
  if (isQuoted) return { from, to: state.sliceDoc(pos, pos + 1) === '"' ? pos + 1 : pos, options };
  const others = wantsTable ? SYSTEM_TABLES.map((label) => ({ label, type: 'table' })) : await wordsOfSql();
  return { from, options: [...options, ...others], validFor: /^\w*$/ };
}

async function wordsOfSql(): Promise<Completion[]> {
  functions ??= await readFunctions().catch(() => undefined);
  return [...(functions ?? []), ...KEYWORDS];
}

async function readFunctions(): Promise<Completion[]> {
  const routines = await selectRows<{ name: string; signatures: string | null }>(FUNCTIONS_QUERY);
  return routines
    .filter(({ name }) => /^\w+$/.test(name) && !SQL_KEYWORDS.includes(name))
    .map(({ name, signatures }) => ({ label: name, type: 'function', detail: /\(.*\)/.exec(signatures ?? '')?.[0] }));
}
