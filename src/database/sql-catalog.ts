/** What SQL can see of a database, beyond its stored data. */
import type { SqlCatalog } from '../sql/system-tables.js';
import type { Database } from './database.js';
import { taskStatus } from './task-status.js';

export function catalogOf({ tasks, url }: Database, inputAccess?: SqlCatalog['inputAccess']): SqlCatalog {
  const address = url === undefined ? undefined : new URL(url);
  return {
    tasks: () => tasks.list().map(taskStatus),
    server: address && { host: address.hostname, port: Number(address.port || 80) },
    inputAccess,
  };
}
