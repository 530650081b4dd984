/** The general way to read a column: the library decodes all that a row group has of it, with an object for each value. */
import type { DecodedArray, RowGroup, SchemaElement } from 'hyparquet';
import type { Chunk } from './chunk.js';
import { compressorsOf } from './codecs.js';
import { check, type ParquetFile } from './file.js';
import { PARSERS } from './json.js';

/** `chunks` are those of the column's leaves, and `schema` is what the library is told. */
export async function readWholeColumn(
  { library, bytes, metadata }: ParquetFile,
  schema: SchemaElement[],
  group: RowGroup,
  name: string,
  chunks: readonly Chunk[],
): Promise<unknown[]> {
  // Reading a page checks it.
  for (const chunk of chunks) {
    chunk.readDictionary();
    for (const page of chunk.pages) chunk.readPage(page);
  }
  const pages: DecodedArray[] = [];
  await library.parquetRead({
    file: bytes,
    metadata: { ...metadata, schema, row_groups: [group], num_rows: group.num_rows },
    columns: [name],
    compressors: compressorsOf(library),
    parsers: PARSERS,
    utf8: false,
    onChunk: ({ columnData }) => pages.push(columnData),
  });
  const values = joinPages(pages);
  check(values.length === Number(group.num_rows), `it has ${values.length} values for ${group.num_rows} rows`);
  return values;
}

/** `concat` is many times faster than `flatMap`, and spreads only true arrays. */
function joinPages(pages: readonly DecodedArray[]): unknown[] {
  return ([] as unknown[]).concat(...pages.map((page) => (Array.isArray(page) ? page : Array.from<unknown>(page))));
}
