/** SQL statements as tasks. Callers import this file on first use, as it loads both SQL and ingestion. */
import { DruidError } from '../base/errors.js';
import { checkStatement, runStatement } from '../sql/ingest/task.js';
import type { ParsedRequest } from '../sql/run-sql.js';
import type { Caller } from './caller.js';
import type { Database, TaskOptions } from './database.js';
import { catalogOf } from './sql-catalog.js';
import type { SubmittedTask } from './tasks.js';

/** Rejects for a bad statement, and resolves as soon as a good one has its place in the queue. */
export function submitStatement(
  database: Database,
  request: ParsedRequest,
  options: TaskOptions,
): Promise<SubmittedTask> {
  return database.submit(options, async (environment, origin) => {
    const { name, payload } = await checkStatement(request, catalogOf(database, { origin }), environment);
    return {
      name,
      payload,
      run: async (context) => {
        const catalog = catalogOf(database, { origin, onProgress: context.onProgress });
        const { report, rows } = await runStatement(request, catalog, context);
        if (rows) database.results.add(name.id, rows);
        return report;
      },
    };
  });
}

/** Runs an INSERT or a REPLACE for the library or the CLI, which may read any file, and waits for its data. */
export async function ingestSql(database: Database, request: ParsedRequest, caller: Caller, signal?: AbortSignal) {
  if (signal?.aborted) throw new DruidError('CANCELED', 'The statement was cancelled', 'canceled');
  const options = { ...caller, workingDir: process.cwd(), failOnLoss: true };
  const { id, outcome } = await submitStatement(database, request, options);
  const cancel = () => database.tasks.cancel(id);
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  return { id, report: await outcome.finally(() => signal?.removeEventListener('abort', cancel)) };
}
