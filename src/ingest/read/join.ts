/** Moves what the lanes collected into shared memory, as one table. */
import { sumOf } from '../../base/collections.js';
import type { Scope } from '../../base/memory.js';
import { isNumeric } from '../../base/types.js';
import { checkpoint } from '../../engine/checkpoint.js';
import type { Execution } from '../../engine/execution.js';
import { nullVector } from '../../segment/build-vector.js';
import { concatVectors, joinCodes } from '../../segment/concat.js';
import { type Entries, shareEntries } from '../../segment/dictionary.js';
import { mergeEntries } from '../../segment/entry-order.js';
import { gatherInto } from '../../segment/take.js';
import type { Vector } from '../../segment/vector.js';
import type { RawColumn, RawTable } from '../raw.js';
import type { FieldPart } from './column-builders.js';
import type { CollectedRows } from './row-collector.js';

const NULL_ONLY: Entries = { offsets: new Int32Array(2), bytes: new Uint8Array(0) };

export async function joinLanes(lanes: readonly CollectedRows[], execution: Execution): Promise<RawTable> {
  const { scope } = execution;
  const rowCount = sumOf(lanes, (lane) => lane.times.length);
  const times = scope.allocate(Float64Array, rowCount);
  let row = 0;
  for (const lane of lanes) {
    times.set(lane.times, row);
    row += lane.times.length;
  }
  const fields = new Map<string, RawColumn>();
  for (const name of new Set(lanes.flatMap((lane) => [...lane.fields.keys()]))) {
    const types = new Set(lanes.flatMap((lane) => lane.fields.get(name) ?? []).map(({ type }) => type));
    const column = [...types].map((type) => joinParts(name, type, lanes, scope));
    fields.set(name, column);
    await checkpoint(execution);
  }
  return { times, fields };
}

function joinParts(name: string, type: FieldPart['type'], lanes: readonly CollectedRows[], scope: Scope): Vector {
  const parts = lanes.map(({ fields }) => fields.get(name)?.find((part) => part.type === type));
  const rowsIn = (lane: number) => lanes[lane].times.length;
  if (isNumeric(type)) {
    const pieces = parts.map((part, lane) => (part?.kind === 'numbers' ? part : nullVector(type, rowsIn(lane), scope)));
    return concatVectors(pieces, scope);
  }
  const pieces = parts.map((part, lane) =>
    part?.kind === 'coded'
      ? part
      : { entries: NULL_ONLY, newCodes: new Int32Array(1), codes: new Uint8Array(rowsIn(lane)) },
  );
  const merged = pieces.length > 1 ? mergeEntries(pieces.map(({ entries }) => entries)) : undefined;
  const dictionary = shareEntries(type, (merged ?? pieces[0]).entries, scope);
  const newCodes = pieces.map((piece, lane) =>
    merged ? gatherInto(merged.newCodes[lane], piece.newCodes, piece.newCodes) : piece.newCodes,
  );
  return { kind: 'coded', type, dictionary, codes: joinCodes(pieces, newCodes, dictionary.size, scope) };
}
