/** The reference pages, made from the definitions that the engine runs. */
import * as v from 'valibot';
import '../src/query/query-schema.js';
import { AGGREGATORS } from '../src/aggregate/index.js';
import { POST_AGGREGATORS } from '../src/aggregate/post-aggregators.js';
import { LIMITS, MOST_TOKENS } from '../src/base/limits.js';
import { DATA_LIMIT, MAX_JSON_DEPTH } from '../src/base/parse-json.js';
import { MAX_REQUEST_DEPTH, OPTIONS_OF_VARIANTS } from '../src/base/schema.js';
import { WARNINGS } from '../src/base/warnings.js';
import { MOST_ARGUMENTS } from '../src/expression/bind.js';
import { DIMENSION_SPECS } from '../src/expression/dimension-spec.js';
import { EXTRACTIONS } from '../src/expression/extraction/index.js';
import { FILTERS, SEARCH_QUERIES } from '../src/expression/filter/index.js';
import { FUNCTION_GROUPS } from '../src/expression/functions/index.js';
import { MOST_CHARACTERS, MOST_ELEMENTS } from '../src/expression/functions/sizes.js';
import { MAX_EXPRESSION_DEPTH } from '../src/expression/syntax/parse.js';
import { VIRTUAL_COLUMNS } from '../src/expression/virtual-column.js';
import { DATA_SOURCES } from '../src/query/data-source.js';
import { HAVING_SPECS } from '../src/query/having.js';
import { CONTEXT_KEYS, UNSUPPORTED_CONTEXT_KEYS } from '../src/query/native-query.js';
import { QUERY_TYPES } from '../src/query/query-schema.js';
import { TOP_N_METRICS } from '../src/query/top-n-metric.js';
import { UNSUPPORTED_AGGREGATES } from '../src/sql/functions/aggregates/index.js';
import { SQL_AGGREGATE_GROUPS, SQL_FUNCTION_GROUPS } from '../src/sql/functions/index.js';

type Variants = Record<string, v.GenericSchema>;
type Documented = { readonly doc?: { readonly usage: string; readonly summary: string } };

const code = (text: string) => `\`${text}\``;
const number = (value: number) => value.toLocaleString('en-US');

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n');
}

function page(title: string, introduction: string, sections: readonly string[]): string {
  const notice = '<!-- `npm run docs` writes this page from the definitions in src/. -->';
  return `${[`# ${title}`, notice, introduction, ...sections].join('\n\n')}\n`;
}

/** Required fields come first, in bold. */
function fieldsOf(schema: v.GenericSchema): string {
  const object = 'getter' in schema ? (schema as v.LazySchema<v.GenericSchema>).getter({}) : schema;
  const entries = Object.entries('entries' in object ? (object.entries as Variants) : {});
  const required = entries.filter(([, field]) => !('wrapped' in field)).map(([name]) => `**${name}**`);
  return [...required, ...entries.filter(([, field]) => 'wrapped' in field).map(([name]) => name)].join(', ');
}

function variantSection(heading: string, variants: Variants): string {
  const { key = 'type', unsupported = [], hasJavaScript } = OPTIONS_OF_VARIANTS.get(variants) ?? {};
  const rows = Object.entries(variants).map(([name, schema]) => [
    code(name),
    fieldsOf(schema),
    v.getDescription(schema) ?? '',
  ]);
  const notes = [
    unsupported.length > 0 && `Not supported: ${unsupported.map(code).join(', ')}.`,
    hasJavaScript && '`javascript` is refused, as Druid refuses it by default.',
  ];
  const remarks = notes.filter(Boolean).join(' ');
  return [`## ${heading}`, table([key, 'fields', 'meaning'], rows), remarks].filter(Boolean).join('\n\n');
}

function contextSection(): string {
  const read = CONTEXT_KEYS.filter((key) => !UNSUPPORTED_CONTEXT_KEYS.includes(key));
  return [
    '## Context',
    `These keys are read: ${read.map(code).join(', ')}. The keys that only tune Druid's execution are ignored.`,
    `Not supported: ${UNSUPPORTED_CONTEXT_KEYS.map(code).join(', ')}.`,
  ].join('\n\n');
}

