/** The flag `--load`, which takes tasks and Kafka supervisors. */
import type { Json } from '../base/json.js';
import type { Database } from '../database/database.js';
import { describeLoad } from '../database/describe-load.js';
import { NO_BROKER } from '../store/supervisors.js';
import { kitOf } from '../testing/kit.js';
import { load } from './ingest.js';
import { note } from './terminal.js';

export async function loadSpecs(database: Database, specs: readonly Json[]): Promise<void> {
  for (const spec of specs) {
    const { isSupervisorSpec } = await import('../ingest/spec/task-schema.js');
    if (isSupervisorSpec(spec)) {
      const { streams } = await kitOf(database).tools();
      const { id } = await streams.submit(spec, database.collectWarnings().warn);
      note(`Supervisor ${id}: ${NO_BROKER}`);
    } else {
      describeLoad(await load(database, spec, process.cwd())).forEach(note);
    }
  }
}
