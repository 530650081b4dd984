/** Moves what the lanes collected into shared memory, as one table. */
import type { Scope } from '../../base/memory.js';
import { narrowNumbers, nullVector } from '../../segment/build-vector.js';
import { concatVectors } from '../../segment/concat.js';
import { shareEntries } from '../../segment/dictionary.js';
import type { Vector } from '../../segment/vector.js';
import type { RawColumn, RawTable } from '../raw.js';
import type { FieldPart } from './field-builder.js';
import type { CollectedRows } from './row-collector.js';

export function joinLanes(lanes: readonly CollectedRows[], scope: Scope): RawTable {
  const times = new Float64Array(lanes.reduce((count, lane) => count + lane.times.length, 0));
  let row = 0;
  for (const lane of lanes) {
    times.set(lane.times, row);
    row += lane.times.length;
  }
  const names = new Set(lanes.flatMap(({ fields }) => [...fields.keys()]));
  return { times, fields: new Map([...names].map((name) => [name, joinField(name, lanes, scope)])) };
}

function joinField(name: string, lanes: readonly CollectedRows[], scope: Scope): RawColumn {
  const types = new Set(lanes.flatMap(({ fields }) => fields.get(name) ?? []).map(({ type }) => type));
  return [...types].map((type) => {
    const pieces = lanes.map(({ fields, times }) => {
      const part = fields.get(name)?.find((candidate) => candidate.type === type);
      return part ? share(part, scope) : nullVector(type, times.length, scope);
    });
    return pieces.length === 1 ? pieces[0] : concatVectors(pieces, scope);
  });
}

function share(part: FieldPart, scope: Scope): Vector {
  if ('values' in part) {
    const nulls = part.nulls.includes(1) ? scope.copy(part.nulls) : undefined;
    return narrowNumbers(part.type, part.values, nulls, scope);
  }
  const { type, codes, entries } = part;
  return { kind: 'coded', type, codes: scope.copy(codes), dictionary: shareEntries(type, entries, scope) };
}
