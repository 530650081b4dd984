/** Statements, shrunk from generated ones, that mini-druid once answered otherwise than Druid. */
import { TABLE } from '../generate/request.js';
import { type Statement, WITH_TYPES } from '../generate/sql/statement.js';
import type { Load, Table } from '../generate/table.js';

function loadOf(dimensions: unknown[], rows: object[]): Load {
  const dataSchema = {
    dataSource: TABLE,
    timestampSpec: { column: 'time' },
    dimensionsSpec: { dimensions },
    granularitySpec: { segmentGranularity: 'day', rollup: false },
  };
  return { spec: { dataSchema, ioConfig: { type: 'index_parallel', inputFormat: { type: 'json' } } }, rows };
}

const DIMENSIONS = ['color', 'numeral', 'tags', { name: 'big', type: 'long' }, { name: 'ratio', type: 'float' }];
const SCORES = { name: 'scores', type: 'auto' };

/** The second segment has only two of the columns, and its `scores` is a string of nulls. */
export const WRITTEN_SQL_TABLE: Table = {
  loads: [
    loadOf(
      [...DIMENSIONS, SCORES],
      [
        { time: '2020-01-01T01', color: 'red', numeral: '2.5', tags: ['a', 'b'], big: 2n ** 53n + 1n, ratio: 0.1 },
        { time: '2020-01-01T02', color: 'blue', numeral: '1 2', tags: 'c', big: 3, ratio: 3.3 },
        { time: '2020-01-01T03', color: 'red', numeral: '7', big: -3, scores: [1, null] },
      ],
    ),
    loadOf(['color', SCORES], [{ time: '2020-01-02', color: 'green' }]),
  ],
  columns: [],
  times: [],
  spanMillis: 0,
  hasTies: false,
};

export const WRITTEN_STATEMENTS: Statement[] = [
  `SELECT item FROM ${TABLE} CROSS JOIN UNNEST(STRING_TO_ARRAY(numeral, ' ')) AS u (item) GROUP BY 1`,
  `SELECT color, color, COUNT(*) FROM ${TABLE} GROUP BY 1`,
  `SELECT FLOOR(big), CONCAT(CEIL(big), ''), CEIL(big) / 2 * 2 FROM ${TABLE} ORDER BY __time`,
  `SELECT CAST(ratio AS VARCHAR) FROM ${TABLE} GROUP BY 1`,
  `SELECT DISTINCT CAST(numeral AS INTEGER) FROM ${TABLE}`,
  `SELECT CASE WHEN tags IN ('a', 'c') THEN ratio ELSE ratio END FROM ${TABLE} ORDER BY __time`,
  `SELECT CASE WHEN big > 0 THEN 'y' ELSE 'n' END, CASE WHEN big > 0 THEN 'yes' ELSE 'no' END, COALESCE('a', 'b')
    FROM ${TABLE} ORDER BY __time`,
  `SELECT 0.0 / -3, ratio FROM ${TABLE} ORDER BY __time`,
  `SELECT CONCAT(k, '') FROM (SELECT CEIL(big) AS k FROM ${TABLE} WHERE big < 9 GROUP BY 1)`,
  `SELECT LATEST(numeral), LATEST(UPPER(numeral)), LATEST(big + 1) FROM ${TABLE}`,
  `SELECT ARRAY_AGG(CASE WHEN big = 3 THEN color END) FROM ${TABLE}`,
  `SELECT big, color, COUNT(*) AS a, COUNT(*) AS b FROM ${TABLE} GROUP BY 1, 2`,
  `SELECT MV_SLICE(tags, 2, 2), UPPER(MV_APPEND(tags, 'z')) FROM ${TABLE} WHERE big > 3`,
  `SELECT COALESCE(MV_FILTER_ONLY(tags, ARRAY['a']), 'x'), COUNT(*) FROM ${TABLE} WHERE big > 0 GROUP BY 1`,
  `SELECT 'ab' AS c FROM ${TABLE} WHERE big = 3 UNION ALL SELECT 'cd' FROM ${TABLE} WHERE big = -3`,
  `SELECT CAST(1 / 0.0 AS BIGINT), color FROM ${TABLE} WHERE big = 3`,
  `SELECT COUNT(*) FROM (SELECT color || color AS c FROM ${TABLE}) WHERE c < 2`,
  `SELECT k FROM (SELECT big * 1.0 AS k FROM ${TABLE} GROUP BY 1) WHERE CAST(k AS VARCHAR) IN ('3', '-3.0')`,
  `SELECT label FROM (VALUES ('a'), ('1')) AS v (label) WHERE label < 3`,
  `SELECT LENGTH(tags), COUNT(*) FROM ${TABLE} GROUP BY 1`,
  `SELECT CAST(k AS VARCHAR) FROM (SELECT big * ratio AS k FROM ${TABLE} WHERE big = 3 GROUP BY 1 LIMIT 3)`,
  `SELECT ARRAY_AGG(NULLIF(color, 'red')), ARRAY_AGG(CASE WHEN big > 0 THEN NULL ELSE color END) FROM ${TABLE}
    WHERE big IS NOT NULL`,
  `SELECT REPLACE(color, 'red', numeral), COUNT(*) FROM ${TABLE} GROUP BY 1 HAVING 2 >= 3`,
  `SELECT scores, ARRAY_TO_STRING(scores, '-') FROM ${TABLE} ORDER BY __time`,
  `SELECT CAST(CASE WHEN 1 < 2 THEN numeral END AS BIGINT) FROM ${TABLE} GROUP BY 1`,
  `SELECT SUM(numeral), AVG(numeral), SUM(tags), SUM(CASE WHEN big > 0 THEN 'true' END) FROM ${TABLE}`,
  `SELECT CAST(k AS VARCHAR), COUNT(*) FROM (SELECT ratio AS k, color FROM ${TABLE} GROUP BY 1, 2) GROUP BY 1`,
  `SELECT scores, COUNT(*) FROM ${TABLE} GROUP BY 1`,
  `SELECT COUNT(*) FILTER (WHERE color = FALSE), COUNT(*) FILTER (WHERE CAST(big AS BOOLEAN) = TRUE) FROM ${TABLE}`,
  `SELECT * FROM (SELECT color, numeral, big FROM ${TABLE}) PIVOT (SUM(big) s, COUNT(*) n FOR color IN ('red', 'blue' b))`,
  `SELECT * FROM (SELECT big, color, numeral FROM ${TABLE} WHERE big < 9) UNPIVOT (v FOR k IN (color, numeral AS 'n'))`,
  `SELECT big, color FROM ${TABLE} GROUP BY 1, 2 HAVING COUNT(*) < 2`,
  `SELECT big, color, COUNT(*) FROM ${TABLE} GROUP BY 1, 2 HAVING COUNT(*) < 2`,
  `SELECT big, color FROM ${TABLE} GROUP BY 1, 2 ORDER BY COUNT(*)`,
  `SELECT big, color, COUNT(*) FROM ${TABLE} GROUP BY 1, 2 ORDER BY COUNT(*) + 1`,
].map((text) => ({ select: { parts: [text] }, options: WITH_TYPES }));
