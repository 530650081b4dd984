/** A call of the library stands for a request to the route that does the same: it is recorded, and it meets faults. */
import { DruidError, messageOf } from '../base/errors.js';
import type { Caller } from '../database/caller.js';
import type { Database } from '../database/database.js';
import { abridge } from './abridge.js';
import { kitOf } from './kit.js';

const source = 'library';
const method = 'POST';

/** Without faults, `work` starts at once, so calls keep their order. */
export async function libraryCall<T>(
  database: Database,
  path: string,
  body: unknown,
  work: (caller: Caller) => Promise<T>,
): Promise<T> {
  const { caller, encounter, fail, end } = begin(database, path, body);
  try {
    if (encounter) await encounter.arrive();
    return await work(caller);
  } catch (error) {
    return fail(error);
  } finally {
    end();
  }
}

export async function* libraryStream<T>(
  database: Database,
  path: string,
  body: unknown,
  work: (caller: Caller) => AsyncIterable<T>,
): AsyncGenerator<T, void> {
  const { caller, encounter, fail, end } = begin(database, path, body);
  try {
    if (encounter) await encounter.arrive();
    yield* work(caller);
  } catch (error) {
    fail(error);
  } finally {
    end();
  }
}

function begin(database: Database, path: string, body: unknown) {
  const kit = kitOf(database);
  const write = kit.journal.begin();
  // The caller may change the body while the call runs.
  const abridged = abridge(body);
  const { warnings, abandoned } = database.newCaller();
  const encounter = kit.encounter(() => ({ source, method, path, body }));
  let status = 200;
  let error: string | null = null;
  return {
    caller: { warnings, abandoned, interceptor: encounter },
    encounter,
    fail(failure: unknown): never {
      status = failure instanceof DruidError ? failure.status : 500;
      error = messageOf(failure);
      throw failure;
    },
    end() {
      const faults = encounter?.met ?? [];
      write({ source, method, path, body: abridged, parameters: {}, status, error, warnings: warnings.raised, faults });
    },
  };
}
