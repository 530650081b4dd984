/** The names in a data folder. A file of any other name is someone else's, and is left alone. */
import { PACK_FILE_NAME } from '../segment/pack.js';

export const CATALOG_FILE = 'mini-druid.catalog';
/** Ends the name of a document that is being written. */
export const DRAFT_SUFFIX = '.next';
const TASK_FILE = /^mini-druid\.task-(\d+)$/;

export function taskFile(number: number): string {
  return `mini-druid.task-${number}`;
}

/** In ascending order. */
export function taskNumbersIn(files: readonly string[]): number[] {
  const numbers = files.flatMap((file) => TASK_FILE.exec(file)?.slice(1) ?? []).map(Number);
  return numbers.sort((a, b) => a - b);
}

export function isDraft(file: string): boolean {
  const document = file.slice(0, -DRAFT_SUFFIX.length);
  return file.endsWith(DRAFT_SUFFIX) && (document === CATALOG_FILE || TASK_FILE.test(document));
}

/** The catalog is the first file to be written, so a folder that has any of these without it has lost it. */
export function isInUse(files: readonly string[]): boolean {
  return files.some((file) => file === CATALOG_FILE || PACK_FILE_NAME.test(file) || TASK_FILE.test(file));
}
