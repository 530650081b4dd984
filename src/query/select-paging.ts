/**
 * Where a page of a select query starts, and the identifiers that lead to the next. An offset counts the rows of one
 * segment that pass the filter and the interval: 0, 1, 2, or from the end -1, -2, -3.
 */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { flag, integer, mapOf, object } from '../base/schema.js';
import { segmentId } from '../store/catalog.js';
import type { Slice } from '../store/timeline.js';
import { overlaps } from '../time/interval.js';

export const pagingSpecSchema = object({
  pagingIdentifiers: v.nullish(mapOf(integer()), {}),
  threshold: integer(1),
  fromNext: v.nullish(flag, true),
});
type PagingSpec = v.InferOutput<typeof pagingSpecSchema>;

/** A segment, and how far earlier pages have read it. */
export interface Cursor extends Slice {
  readonly id: string;
  readonly descending: boolean;
  readonly skipped: number;
}

export interface Place {
  readonly cursor: Cursor;
  readonly offset: number;
}

const FIELD = 'pagingSpec.pagingIdentifiers';

/** The segments that are left to read. Those that come before every one that is named have been read to the end. */
export function resume(slices: readonly Slice[], spec: PagingSpec, descending: boolean): Cursor[] {
  const cursors = slices.map((slice): Cursor => {
    const id = segmentId(slice.segment, slice.interval);
    return { ...slice, id, descending, skipped: rowsToSkip(id, spec, descending) };
  });
  const ids = new Set(cursors.map(({ id }) => id));
  const unknown = [...spec.pagingIdentifiers.keys()].find((id) => !ids.has(id));
  if (unknown !== undefined) {
    const cure = 'keep the same intervals for every page, and start again from {} if the data has been replaced';
    throw invalidInput(FIELD, `the query reads no segment "${unknown}"; ${cure}`);
  }
  const named = cursors.filter(({ id }) => spec.pagingIdentifiers.has(id));
  const first = named.at(descending ? -1 : 0)?.interval;
  if (!first) return cursors;
  return cursors.filter(({ interval }) => (descending ? interval.start < first.end : interval.end > first.start));
}

function rowsToSkip(id: string, { pagingIdentifiers, fromNext }: PagingSpec, descending: boolean): number {
  const offset = pagingIdentifiers.get(id);
  if (offset === undefined) return 0;
  const skipped = (descending ? -1 - offset : offset) + (fromNext ? 1 : 0);
  if (skipped >= 0) return skipped;
  const cure = descending ? 'a descending query counts down from -1' : 'an ascending query counts up from 0';
  throw invalidInput(FIELD, `"${id}" has the offset ${offset}, but ${cure}`);
}

/** The place of the row that comes `row` rows after the cursor. */
export function placeOf(cursor: Cursor, row: number): Place {
  const index = cursor.skipped + row;
  return { cursor, offset: cursor.descending ? -1 - index : index };
}

/** Each segment's last offset in the page or, when the page is empty, the offset that was tried. */
export function identifiersAfter(page: readonly Place[], cursors: readonly Cursor[]): Map<string, number> {
  const resumed = cursors.filter(({ skipped }) => skipped > 0);
  // A shard with no row in this page keeps its place, or the next page would read it again from the start.
  const waiting =
    page.length === 0
      ? resumed.map((cursor) => placeOf(cursor, 0))
      : resumed.filter(({ interval }) => overlaps(interval, page[0].cursor.interval)).map((idle) => placeOf(idle, -1));
  return new Map([...waiting, ...page].map(({ cursor, offset }) => [cursor.id, offset]));
}
