/** The interactive shell. A statement runs when a line ends it with a semicolon. */
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import type { Readable, Writable } from 'node:stream';
import { DruidError } from '../base/errors.js';
import { formatCount } from '../database/describe-load.js';
import type { SqlClient } from './sql-client.js';
import { complete, loadVocabulary } from './sql-completion.js';
import type { OutputFormat } from './sql-output.js';
import { splitStatements } from './sql-statements.js';
import { note, print } from './terminal.js';

const PROMPT = 'sql> ';
const CONTINUATION_PROMPT = '...> ';
const HISTORY_SIZE = 1000;

export async function runShell(client: SqlClient, format: OutputFormat, input: Readable, output: Writable) {
  // Loading this first also shows at once whether a server can be reached.
  const vocabulary = await loadVocabulary(client);
  const historyFile = process.env.MINI_DRUID_HISTORY ?? join(homedir(), '.mini-druid-history');
  const editor = createInterface({
    input,
    output,
    terminal: true,
    history: readHistory(historyFile),
    historySize: HISTORY_SIZE,
    completer: (line: string) => complete(line, vocabulary),
  });
  let pending = '';
  let running: AbortController | undefined;
  let isOpen = true;
  const prompt = () => {
    editor.setPrompt(pending === '' ? PROMPT : CONTINUATION_PROMPT);
    // The cursor stays after any text that was typed or pasted ahead.
    if (isOpen) editor.prompt(true);
  };
  editor.on('close', () => {
    isOpen = false;
  });
  editor.on('history', (history) => writeHistory(historyFile, history));
  editor.on('SIGINT', () => {
    if (running) return running.abort();
    pending = '';
    editor.write('', { ctrl: true, name: 'e' });
    editor.write('', { ctrl: true, name: 'u' });
    prompt();
  });

  note('End a statement with a semicolon. Tab completes, Ctrl-C cancels, and Ctrl-D leaves.');
  prompt();
  for await (const line of editor) {
    if (pending === '' && /^\s*(exit|quit);?\s*$/i.test(line)) break;
    const { statements, rest } = splitStatements(`${pending}${line}\n`);
    pending = rest.trimStart();
    running = new AbortController();
    for (const statement of statements) await answer(client, statement, format, running.signal);
    running = undefined;
    prompt();
  }
  editor.close();
}

async function answer(client: SqlClient, statement: string, format: OutputFormat, signal: AbortSignal) {
  const startedAt = performance.now();
  // The names of the columns come as a row too.
  let rowCount = -1;
  async function* counted() {
    for await (const batch of client.rows(statement, signal)) {
      rowCount += batch.length;
      yield batch;
    }
  }
  try {
    await print(format(counted()));
    note(
      `${formatCount(rowCount)} ${rowCount === 1 ? 'row' : 'rows'} in ${(performance.now() - startedAt).toFixed(1)} ms`,
    );
  } catch (error) {
    if (!(error instanceof DruidError)) throw error;
    note(signal.aborted ? 'Cancelled' : error.message);
  }
}

/** The latest line comes first. The shell works the same without its history, so a fault here is not reported. */
function readHistory(file: string): string[] {
  try {
    return readFileSync(file, 'utf8').split('\n').filter(Boolean).reverse();
  } catch {
    return [];
  }
}

function writeHistory(file: string, latestFirst: readonly string[]): void {
  try {
    writeFileSync(file, `${latestFirst.toReversed().join('\n')}\n`, { mode: 0o600 });
  } catch {
    // As above: a home folder may well be read-only.
  }
}
