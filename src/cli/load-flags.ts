/** The flags of `mini-druid ingest FILE`, and how they map to the options of a load. */
import type { LoadOptions } from '../database/load.js';
import type { SpellOption } from '../ingest/infer/options.js';
import { type parseFlags, UsageError, wholeNumber } from './flags.js';

export const LOAD_FLAGS = {
  name: { type: 'string' },
  append: { type: 'boolean' },
  replace: { type: 'boolean' },
  'dry-run': { type: 'boolean' },
  'print-spec': { type: 'boolean' },
  'time-column': { type: 'string' },
  'no-time': { type: 'boolean' },
  'time-format': { type: 'string' },
  'date-order': { type: 'string' },
  type: { type: 'string', multiple: true },
  decimal: { type: 'string' },
  delimiter: { type: 'string' },
  'header-line': { type: 'string' },
  columns: { type: 'string' },
  encoding: { type: 'string' },
  'max-bad-rows': { type: 'string' },
} as const;

export type LoadFlags = ReturnType<typeof parseFlags<typeof LOAD_FLAGS>>['flags'];

/** The load checks the words that the options allow. */
export function loadOptionsOf(flags: LoadFlags): LoadOptions {
  const types = (flags.type ?? []).map((assignment) => {
    const [, column, type] = /^(.+)=([^=]+)$/.exec(assignment) ?? [];
    if (column === undefined) throw new UsageError(`--type takes COLUMN=TYPE, but got "${assignment}"`);
    return [column, type];
  });
  return {
    append: flags.append,
    replace: flags.replace,
    dryRun: flags['dry-run'],
    timeColumn: flags['time-column'],
    noTime: flags['no-time'],
    timeFormat: flags['time-format'],
    dateOrder: flags['date-order'] as LoadOptions['dateOrder'],
    types: Object.fromEntries(types),
    decimal: flags.decimal as LoadOptions['decimal'],
    delimiter: flags.delimiter?.replace(/\\t|^tab$/, '\t'),
    headerLine: wholeNumber('--header-line', flags['header-line']),
    columns: flags.columns?.split(','),
    encoding: flags.encoding,
    maxBadRows: wholeNumber('--max-bad-rows', flags['max-bad-rows']),
  };
}

export const spellAsFlag: SpellOption = (name, value) => {
  const flag = name === 'types' ? '--type' : `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  if (value === undefined) return flag;
  const isAssignment = typeof value === 'object' && !Array.isArray(value);
  return `${flag} ${shellWord(isAssignment ? Object.entries(value)[0].join('=') : String(value))}`;
};

/** A column's name comes from the file, and the advice may be pasted into a shell. */
function shellWord(text: string): string {
  return /^[\w.,=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
