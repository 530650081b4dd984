/** The text formats that make one record of each line: `lines`, `regex`, and JSON that is flattened or not strict. */
import { DruidError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { compileRegex } from '../../expression/regex.js';
import { endOfText, LINE_FEED } from '../read/ascii.js';
import type { LineReader } from '../read/text.js';
import type { JsonFeature, RegexFormat } from '../spec/spec.js';
import { parseLine } from './json-lines.js';
import { parseLenientLine } from './lenient-json.js';
import type { RecordWriter } from './records.js';

/** Gives a record, the reason why the line is none, or nothing for a line that is as good as blank. */
type LineParser = (line: string) => { readonly record: Json } | { readonly problem: string } | undefined;

export function lineReader(parse: LineParser, records: RecordWriter): LineReader {
  return {
    read(block) {
      for (let start = 0; start < block.length;) {
        const end = block.indexOf(LINE_FEED, start);
        const parsed = parse(block.toString('utf8', start, endOfText(block, start, end)));
        if (parsed === undefined) records.skipBlankLine();
        else if ('problem' in parsed) records.reject(parsed.problem);
        else records.addRecord(parsed.record);
        start = end + 1;
      }
      return block.length;
    },
  };
}

/** An empty line is a row too, as it is in Druid. */
export const wholeLines: LineParser = (line) => ({ record: { line } });

export function regexLines({ pattern, columns, listDelimiter }: RegexFormat): LineParser {
  const regex = compileRegex(pattern, 'whole');
  const names = columns ?? Array.from({ length: regex.groupCount }, (_, index) => `column_${index + 1}`);
  const cellOf = (text: string | null) => (text?.includes(listDelimiter) ? text.split(listDelimiter) : text);
  return (line) => {
    const groups = regex.groups(line);
    if (!groups) return line.trim() === '' ? undefined : { problem: `${show(line)} does not match the pattern` };
    return { record: Object.fromEntries(names.map((name, index) => [name, cellOf(groups[index + 1] ?? null)])) };
  };
}

export function jsonLines(features: readonly JsonFeature[] = []): LineParser {
  const parse = features.length === 0 ? parseLine : (line: string) => parseLenientLine(line, features);
  return (line) => {
    const record = line.trim() === '' ? undefined : parse(line.trimEnd());
    if (record instanceof DruidError) return { problem: record.message.replace('line 1, ', '') };
    return record === undefined ? undefined : { record };
  };
}
