import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const DEFAULT_SECTIONS = ['queries', 'features', 'sql', 'load', 'scale', 'cold'] as const;
const SECTION_NAMES = [...DEFAULT_SECTIONS, 'serve'] as const;
export type SectionName = (typeof SECTION_NAMES)[number];

export const USAGE = `Usage: npm run bench -- [SECTION]... [OPTION]...

Times the built package beside DuckDB, and checks every answer. Run \`npm run build\` first.

Sections (default: all but serve)
  queries            Core queries on 5M rows, warm
  features           Each part of the native query language on 50k and 5M rows, warm
  sql                The core queries in SQL beside their native form; joins and windows on 500k and 5M rows
  load               1M rows from a file to disk
  scale              2M and 20M rows, ordered and shuffled, with peak memory; ten years of daily segments
  cold               Whole processes, from start to exit
  serve              Starting a server beside starting a real Druid, which needs Java and Maven

Options
  --filter TEXT      Only the measurements whose name contains TEXT
  --rows N           N rows instead of the sizes above
  --rounds N         Timed rounds of each measurement (default: 11, 5 for load, 3 for serve)
  --threads N        Threads of each engine (default: one per core)
  --reuse            Query the tables that an earlier run stored, instead of loading them again
  --wikiticker FILE  In cold, load Druid's wikiticker-2015-09-12-sampled.json.gz instead of a generated file
  --help             Print this text`;

export type Options = ReturnType<typeof parseOptions>;

export function parseOptions(args: string[]) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      filter: { type: 'string', default: '' },
      rows: { type: 'string' },
      rounds: { type: 'string' },
      threads: { type: 'string' },
      reuse: { type: 'boolean', default: false },
      wikiticker: { type: 'string' },
      help: { type: 'boolean', default: false },
    },
  });
  return {
    sections: positionals.length > 0 ? positionals.map(sectionNamed) : DEFAULT_SECTIONS,
    isSelected: ({ name }: { name: string }) => name.toLowerCase().includes(values.filter.toLowerCase()),
    rows: parseCount('--rows', values.rows),
    rounds: parseCount('--rounds', values.rounds),
    threads: parseCount('--threads', values.threads) ?? availableParallelism(),
    reuse: values.reuse,
    wikiticker: values.wikiticker && resolve(values.wikiticker),
    help: values.help,
  };
}

function sectionNamed(text: string): SectionName {
  const section = SECTION_NAMES.find((name) => name === text);
  if (!section) throw new Error(`No section is named "${text}"; use one of ${SECTION_NAMES.join(', ')}`);
  return section;
}

function parseCount(option: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const count = Number(text);
  if (!Number.isInteger(count) || count < 1) throw new Error(`${option} takes a positive whole number, not "${text}"`);
  return count;
}
