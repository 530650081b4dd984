/** The load that stores a statement's rows: the spec that a task would need for the same segments. */
import { metricSchema } from '../../aggregate/index.js';
import { invalidInput, suggest } from '../../base/errors.js';
import { parseRequest, show } from '../../base/schema.js';
import { type ColumnType, elementOf, isArray, isNumeric, isSketch, TIME_COLUMN } from '../../base/types.js';
import type { Warn } from '../../base/warnings.js';
import { checkDistinct, SORTED_BY_TIME } from '../../ingest/spec/columns.js';
import { idSchema } from '../../ingest/spec/data-schema.js';
import { STORED_FORMAT } from '../../ingest/spec/input.js';
import type { Dimension, IngestSpec, Partitioning } from '../../ingest/spec/spec.js';
import { ifReadable } from '../../store/failures.js';
import type { Granularity } from '../../time/granularity.js';
import { ETERNITY } from '../../time/interval.js';
import type { StatementContext } from '../bind/statement.js';
import type { Ingestion, Node, Query } from '../syntax/tree.js';
import { schemaOf } from '../table-schema.js';
import { expressionTypeOf, nativeTypeOf } from '../types.js';
import { flooringOf, overwrittenIntervals, segmentGranularityOf } from './partitions.js';
import { type TaskSettings, taskSettingsOf } from './settings.js';
import type { ResultColumn } from './states.js';

const UNNAMED = /^EXPR\$\d+$/i;

export function loadSpecOf(
  ingestion: Ingestion,
  query: Query,
  columns: readonly ResultColumn[],
  statement: StatementContext,
): IngestSpec {
  const { target, overwrite, partitionedBy, clusteredBy } = ingestion;
  const { session } = statement;
  const settings = taskSettingsOf(session);
  const dataSource = statement.at(target, () => dataSourceOf(target.path, statement));
  const segmentGranularity = segmentGranularityOf(partitionedBy, statement);
  checkNames(columns);
  checkTime(columns, query, segmentGranularity, statement);

  // These are the settings by which Druid knows a rollup.
  const rollup =
    !settings.groupByEnableMultiValueUnnesting && !settings.finalizeAggregations && isGrouped(query, columns);
  const isMetric = ({ combining, type }: ResultColumn) => (rollup && combining) || isSketch(nativeTypeOf(type));
  const clusterKeys = clusteredBy.map((key) => nameOfKey(key, columns));
  const stored = inSortOrder(columns, clusterKeys, settings, session.warn).filter(({ name }) => name !== TIME_COLUMN);
  const dimensions = stored.filter((column) => !isMetric(column)).map((column) => dimensionOf(column, settings));
  checkArraysStayApart(dimensions, dataSource, settings, statement);
  const isPartial = overwrite !== undefined && overwrite !== 'ALL';
  const tablesRead = [...statement.dataSources];
  return {
    type: 'query_controller',
    dataSource,
    source: {
      type: 'combining',
      delegates: tablesRead.map((name) => ({ type: 'druid', dataSource: name, interval: ETERNITY })),
    },
    format: STORED_FORMAT,
    timestamp: { column: TIME_COLUMN, format: 'millis' },
    transforms: [],
    dimensions,
    metrics: stored.filter(isMetric).map((column) => metricOf(column, statement)),
    segmentGranularity,
    queryGranularity: (rollup && session.zone === 'UTC' && flooringOfTime(query)) || { type: 'none' },
    rollup,
    intervals: isPartial ? overwrittenIntervals(overwrite, segmentGranularity, statement) : [],
    partitioning: partitioningOf(overwrite ? clusterKeys : [], dimensions, settings),
    append: overwrite === undefined,
    dropsExisting: overwrite !== undefined,
  };
}

function dataSourceOf(path: readonly string[], { session }: StatementContext): string {
  if (path.length > 1 && path.slice(0, -1).join('.') !== 'druid') {
    const cure = 'put a name that has a dot in double quotes';
    throw invalidInput('', `Table [${path.join('.')}] is not a Druid datasource, so it cannot be written; ${cure}`);
  }
  return parseRequest(idSchema, path.at(-1), 'table', session.warn);
}

function checkNames(columns: readonly ResultColumn[]): void {
  const names = columns.map(({ name }) => name);
  checkDistinct(names, 'SELECT');
  const position = names.findIndex((name) => name === '' || UNNAMED.test(name));
  if (position < 0) return;
  throw invalidInput('', `Insertion requires columns to be named, but column ${position + 1} is not; name it with AS`);
}

function checkTime(columns: readonly ResultColumn[], query: Query, chunks: Granularity, statement: StatementContext) {
  const time = columns.find(({ name }) => name === TIME_COLUMN);
  if (time && nativeTypeOf(time.type) !== 'LONG') {
    throw invalidInput('', `Field [__time] was the wrong type [${time.type}], expected TIMESTAMP; use TIME_PARSE`);
  }
  if (chunks.type === 'all') return;
  if (!time)
    throw invalidInput('', 'The SELECT has no column __time to partition by; add one, or use PARTITIONED BY ALL');
  const limit = query.limit ?? query.offset;
  if (limit) throw statement.error(limit, 'LIMIT and OFFSET need PARTITIONED BY ALL; move them into a subquery');
}

