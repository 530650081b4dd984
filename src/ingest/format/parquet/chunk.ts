/**
 * The pages of one column in one row group. The library believes every count and length in them, so that a damaged one
 * could make it spin, fill memory or make up rows. Every page is checked here first, however it is then decoded.
 */
import { crc32 } from 'node:zlib';
import type { ColumnMetaData, Encoding, PageHeader, SchemaElement } from 'hyparquet';
import { decompress } from './codecs.js';
import { check, type ParquetFile } from './file.js';
import { isOneRun, readerOf, readRuns } from './runs.js';
import { deltaSpans, LENGTH_BYTES, plainSpans, type Spans } from './spans.js';

const USUAL_HEADER_BYTES = 2 ** 10;
/** A header may hold the least and the greatest value of its page, in full. */
const MOST_HEADER_BYTES = 2 ** 24;

export interface StoredPage {
  readonly header: PageHeader;
  /** Where its bytes are in the file. */
  readonly start: number;
  /** Counts nulls too. */
  readonly count: number;
  readonly encoding: Encoding;
}

export interface EncodedValues {
  readonly bytes: Uint8Array;
  readonly count: number;
  readonly encoding: Encoding;
  /** Present for strings of bytes that lie whole in the page. */
  readonly spans?: Spans;
}

export interface Page {
  /** Absent when nothing is null. In a flat column, a row has 1 if it has a value and 0 if not. */
  readonly levels?: Int32Array;
  readonly values: EncodedValues;
  /** Present when the values are places in the dictionary. */
  readonly indexes?: Int32Array;
}

export class Chunk {
  readonly dictionary?: StoredPage;
  readonly pages: StoredPage[] = [];
  readonly element: SchemaElement;
  private readonly mostRepetition: number;
  private readonly mostDefinition: number;

  /** Reads only the headers. */
  constructor(
    private readonly file: ParquetFile,
    private readonly metadata: ColumnMetaData,
    rowCount: number,
  ) {
    const { library } = file;
    const path = library.getSchemaPath(file.metadata.schema, metadata.path_in_schema);
    this.element = path[path.length - 1].element;
    this.mostRepetition = library.getMaxRepetitionLevel(path);
    this.mostDefinition = library.getMaxDefinitionLevel(path);
    check(metadata.type === this.element.type, 'its type is not that of the schema');

    const repeats = this.mostRepetition > 0;
    let position = Number(metadata.dictionary_page_offset || metadata.data_page_offset);
    const end = position + Number(metadata.total_compressed_size);
    check(position >= 0 && end <= file.bytes.byteLength, 'it lies outside the file');
    let count = 0;
    while (position < end - 1 && (repeats || count < rowCount)) {
      const page = this.pageAt(position, end);
      position = page.start + page.header.compressed_page_size;
      if (page.header.type === 'DICTIONARY_PAGE') {
        check(!this.dictionary && count === 0, 'a dictionary is out of place');
        this.dictionary = page;
      } else {
        this.pages.push(page);
        count += page.count;
      }
    }
    check(repeats ? count >= rowCount : count === rowCount, `it has ${count} values for ${rowCount} rows`);
  }

  private pageAt(position: number, end: number): StoredPage {
    const headerWithin = (mostBytes: number) => {
      const view = new DataView(this.file.bytes.slice(position, Math.min(end, position + mostBytes)));
      const reader = { view, offset: 0 };
      return { header: this.file.library.parquetHeader(reader), start: position + reader.offset };
    };
    let found: ReturnType<typeof headerWithin>;
    try {
      found = headerWithin(USUAL_HEADER_BYTES);
    } catch {
      found = headerWithin(MOST_HEADER_BYTES);
    }
    const { header, start } = found;
    const details = detailsOf(header);
    const size = header.compressed_page_size;
    check(details && isCount(details.num_values), 'a page has a wrong header');
    check(isCount(size) && start + size <= end, 'a page has a wrong size');
    return { header, start, count: details.num_values, encoding: details.encoding };
  }

  readDictionary(): EncodedValues | undefined {
    if (!this.dictionary) return undefined;
    const { header, count } = this.dictionary;
    const bytes = this.decompress(this.storedBytes(this.dictionary), header.uncompressed_page_size);
    return this.checked({ bytes, count, encoding: 'PLAIN' });
  }

  readPage(page: StoredPage): Page {
    const { count: levelCount, encoding, header } = page;
    const sections = header.type === 'DATA_PAGE' ? this.sectionsOfV1(page) : this.sectionsOfV2(page);
    const { bytes } = sections;
    const repetitions = this.readLevels(sections.repetitions, levelCount, this.mostRepetition);
    const opensColumn = page === this.pages[0] && levelCount > 0;
    check(!opensColumn || (repetitions?.[0] ?? this.mostRepetition) === 0, 'it starts in the middle of a list');
    const levels = this.readLevels(sections.definitions, levelCount, this.mostDefinition);
    const count = levels ? countOf(this.mostDefinition, levels) : levelCount;
    // Writers differ on what counts as a null in a nested column.
    const isFlat = this.metadata.path_in_schema.length === 1 && this.mostRepetition === 0;
    const statedNulls = isFlat ? header.data_page_header_v2?.num_nulls : undefined;
    check(statedNulls === undefined || statedNulls === levelCount - count, 'a page miscounts its nulls');
    const values = this.checked({ bytes, count, encoding });
    return { levels, values, indexes: count > 0 ? this.readIndexes(values) : undefined };
  }

