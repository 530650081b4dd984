/** The editor's two languages, and their colours. */
import { jsonLanguage } from '@codemirror/lang-json';
import { SQLDialect } from '@codemirror/lang-sql';
import { highlightCode, tagHighlighter, tags } from '@lezer/highlight';

export type LanguageName = 'sql' | 'json';

export const SQL_KEYWORDS = `
  ALL AND AS ASC BETWEEN BY CASE CAST CLUSTERED CROSS CUBE CURRENT CURRENT_DATE CURRENT_TIMESTAMP DESC DISTINCT ELSE END
  EXPLAIN EXTEND FILTER FOLLOWING FOR FROM FULL GROUP GROUPING HAVING IN INNER INSERT INTERVAL INTO IS JOIN LEFT LIKE LIMIT
  NOT OFFSET ON OR ORDER OVER OVERWRITE PARTITION PARTITIONED PLAN PRECEDING QUALIFY RANGE REPLACE RIGHT ROLLUP ROW ROWS
  SELECT SET SETS TABLE THEN TO UNBOUNDED UNION UNNEST USING VALUES WHEN WHERE WINDOW WITH`
  .trim()
  .split(/\s+/);

const druidSql = SQLDialect.define({
  keywords: SQL_KEYWORDS.join(' ').toLowerCase(),
  types: 'array bigint boolean char decimal double float integer real timestamp varchar',
  identifierQuotes: '"',
});

export const LANGUAGES = { sql: druidSql.language, json: jsonLanguage };

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.typeName], class: 'code-keyword' },
  { tag: tags.string, class: 'code-string' },
  // SQL's grammar calls a name in quotes a special string.
  { tag: [tags.propertyName, tags.special(tags.string)], class: 'code-name' },
  { tag: [tags.number, tags.bool, tags.null], class: 'code-number' },
  { tag: tags.comment, class: 'code-comment' },
]);

export function languageOf(text: string): LanguageName {
  return /^\s*\{/.test(text) ? 'json' : 'sql';
}

/** The text in pieces, each with the classes that colour it. */
export function highlighted(text: string, language: LanguageName): { code: string; classes: string }[] {
  const pieces: { code: string; classes: string }[] = [];
  const add = (code: string, classes = '') => pieces.push({ code, classes });
  highlightCode(text, LANGUAGES[language].parser.parse(text), highlighter, add, () => add('\n'));
  return pieces;
}
