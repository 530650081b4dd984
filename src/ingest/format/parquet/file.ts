/** A Parquet file and its footer. */
import { readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import type { FileMetaData, RowGroup, SchemaTree } from 'hyparquet';
import { DruidError, messageOf } from '../../../base/errors.js';
import { chunksOf, wholeOf } from '../../read/bytes.js';
import { UnreadableInput } from '../../read/text.js';
import type { Input } from '../../source/input.js';

export type Library = typeof import('./library.js');

/** Each slice is a copy. */
interface Bytes {
  readonly byteLength: number;
  slice(start: number, end?: number): ArrayBuffer;
}

export interface ParquetFile extends AsyncDisposable {
  readonly library: Library;
  readonly bytes: Bytes;
  readonly metadata: FileMetaData;
  /** The top-level columns. */
  readonly columns: readonly SchemaTree[];
}

/** A plain file is read by ranges. What has no positions, being compressed or a pipe, has to be held whole. */
export async function openParquet(input: Input): Promise<ParquetFile> {
  const library = await import('./library.js');
  await using resources = new AsyncDisposableStack();
  try {
    const bytes =
      input.kind === 'plain' && input.size > 0
        ? await bytesOfFile(input.path, resources)
        : await wholeOf(chunksOf(input));
    const metadata = await library.parquetMetadataAsync(bytes);
    const areNamed = metadata.schema.every(({ name }) => typeof name === 'string');
    check(areNamed, 'a field has no name');
    const columns = library.parquetSchema(metadata).children;
    for (const group of metadata.row_groups) checkRowCount(group, columns);
    const owned = resources.move();
    return { library, bytes, metadata, columns, [Symbol.asyncDispose]: () => owned.disposeAsync() };
  } catch (error) {
    throw asUnreadable(error);
  }
}

async function bytesOfFile(path: string, resources: AsyncDisposableStack): Promise<Bytes> {
  const file = resources.use(await open(path));
  const { size } = await file.stat();
  const slice = (start: number, end = size) => {
    check(start >= 0 && start <= end && end <= size, 'a part lies outside the file');
    const bytes = Buffer.allocUnsafeSlow(end - start);
    check(readSync(file.fd, bytes, 0, bytes.length, start) === bytes.length, 'it is cut short');
    return bytes.buffer;
  };
  return { byteLength: size, slice };
}

/** A spec may read no column of a group, and then nothing else would notice a wrong count. */
function checkRowCount({ num_rows: rowCount, columns: chunks }: RowGroup, columns: readonly SchemaTree[]): void {
  const hasValues = chunks.some(({ meta_data: chunk }) => chunk && chunk.num_values >= rowCount);
  const isEmpty = rowCount === 0n && !chunks.some(({ meta_data: chunk }) => chunk?.num_values);
  check(isEmpty || (rowCount > 0n && hasValues && columns.length > 0), 'a row group has a wrong count of rows');
}

export function check(isSound: unknown, damage: string): asserts isSound {
  if (!isSound) throw new Error(damage);
}

/** The library and our own checks both throw plain errors. `where` leads the cause. */
export function asUnreadable(error: unknown, where = '', linesAhead = 0): DruidError {
  if (error instanceof UnreadableInput) return new UnreadableInput(where + error.message, linesAhead);
  if (error instanceof DruidError) return error;
  const reason = (error as NodeJS.ErrnoException).syscall
    ? `the file cannot be read: ${messageOf(error)}`
    : `the file is damaged or is not Parquet (${where}${messageOf(error)})`;
  return new UnreadableInput(reason, linesAhead);
}