  /** A boolean counts as a place in a dictionary of false and true. */
  private readIndexes({ bytes, count, encoding }: EncodedValues): Int32Array | undefined {
    const { library } = this.file;
    if (encoding === 'RLE') {
      check(this.element.type === 'BOOLEAN', 'a page has a wrong encoding');
      return readRuns(bytes.subarray(LENGTH_BYTES), 1, count, 2, library);
    }
    if (!encoding.endsWith('_DICTIONARY')) return undefined;
    check(this.dictionary, 'its dictionary is missing');
    return readRuns(bytes.subarray(1), bytes[0], count, this.dictionary.count, library);
  }

  /** Gives nothing if all are the highest, as in most pages of a column that merely may have nulls. */
  private readLevels(bytes: Uint8Array, count: number, most: number): Int32Array | undefined {
    const { library } = this.file;
    if (most === 0 || isOneRun(bytes, most, count, library)) return undefined;
    return readRuns(bytes, 32 - Math.clz32(most), count, most + 1, library);
  }

  /** The whole page is compressed, and each kind of level that it has starts with its length. */
  private sectionsOfV1(page: StoredPage) {
    let bytes = this.decompress(this.storedBytes(page), page.header.uncompressed_page_size);
    const takeLevels = (most: number) => {
      const end = most === 0 ? 0 : LENGTH_BYTES + readerOf(bytes).view.getUint32(0, true);
      check(end <= bytes.length, 'a page has a wrong size');
      const levels = bytes.subarray(LENGTH_BYTES, end);
      bytes = bytes.subarray(end);
      return levels;
    };
    const repetitions = takeLevels(this.mostRepetition);
    const definitions = takeLevels(this.mostDefinition);
    return { repetitions, definitions, bytes };
  }

  /** Only the values are compressed, and the header has the lengths of the levels. */
  private sectionsOfV2(page: StoredPage) {
    const stored = this.storedBytes(page);
    const { data_page_header_v2: details, uncompressed_page_size: size } = page.header;
    check(details, 'a page has a wrong header');
    const middle = details.repetition_levels_byte_length;
    const end = middle + details.definition_levels_byte_length;
    check(middle >= 0 && middle <= end && end <= stored.length, 'a page has a wrong size');
    const rest = stored.subarray(end);
    const bytes = details.is_compressed !== false && size !== end ? this.decompress(rest, size - end) : rest;
    return { repetitions: stored.subarray(0, middle), definitions: stored.subarray(middle, end), bytes };
  }

  private storedBytes({ header, start }: StoredPage): Uint8Array {
    const bytes = new Uint8Array(this.file.bytes.slice(start, start + header.compressed_page_size));
    check(header.crc === undefined || crc32(bytes) === header.crc >>> 0, 'a page does not match its checksum');
    return bytes;
  }

  private decompress(bytes: Uint8Array, size: number): Uint8Array {
    return decompress(bytes, size, this.metadata.codec, this.file.library);
  }

  private checked(values: EncodedValues): EncodedValues {
    const { bytes, count, encoding } = values;
    check(encoding !== undefined, 'a page has a wrong encoding');
    const isFixed = encoding === 'PLAIN' || encoding === 'BYTE_STREAM_SPLIT';
    check(!isFixed || count * leastBytesOf(this.element) <= bytes.length, 'a page has too few values');
    if (this.element.type !== 'BYTE_ARRAY' || count === 0) return values;
    if (encoding === 'PLAIN') return { ...values, spans: plainSpans(bytes, count) };
    if (encoding === 'DELTA_LENGTH_BYTE_ARRAY')
      return { ...values, spans: deltaSpans(bytes, count, this.file.library) };
    return values;
  }
}

function detailsOf(header: PageHeader) {
  if (header.type === 'DICTIONARY_PAGE') return header.dictionary_page_header;
  if (header.type === 'DATA_PAGE') return header.data_page_header;
  return header.type === 'DATA_PAGE_V2' ? header.data_page_header_v2 : undefined;
}

const LEAST_BYTES = { BOOLEAN: 1 / 8, INT32: 4, INT64: 8, INT96: 12, FLOAT: 4, DOUBLE: 8, BYTE_ARRAY: LENGTH_BYTES };

function leastBytesOf({ type = 'BOOLEAN', type_length: length = 1 }: SchemaElement): number {
  return type === 'FIXED_LEN_BYTE_ARRAY' ? Math.max(1, length) : LEAST_BYTES[type];
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

function countOf(level: number, levels: Int32Array): number {
  let count = 0;
  for (let i = 0; i < levels.length; i++) count += Number(levels[i] === level);
  return count;
}