function isGrouped({ body }: Query, columns: readonly ResultColumn[]): boolean {
  const groupsItself = body.kind === 'select' && (body.groupBy !== undefined || body.isDistinct);
  return groupsItself || columns.some(({ combining }) => combining);
}

function flooringOfTime({ body }: Query): Granularity | undefined {
  const items = body.kind === 'select' ? body.items : [];
  const time = items.find((item) => item.kind === 'value' && item.alias === TIME_COLUMN);
  return time?.kind === 'value' ? flooringOf(time.value)?.granularity : undefined;
}

/** A key that is not a column of the result has no name. */
function nameOfKey(key: Node, columns: readonly ResultColumn[]): string | undefined {
  if (key.kind === 'number') return columns[Number(key.text) - 1]?.name;
  return key.kind === 'name' ? columns.find(({ name }) => name === key.path.at(-1))?.name : undefined;
}

/** Rows are sorted by time and then by each dimension, so the columns to sort by come first. */
function inSortOrder(
  columns: readonly ResultColumn[],
  keys: readonly (string | undefined)[],
  settings: TaskSettings,
  warn: Warn,
) {
  const { segmentSortOrder, forceSegmentSortByTime } = settings;
  const names = columns.map(({ name }) => name);
  const unknown = segmentSortOrder.find((name) => name !== TIME_COLUMN && !names.includes(name));
  if (unknown !== undefined) {
    throw invalidInput('segmentSortOrder', `the SELECT has no column ${show(unknown)}; ${suggest(unknown, names)}`);
  }
  const order = [...segmentSortOrder, ...keys];
  if (order.length > 0 && order[0] !== TIME_COLUMN) {
    if (!forceSegmentSortByTime) warn('segment-order', SORTED_BY_TIME);
    else if (segmentSortOrder.length > 0)
      throw invalidInput('segmentSortOrder', 'it must begin with __time, unless forceSegmentSortByTime is false');
  }
  return [...new Set([...order, ...names])].flatMap((wanted) => columns.filter(({ name }) => name === wanted));
}

function dimensionOf({ name, type: sqlType }: ResultColumn, { arrayIngestMode }: TaskSettings): Dimension {
  const type = nativeTypeOf(sqlType);
  if (type === 'STRING') return { name, type, multiValueHandling: 'SORTED_ARRAY' };
  if (isNumeric(type)) return { name, type };
  if (isArray(type) && arrayIngestMode === 'mvd') {
    if (type === 'ARRAY<STRING>') return { name, type: 'STRING', multiValueHandling: 'ARRAY' };
    throw invalidInput('arrayIngestMode', `"mvd" cannot store ${show(name)}, which is an ${type}; set it to "array"`);
  }
  const holdsScalars = type === 'ARRAY<STRING>' || isNumeric(elementOf(type));
  return { name, type: 'auto', castTo: holdsScalars ? expressionTypeOf(sqlType) : undefined };
}

/** A sketch that comes from no aggregate is stored as it is. */
function metricOf({ name, type, combining }: ResultColumn, { session }: StatementContext) {
  const aggregator = combining ?? { type: 'singleValue', columnType: type };
  return parseRequest(metricSchema, { ...aggregator, name, fieldName: name }, name, session.warn);
}

/** A column that is an array in some segments and a multi-value string in others answers queries in two ways. */
function checkArraysStayApart(
  dimensions: readonly Dimension[],
  dataSource: string,
  { skipTypeVerification }: TaskSettings,
  { execution }: StatementContext,
): void {
  // Data whose files are damaged must stay replaceable.
  const schema = ifReadable(() => schemaOf(dataSource, execution.snapshot));
  const existing = new Map(schema?.map(({ name, type }) => [name, type]));
  for (const dimension of dimensions) {
    const { name } = dimension;
    const type: ColumnType | undefined = dimension.type === 'auto' ? dimension.castTo : dimension.type;
    const both = [type, existing.get(name)];
    if (!both.includes('STRING') || !both.includes('ARRAY<STRING>') || skipTypeVerification.includes(name)) continue;
    const problem = `Cannot write into field [${name}] using type [${type}], since its existing type is [${both[1]}]`;
    const conversion = type === 'STRING' ? 'MV_TO_ARRAY' : 'ARRAY_TO_MV';
    throw invalidInput('', `${problem}; wrap it in ${conversion}, or list it in skipTypeVerification`);
  }
}

/** Segments are ranges of the leading keys that are strings. */
function partitioningOf(
  keys: readonly (string | undefined)[],
  dimensions: readonly Dimension[],
  { rowsPerSegment: rows }: TaskSettings,
): Partitioning {
  const strings: string[] = [];
  for (const key of keys) {
    const dimension = dimensions.find(({ name }) => name === key);
    if (dimension?.type !== 'STRING') break;
    strings.push(dimension.name);
  }
  if (strings.length === 0) return { type: 'dynamic', maxRows: rows };
  return { type: 'range', dimensions: strings, rows, isMaximum: false, assumesGrouped: true };
}
