/** The rules for answers whose rows Druid's order cannot tell apart. Each checks all that the tie leaves certain. */
import { isDeepStrictEqual } from 'node:util';
import { stringComparator } from '../../src/expression/string-order.js';
import { type Answer, answerText, parseAnswer } from './answer.js';
import type { Comparison } from './explained.js';
import { dimensionName } from './generate/query.js';
import { tiesUpToJson } from './stored-types.js';
import { withoutVersions } from './undetermined.js';

export const TIE_RULES: Record<string, (comparison: Comparison) => boolean> = {
  'undetermined: which hits a search keeps once it reaches its limit': ({ query, expected, actual }) => {
    if (query.queryType !== 'search' || expected.status !== 200 || actual.status !== 200) return false;
    const [theirs, ours] = [expected, actual].map(({ text }) => JSON.parse(text));
    const outline = (entries) =>
      entries.map(({ timestamp, result }) => [timestamp, Math.min(result.length, query.limit)]).join();
    return outline(theirs) === outline(ours) && ours.some(({ result }) => result.length === query.limit);
  },

  'undetermined: a search merges hits that its sort cannot tell apart only within a segment': (comparison) => {
    const { query, expected, actual } = comparison;
    if (query.queryType !== 'search' || expected.status !== 200 || actual.status !== 200) return false;
    const [theirs, ours] = [expected, actual].map(({ text }) => JSON.parse(text));
    const sameWhenMerged = ({ timestamp, result }, at) =>
      timestamp === ours[at]?.timestamp && isMergedAs(result, ours[at].result, query.sort?.type);
    const hasMoreHits = theirs.some(({ result }, at) => result.length > ours[at]?.result.length);
    return theirs.length === ours.length && hasMoreHits && theirs.every(sameWhenMerged);
  },

  'undetermined: the order of values in a topN that its ordering cannot tell apart': ({ query, expected, actual }) => {
    const order = query.queryType === 'topN' && orderingOf(query.metric);
    if (!order || expected.status !== 200 || actual.status !== 200) return false;
    const [theirs, ours] = [expected, actual].map(({ text }) =>
      JSON.parse(text).flatMap(({ timestamp, result }) => result.map((row) => ({ timestamp, row }))),
    );
    const name = dimensionName(query.dimension);
    const isTie = (a, b) =>
      a !== b && [a, b].every((value) => typeof value === 'string') && stringComparator(order)(a, b) === 0;
    const isSwapped = (entry, at: number) =>
      entry.timestamp === ours[at].timestamp && isTie(entry.row[name], ours[at].row[name]);
    return (
      theirs.length === ours.length &&
      theirs.some(isSwapped) &&
      theirs.every((entry, at) => isSwapped(entry, at) || isDeepStrictEqual(entry, ours[at]))
    );
  },

  'undetermined: rows that differ first in a JSON object are stored in the order of its hash': (comparison) => {
    const { query, table, expected, actual } = comparison;
    if (query.queryType !== 'scan' || expected.status !== 200 || actual.status !== 200) return false;
    return tiesUpToJson(table) && isDeepStrictEqual(scannedRows(expected.text), scannedRows(actual.text));
  },
};

/** The string order of a topN's metric, if it ranks by the dimension. */
function orderingOf(metric) {
  if (metric.type === 'inverted') return orderingOf(metric.metric);
  return metric.type === 'alphaNumeric' ? 'alphanumeric' : metric.ordering;
}

/** Each row of a scan with the rest of its batch, such as its segment, in an order of their own. */
function scannedRows(text: string): string[] {
  const batches = parseAnswer(withoutVersions(text)) as Map<string, Answer>[];
  return batches
    .flatMap((batch) => (batch.get('events') as Answer[]).map((row) => answerText(new Map(batch).set('events', row))))
    .sort();
}

/** Whether each of our hits has the total count of Druid's hits that the order takes as equal to it, and none is left. */
function isMergedAs(theirs, ours, order = 'lexicographic'): boolean {
  const compare = stringComparator(order);
  const total = (hits) => hits.reduce((sum, { count }) => sum + count, 0);
  const equalTo = (hit) =>
    theirs.filter(({ dimension, value }) => dimension === hit.dimension && compare(value, hit.value) === 0);
  return total(theirs) === total(ours) && ours.every((hit) => total(equalTo(hit)) === hit.count);
}
