/** What to write in place of a function that Druid does not have. */
import { nearestName } from '../../base/errors.js';
import { SQL_ROUTINES } from './index.js';

/** Functions of other databases, by what does their work in Druid. */
const COUNTERPARTS: Readonly<Record<string, string>> = {
  CURRENT_TIMESTAMP: 'NOW GETDATE SYSDATE',
  'EXTRACT(unit FROM time)': 'YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND DAYOFWEEK DAYOFMONTH DAYOFYEAR DATE_PART',
  'CAST(time AS DATE)': 'DATE',
  TIME_FORMAT: 'DATE_FORMAT STRFTIME TO_CHAR',
  TIME_PARSE: 'TO_DATE TO_TIMESTAMP STR_TO_DATE STRPTIME',
  MILLIS_TO_TIMESTAMP: 'FROM_UNIXTIME',
  TIMESTAMPADD: 'DATEADD DATE_ADD DATE_SUB',
  TIMESTAMPDIFF: 'DATEDIFF DATE_DIFF',
  CASE: 'IF IIF DECODE SIGN',
  'LN or LOG10': 'LOG',
  STRING_AGG: 'GROUP_CONCAT',
  STRING_TO_ARRAY: 'SPLIT SPLIT_PART',
  JSON_VALUE: 'JSON_EXTRACT',
  APPROX_QUANTILE_DS: 'MEDIAN PERCENTILE_CONT PERCENTILE_DISC APPROX_PERCENTILE',
};

export function cureForUnknownFunction(name: string): string {
  const counterpart = Object.keys(COUNTERPARTS).find((key) => COUNTERPARTS[key].split(' ').includes(name));
  if (counterpart) return `use ${counterpart}`;
  const nearest = nearestName(
    name,
    SQL_ROUTINES.map((routine) => routine.name),
  );
  return nearest ? `did you mean "${nearest}"?` : 'INFORMATION_SCHEMA.ROUTINES lists the functions';
}
