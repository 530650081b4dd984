/** The text of DATE and TIMESTAMP literals. */
import { parseIso } from '../../time/iso.js';

export const DATE_TIME_FORMATS = { DATE: 'yyyy-MM-dd', TIMESTAMP: 'yyyy-MM-dd HH:mm:ss' } as const;

const DATE_AND_TIME = /^(\d{1,4}-\d\d?-\d\d?)(?: (\d\d?:\d\d?:\d\d?)(?:\.(\d*))?)?$/;

/** The wall-clock time that a literal names, in milliseconds as if its zone were UTC. */
export function readDateTime(type: keyof typeof DATE_TIME_FORMATS, text: string): number | undefined {
  const [, date, time, fraction] = DATE_AND_TIME.exec(text) ?? [];
  if (date === undefined || (type === 'DATE' && time !== undefined)) return undefined;
  return parseIso(`${date}T${time ?? '00:00:00'}.${(fraction ?? '').padEnd(3, '0').slice(0, 3)}`);
}
