/** Portability warnings: mini-druid did what was meant, where a real Druid would refuse, misread or approximate. */
import { DruidError } from './errors.js';

/** Every warning, with what Druid does instead. The docs print this list. */
export const WARNINGS = {
  'select-query': 'Druid removed the select query in 0.17 and refuses it.',
  'approximate-top-n': 'Druid ranks only the best 1,000 values of each segment, so its answer may differ.',
  'subquery-rows': 'Druid refuses a subquery of more than 100,000 rows, unless `maxSubqueryRows` is raised.',
  'scan-order': 'Druid can order rows that are not grouped only by time.',
  'null-order': 'Druid always sorts null as the least value, and refuses a statement that asks otherwise.',
  'set-operation': 'Druid has UNION ALL, and no UNION, INTERSECT or EXCEPT.',
  'interval-unit': 'Druid reads an INTERVAL of weeks as hours, and one of quarters as months.',
  'nested-union': 'Druid can query a UNION ALL only if it unites the same plain columns of whole tables.',
  'join-condition': 'Druid refuses an outer join whose condition is more than equalities between its sides.',
  'sql-feature': 'Druid refuses or ignores this part of standard SQL.',
  'join-to-table': 'Druid cannot have a table on the right of a native join.',
  'misspelled-field': 'Druid ignores a field that it does not know, and this one is close to a real field.',
  'minutes-for-months': 'In a Joda pattern `mm` is the minute, so Druid would put every row in January.',
  'byte-order-mark': 'Druid takes a byte order mark as part of the first value of the file.',
  'json-array-file': 'Druid reads one JSON object per line, and cannot parse a file that is one array.',
  'indented-json': 'Druid reads one JSON object per line, and cannot parse objects that span lines.',
  'quoted-line-break': 'Druid ends a CSV row at every line break, even one inside quotes.',
  'quoted-tsv': 'Druid knows quotes only in CSV, and takes them for part of the value with any other delimiter.',
  'cell-counts': 'Druid has no `minCells` or `maxCells`: it fills a short row with nulls, and cuts a long one.',
  'avro-logical-types':
    'Druid has no `logicalTypes`: it reads an Avro date as a count of days, and a decimal as bytes.',
  'segment-order':
    'With `forceSegmentSortByTime` false, Druid scans rows in the order of the dimensions, and refuses queries by granularity or in time order.',
  'absent-field': 'Druid stores null for a field that the input lacks, and this one is close to a field that it has.',
  'blank-line': 'Druid counts a blank line as an unparseable row, which fails a task that limits them.',
  'flatten-field-type': 'Druid can flatten Parquet and Avro only with root and path fields.',
  'hadoop-header-row': 'Druid reads a header row in native tasks only, and refuses it in a Hadoop task.',
  'range-partitions': 'Druid makes range partitions only in an `index_parallel` task whose source is not inline.',
  'standalone-indexer-field': "Druid's task API refuses the fields of its command-line indexer.",
  'content-type': "Druid's Broker and Overlord answer 415 to a body that is not labelled `application/json`.",
} as const;

export type WarningCode = keyof typeof WARNINGS;

export interface PortabilityWarning {
  code: WarningCode;
  /** What was found, and how to make the request portable. */
  message: string;
}

/** Raises a warning. In strict mode it throws, so call it before anything is stored or sent. */
export type Warn = (code: WarningCode, message: string) => void;

/** A `Warn` that passes each distinct warning to `listener` once, or refuses the request when `strict`. */
export function createWarn(strict: boolean, listener: (warning: PortabilityWarning) => void): Warn {
  const seen = new Set<string>();
  return (code, message) => {
    if (strict) throw new DruidError('INVALID_INPUT', `${message} (${code}, refused in strict mode)`, 'notPortable');
    if (seen.has(message)) return;
    seen.add(message);
    listener({ code, message });
  };
}
