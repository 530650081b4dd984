/** Every rule by which a comparison with Druid overlooks something. Whatever is not named here must be equal. */
import { type Answer, answerText } from './answer.js';
import type { Reply } from './client.js';
import { requestText, TABLE } from './generate/request.js';
import type { Table } from './generate/table.js';

/** Queries that have more than one right answer, and so are never asked. */
const OPEN_QUESTIONS: Record<string, (query, table: Table) => boolean> = {
  'which of several rows with one time is first or last': (query, table) =>
    hasTies(query, table) && (/"type":"\w+(First|Last)"/.test(requestText(query)) || isOrderedScan(query)),
  'which rows an unordered scan keeps': (query) =>
    query.queryType === 'scan' && !isOrderedScan(query) && Boolean(query.limit ?? query.offset),
};

const isOrderedScan = (query) => query.queryType === 'scan' && query.order !== undefined;

/** Joins, unions, unnesting and grouping all repeat a time. */
const hasTies = (query, table: Table) => table.hasTies || query.dataSource !== TABLE;

export function isDetermined(query, table: Table): boolean {
  return !Object.values(OPEN_QUESTIONS).some((applies) => applies(query, table));
}

/** A segment's version is the time at which it was loaded. It follows the end of the interval in the id. */
export function withoutVersions(text: string): string {
  return text.replace(/(Z_[\dT:.-]+Z)_[\dT:.-]+Z/g, '$1_VERSION');
}

/** An unordered scan returns segments as they answer. Rows keep their order within a segment. */
export function inSegmentOrder(query, answer: Answer): Answer {
  if (query.queryType !== 'scan' || isOrderedScan(query) || !Array.isArray(answer)) return answer;
  const segmentId = (batch: Answer) => (batch instanceof Map ? String(batch.get('segmentId')) : '');
  // A union can read one segment twice, and then the batches of the two readings mingle.
  const placeOf = (batch: Answer) => (query.dataSource.type === 'union' ? answerText(batch) : '');
  return answer.toSorted(
    (a, b) => segmentId(a).localeCompare(segmentId(b), 'en') || placeOf(a).localeCompare(placeOf(b), 'en'),
  );
}

/** Floating-point sums depend on the order in which segments finish. Returns the relative error to allow. */
export function summationError(queryText: string): number {
  if (queryText.includes('"floatSum"')) return 1e-6;
  return /"(doubleSum|doubleMean)"/.test(queryText) ? 1e-14 : 0;
}

/** Two refusals need the same status and an error body. Druid's wording quotes its Java classes and is not compared. */
export function isErrorBody(answer: Answer): boolean {
  return answer instanceof Map && answer.has('error') && answer.has('errorMessage');
}

/** A failure after the first bytes of an answer cuts it short. How soon the failure comes is a matter of timing. */
export function withLateFailure(reply: Reply): Reply {
  if (reply.status !== 200) return reply;
  try {
    JSON.parse(reply.text);
    return reply;
  } catch {
    return { status: 500, text: '{"error":"Unknown exception","errorMessage":"The answer was cut short"}' };
  }
}
