/** What the system says of a file becomes an error that names the file and the cure. */
import { DruidError } from '../base/errors.js';
import { damagedFile } from '../segment/pack.js';
import type { Storage } from './storage.js';

const OUT_OF_ROOM = ['ENOSPC', 'EDQUOT', 'EFBIG'];

export function explainingFailures(storage: Storage): Storage {
  const reading = <T>(file: string, read: () => T): T => {
    try {
      return read();
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw isMissing ? damagedFile(storage.describe(file)) : storageFailure('read', storage.describe(file), error);
    }
  };
  const rethrow = (verb: string, file: string) => (error: unknown) =>
    Promise.reject(storageFailure(verb, storage.describe(file), error));
  return {
    describe: (file) => storage.describe(file),
    list: () => storage.list().catch(rethrow('list', '')),
    read: (file, position, target) => reading(file, () => storage.read(file, position, target)),
    readAll: (file) => reading(file, () => storage.readAll(file)),
    write: (file, batches, options) => storage.write(file, batches, options).catch(rethrow('write', file)),
    rename: (from, to) => storage.rename(from, to).catch(rethrow('write', to)),
    remove: (file) => storage.remove(file).catch(rethrow('remove', file)),
    syncNames: () => storage.syncNames().catch(rethrow('sync', '')),
  };
}

/** An error that is not the system's, such as one from making a file's contents, stays as it is. */
function storageFailure(verb: string, path: string, error: unknown): unknown {
  const { syscall, code, message } = error as NodeJS.ErrnoException;
  if (syscall === undefined) return error;
  const cure = isOutOfRoom(code) ? 'free some disk space, and try again' : 'check the disk and the permissions';
  return new DruidError('RUNTIME_FAILURE', `Cannot ${verb} ${path} (${message}); ${cure}`, 'storageFailure');
}

export function isOutOfRoom(code = ''): boolean {
  return OUT_OF_ROOM.includes(code);
}

function isUnreadable(error: unknown): boolean {
  return error instanceof DruidError && (error.code === 'damagedFile' || error.code === 'storageFailure');
}

/** For work that one unreadable file must not stop, such as a list of all datasources. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}
