/**
 * The differences from Druid that are known and kept. Each rule is named for its cause, and docs/compatibility.md says
 * why mini-druid does not follow. A difference that no rule covers is a fault.
 */
import { columnsOf } from '../../src/expression/expr.js';
import { capacityFor, hashOfText, inHashOrder } from '../../src/expression/functions/hash-order.js';
import { parseExpression } from '../../src/expression/schema.js';
import { type Answer, Numeral } from './answer.js';
import type { Reply } from './client.js';
import { CRASH_RULES } from './crashes.js';
import type { Mismatch } from './difference.js';
import { dimensionName, outputName } from './generate/query.js';
import type { Table } from './generate/table.js';
import { driftsWhenStepped, misplacesATime } from './granularity-faults.js';
import { canBeMissing, canBeText, discoveringSchemas } from './stored-types.js';
import { TIE_RULES } from './ties.js';

export interface Comparison {
  query;
  text: string;
  table: Table;
  /** Druid's reply. */
  expected: Reply;
  actual: Reply;
}

/** Our answers escape a pair in capitals, and a half that stands alone in small letters. */
const LONE_SURROGATE = /\\ud[89a-f]/;

/** How Druid's broker fails on a historical's reply, before or after it has begun its own. */
const UNREADABLE_REPLY = /Invalid type marker|Needed to read|Invalid UTF-8|Unexpected end-of-input|cut short/;

const MISTAKE = new RegExp(
  [
    /ExecutionException: [\w.]+(Druid|MultiValueDimension)Exception/.source,
    'Dimension selector is currently unsupported for',
    'Predicate does not support ARRAY types',
    'Cardinality aggregator does not support',
    'Cannot create query type helper from invalid type',
    /Function\[replace\] encountered unknown exception/.source,
    /Function\[reverse\] needs a STRING/.source,
    'Values must be unique, monotonically increasing',
  ].join('|'),
);

type DetailRule = (mismatch: Mismatch, comparison: Comparison) => boolean;