function functionSections(groups: Readonly<Record<string, readonly Documented[]>>): string[] {
  return Object.entries(groups).flatMap(([heading, definitions]) => {
    const rows = definitions.flatMap(({ doc }) => (doc ? [[code(doc.usage), doc.summary]] : []));
    return rows.length === 0 ? [] : `## ${heading}\n\n${table(['function', 'result'], rows)}`;
  });
}

const DRUID_DOCS = "Druid's documentation has the details, and [compatibility](../compatibility.md) the differences.";
const FIELDS_NOTE = 'Required fields are in bold. What is not supported answers HTTP 501.';

export function referencePages(): Record<string, string> {
  const fixedLimits = [
    ['The nesting of JSON', number(MAX_JSON_DEPTH)],
    ['The JSON values in one row, or in a string that is read as JSON', number(DATA_LIMIT.most)],
    ['The nesting of filters, datasources and other parts of a request', number(MAX_REQUEST_DEPTH)],
    ['The nesting of an expression', number(MAX_EXPRESSION_DEPTH)],
    ['The tokens of a SQL statement or an expression', number(MOST_TOKENS)],
    ['The arguments of a function, or the fields of an `or` filter', number(MOST_ARGUMENTS)],
    ['The characters of a string that a function makes', number(MOST_CHARACTERS)],
    ['The elements of an array that a function makes', number(MOST_ELEMENTS)],
    ['The size of one column of one stored file', '2 GiB'],
    [
      'Computed strings and other JavaScript values',
      "80% of Node's heap for lasting objects, which `--max-old-space-size` sets",
    ],
  ];
  const limits = Object.entries(LIMITS).map(([name, { value, summary }]) => [code(name), number(value), summary]);
  const warnings = Object.entries(WARNINGS).map(([name, summary]) => [code(name), summary]);
  return {
    'queries.md': page('Native queries', `${FIELDS_NOTE} ${DRUID_DOCS}`, [
      variantSection('Query types', QUERY_TYPES),
      variantSection('Datasources', DATA_SOURCES),
      variantSection('Virtual columns', VIRTUAL_COLUMNS),
      variantSection('Dimension specs', DIMENSION_SPECS),
      variantSection('Extraction functions', EXTRACTIONS),
      variantSection('Filters', FILTERS),
      variantSection('Search specs', SEARCH_QUERIES),
      variantSection('topN metrics', TOP_N_METRICS),
      variantSection('Having', HAVING_SPECS),
      contextSection(),
    ]),
    'aggregators.md': page('Aggregators', `${FIELDS_NOTE} ${DRUID_DOCS}`, [
      variantSection('Aggregators', AGGREGATORS),
      variantSection('Post-aggregators', POST_AGGREGATORS),
    ]),
    'expressions.md': page(
      'Native expressions',
      `The language of virtual columns, expression filters and transforms. \`bloom_filter_test\` is not supported. ${DRUID_DOCS}`,
      functionSections(FUNCTION_GROUPS),
    ),
    'sql-functions.md': page('SQL functions', DRUID_DOCS, [
      ...functionSections({ ...SQL_AGGREGATE_GROUPS, ...SQL_FUNCTION_GROUPS }),
      `## Not supported\n\nThese aggregates, and the scalar functions of their sketches: ${UNSUPPORTED_AGGREGATES.map(code).join(', ')}.`,
    ]),
    'limits.md': page(
      'Limits and warnings',
      'Work that would pass a limit is refused with an error that names it. Memory is limited by [`memoryLimit`](../library.md).',
      [
        `## Limits that can be changed\n\nUse \`--limit NAME=N\`, or the library's option \`limits\`.`,
        table(['name', 'default', 'what it limits'], limits),
        `## Fixed limits\n\n${table(['what', 'limit'], fixedLimits)}`,
        '## Portability warnings\n\nmini-druid did what was meant, where a real Druid would not. `strict` makes each an error.',
        table(['code', 'what Druid does'], warnings),
      ],
    ),
  };
}