/** Each of these excuses single places in an answer, and the rest must still agree. */
export const DETAILS: Record<string, DetailRule> = {
  "undetermined: the order of a row's keys depends on whether segments were merged": (
    { aspect, expected },
    { query },
  ) => aspect === 'key order' && isOtherKeyOrder(expected as string[], query),

  "undetermined: the order of a row's keys depends on the version of Java": ({ aspect, expected }, { query }) =>
    aspect === 'key order' && query.queryType === 'timeseries' && isNewerJavasOrder(expected as string[], query),

  'undetermined: Java leaves the last digit of sin, exp and the like to the processor': (mismatch, { text }) =>
    /\b(a?(sin|cos|tan)[h2]?|cot|cbrt|exp|expm1|log|log1[0p]|pow|hypot)\(/.test(text) &&
    mismatch.aspect === 'last digits' &&
    isWithin(1e-14, mismatch),

  'undetermined: merging segments widens a float to a double': (mismatch, comparison) =>
    dependsOn(/^float(Min|Max|Sum)/, mismatch, comparison) &&
    numberOf(mismatch.expected) === Math.fround(numberOf(mismatch.actual)),

  'undetermined: Java before 19 prints a digit more than a number needs': ({ expected, actual }) => {
    const [longer, shorter] = [expected, actual].map(textOf);
    if (!longer.includes('E') || !shorter.includes('E') || longer.length <= shorter.length) return false;
    const isFloat = longer.indexOf('E') <= '-1.23456789'.length;
    return (isFloat ? Math.fround : Number)(Number(longer)) === (isFloat ? Math.fround : Number)(Number(shorter));
  },

  'undetermined: merged segmentMetadata lists columns in the order that segments answer': (
    { aspect, path },
    { query },
  ) => query.merge === true && aspect === 'key order' && /\]\.(columns|aggregators)$/.test(path),

  'undetermined: segmentMetadata lists discovered columns in the order in which each segment met them': (
    { aspect, path },
    { table },
  ) => aspect === 'key order' && path.endsWith('].columns') && discoveringSchemas(table).length > 0,

  'undetermined: a search that cannot use an index counts a value that a cell repeats': (mismatch, comparison) => {
    const { query, expected } = comparison;
    const [, entry, hit] = /^body\[(\d+)\]\.result\[(\d+)\]\.count$/.exec(mismatch.path) ?? [];
    if (query.queryType !== 'search' || !query.filter || !hit) return false;
    const { dimension, value } = JSON.parse(expected.text)[entry].result[hit];
    return isRepeatedInACell(dimension, value, comparison) && numberOf(mismatch.expected) > numberOf(mismatch.actual);
  },

  'undetermined: the type of an expression of a missing column is inferred only if it can be vectorized': (
    { path, expected: theirType, actual: ourType },
    { query, table, expected, actual },
  ) =>
    /rowSignature\[\d+\]\.type$/.test(path) &&
    query.virtualColumns?.some(
      ({ name, expression, outputType }) =>
        outputType === theirType &&
        expected.text.includes(JSON.stringify({ name, type: theirType })) &&
        actual.text.includes(JSON.stringify({ name, type: ourType })) &&
        namesIn(expression).some((input) => canBeMissing(input, query, table)),
    ),

  'changed after 33: rows that are not stored have no segmentId (ScanQueryEngine)': ({ expected, actual }) =>
    actual === null && /^inline_.*_dummy_version$/.test(textOf(expected)),

  "Druid's fault: a small hyperUnique misses the empty string": (mismatch, comparison) =>
    dependsOn(/^(hyperUnique|cardinality)/, mismatch, comparison) &&
    Math.round(numberOf(mismatch.actual)) - Math.round(numberOf(mismatch.expected)) === 1,

  "Druid's fault: a week or a month that has a skipped midnight starts an hour late": (mismatch, { query }) =>
    mismatch.path.endsWith('.timestamp') &&
    query.granularity?.timeZone === 'America/Sao_Paulo' &&
    textOf(mismatch.expected).includes('T01:00:00.000-02:00') &&
    textOf(mismatch.actual) === textOf(mismatch.expected).replace('T01', 'T00'),

  "Druid's fault: a numeric first or last reads text as 0": (mismatch, comparison) => {
    const readsText = ({ type, fieldName }) =>
      /^(long|float|double)(First|Last)$/.test(type) && canBeText(fieldName, comparison.query, comparison.table);
    const aggregator = aggregatorAt(mismatch, comparison);
    if (aggregator) return readsText(aggregator) && numberOf(mismatch.expected) === 0;
    return sourcesOf(mismatch, comparison).some(readsText);
  },

  "Druid's fault: an expression aggregator combines the null of a segment without rows": (mismatch, comparison) =>
    mismatch.expected === null &&
    aggregatorAt(mismatch, comparison)?.type === 'expression' &&
    (comparison.query.queryType === 'timeseries' ||
      (comparison.query.queryType === 'topN' && isFilteredAt(mismatch, comparison))),

  "Druid's fault: a groupBy folds the null of an expression aggregator without rows": (mismatch, comparison) => {
    const { queryType, subtotalsSpec, dimensions } = comparison.query;
    return (
      mismatch.actual === null &&
      queryType === 'groupBy' &&
      numberOf(mismatch.expected) === Number(aggregatorAt(mismatch, comparison)?.initialValue) &&
      (isFilteredAt(mismatch, comparison) || (Boolean(subtotalsSpec) && dimensions.length === 0))
    );
  },

  "Druid's fault: a post-aggregator that it types as a double gives the long that nvl chose": (mismatch, { query }) =>
    /^-?\d+$/.test(textOf(mismatch.expected)) &&
    isWithin(1e-15, mismatch) &&
    textOf(mismatch.actual).includes('.') &&
    /nvl\(/.test(postAggregatorAt(mismatch, query)?.expression),

  "Druid's fault: maxStringBytes can keep half of a surrogate pair": (mismatch, comparison) =>
    mismatch.expected === '?' && mismatch.actual === '' && aggregatorAt(mismatch, comparison)?.maxStringBytes === 1,

  "Druid's fault: a rounded HLL estimate of no rows is not rounded": (mismatch, comparison) =>
    mismatch.aspect === 'number spelling' &&
    numberOf(mismatch.expected) === 0 &&
    /^HLLSketch/.test(aggregatorAt(mismatch, comparison)?.type),

  "Druid's fault: a mistake that it finds in a segment is reported as a server error": ({ aspect }, comparison) =>
    aspect === 'refusal' && comparison.actual.status === 400 && isMistake(comparison),
};

/** Each of these excuses a whole answer, because the cause changes which rows there are. */
export const WHOLE_ANSWERS: Record<string, (comparison: Comparison) => boolean> = {
  ...CRASH_RULES,
  ...TIE_RULES,

  "Druid's fault: a time is put in a bucket that does not hold it": ({ query, table, actual }) =>
    actual.status === 200 && misplacesATime(query, table),

  "Druid's fault: buckets drift after a skipped midnight or a short month": ({ query, table, actual }) =>
    actual.status === 200 && driftsWhenStepped(query, table),

  "Druid's fault: it cannot pass on half of a surrogate pair": ({ text, expected, actual }) =>
    expected.status === 500 &&
    /substring|left\(|right\(|pad\(|%\.1s/.test(text) &&
    (UNREADABLE_REPLY.test(expected.text) || LONE_SURROGATE.test(actual.text)),

  "Druid's fault: an offset crashes a groupBy with subtotals": ({ query, expected }) =>
    Boolean(query.subtotalsSpec) && expected.text.includes('Cannot push down offsets'),

  "Druid's fault: `having` crashes on a first or last value that is null": ({ query, expected, actual }) =>
    expected.status === 500 &&
    actual.status === 200 &&
    /"aggregation":"\w+(First|Last)/.test(JSON.stringify(query.having ?? null)),
};

/** Excuses every query on a table that Druid fails to load with this message. */
export const UNLOADABLE = {
  name: "Druid's fault: a load fails when it truncates a time into the next segment",
  applies: (message: string, table: Table) => message.includes('does not encapsulate') && misplacesATime({}, table),
};

/** Druid is not asked these at all. */
export const UNASKED: Record<string, (query, table: Table) => boolean> = {
  // The loop ignores timeouts and cancellation, and holds a processing thread until Druid is restarted.
  "Druid's fault: a groupBy can loop forever on a time that it puts in the wrong bucket": (query, table) =>
    query.queryType === 'groupBy' && misplacesATime({ granularity: query.granularity }, table),
};

/** A scan that has begun its answer breaks off without a message. */
function isMistake({ expected, actual }: Comparison): boolean {
  return (
    MISTAKE.test(expected.text) || (UNREADABLE_REPLY.test(expected.text) && /"(replace|reverse): /.test(actual.text))
  );
}

const namesIn = (expression: string) => [...columnsOf(parseExpression(expression))];

function textOf(answer: Answer): string {
  return answer instanceof Numeral ? answer.text : String(answer);
}

function numberOf(answer: Answer): number {
  return answer instanceof Numeral ? Number(answer.text) : Number.NaN;
}

function isWithin(relativeError: number, { expected, actual }: Mismatch): boolean {
  return Math.abs(numberOf(expected) - numberOf(actual)) <= relativeError * Math.abs(numberOf(actual));
}

const aggregatorsOf = (query) => (query.aggregations ?? []).map((spec) => spec.aggregator ?? spec);

/** The name of the aggregator or post-aggregator whose result is at the place of the mismatch. */
function fieldAt({ path }: Mismatch, query): string | undefined {
  const names = [...aggregatorsOf(query), ...(query.postAggregations ?? [])].map(({ name }) => name);
  if (!query.context?.resultAsArray) return names.find((name) => path.endsWith(`.${name}`));
  const columnsBefore = (query.dimensions?.length ?? 0) + (query.granularity === 'all' ? 0 : 1);
  return names[Number(/\]\[(\d+)\]$/.exec(path)?.[1]) - columnsBefore];
}

function aggregatorAt(mismatch: Mismatch, { query }: Comparison) {
  return aggregatorsOf(query).find(({ name }) => name === fieldAt(mismatch, query));
}

function isFilteredAt(mismatch: Mismatch, { query }: Comparison): boolean {
  return query.aggregations.some(({ aggregator }) => aggregator && aggregator.name === fieldAt(mismatch, query));
}

function postAggregatorAt(mismatch: Mismatch, query) {
  return query.postAggregations?.find(({ name }) => name === fieldAt(mismatch, query));
}

/** Whether the mismatch is at such an aggregator, or at a post-aggregator that reads one. */
function dependsOn(type: RegExp, mismatch: Mismatch, comparison: Comparison): boolean {
  const reader = postAggregatorAt(mismatch, comparison.query);
  return type.test(reader ? (reader.fieldName ?? '') : aggregatorAt(mismatch, comparison)?.type);
}

/** The aggregators that the post-aggregator at the place of the mismatch names. */
function sourcesOf(mismatch: Mismatch, { query }: Comparison) {
  const reader = postAggregatorAt(mismatch, query);
  return reader ? aggregatorsOf(query).filter(({ name }) => JSON.stringify(reader).includes(name)) : [];
}

/** Whether `mismatch` is at a post-aggregator that reads, in the same row, the aggregator at `cause`. */
export function followsFrom(cause: Mismatch, mismatch: Mismatch, comparison: Comparison): boolean {
  const rowOf = ({ path }: Mismatch) => path.replace(/(\.\w+|\[\d+\])$/, '');
  const aggregator = aggregatorAt(cause, comparison);
  return (
    cause.aspect === 'value' && rowOf(cause) === rowOf(mismatch) && sourcesOf(mismatch, comparison).includes(aggregator)
  );
}

/** We give a topN's order in one segment and a timeseries' after a merge. This is the other order of each. */
function isOtherKeyOrder(keys: string[], query): boolean {
  const aggregators = (query.aggregations ?? []).map(outputName);
  if (query.queryType === 'topN') {
    return [dimensionName(query.dimension), ...aggregators].every((name, at) => keys[at] === name);
  }
  const names = [...inHashOrder(aggregators, hashOfText), ...(query.postAggregations ?? []).map(({ name }) => name)];
  const capacity = capacityFor(Math.max(aggregators.length + 1, names.length));
  return query.queryType === 'timeseries' && inHashOrder(names, hashOfText, capacity).join() === keys.join();
}

/** Since Java 19, the copy of a map has no room to spare. Keys that share a bucket keep the order of the map before. */
function isNewerJavasOrder(keys: string[], query): boolean {
  const aggregators = (query.aggregations ?? []).map(outputName);
  const later = (query.postAggregations ?? []).map(({ name }) => name);
  return [aggregators, inHashOrder(aggregators, hashOfText)].some(
    (before) => inHashOrder([...before, ...later], hashOfText, capacityFor(keys.length)).join() === keys.join(),
  );
}

function isRepeatedInACell(name: string, value: unknown, { table }: Comparison): boolean {
  const cells = table.columns.find((column) => column.name === name)?.values ?? [];
  return cells.some((cell) => Array.isArray(cell) && cell.indexOf(value) !== cell.lastIndexOf(value));
}
