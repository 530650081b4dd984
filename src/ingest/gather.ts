/** Reads a load's source, of any kind, into one raw table. */
import { sumOf } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import type { Scope } from '../base/memory.js';
import type { Execution } from '../engine/execution.js';
import { nullVector } from '../segment/build-vector.js';
import { concatVectors } from '../segment/concat.js';
import type { RawColumn, RawTable } from './raw.js';
import { type OnProgress, type ReadResult, readInputs } from './read/read.js';
import { type TaskOrigin, withInputs } from './source.js';
import { leavesOf } from './spec/input.js';
import type { IngestSpec } from './spec/spec.js';
import { readStoredRows } from './stored-rows.js';

export interface Gathered extends ReadResult {
  readonly bytes: number;
}

export interface GatherOptions {
  readonly origin: TaskOrigin;
  /** Fails a load that would lose rows unless its spec allows that, where Druid's task would succeed. */
  readonly failOnLoss: boolean;
  readonly onProgress?: OnProgress;
}

export async function gatherRows(spec: IngestSpec, options: GatherOptions, execution: Execution): Promise<Gathered> {
  const { origin, failOnLoss, onProgress } = options;
  const pieces: Gathered[] = [];
  for (const source of leavesOf(spec.source)) {
    if (source.type === 'druid') {
      const stored = await readStoredRows(source, spec, execution);
      if (failOnLoss && stored.length === 0) {
        throw invalidInput('inputSource', `${source.dataSource} has no data in the interval; check both`);
      }
      pieces.push(...stored);
      continue;
    }
    await withInputs(source, origin, execution.signal, async (inputs) => {
      if (failOnLoss && inputs.length === 0)
        throw invalidInput('inputSource', 'no file matches its filter or prefixes');
      const read = await readInputs(inputs, spec, execution, onProgress);
      pieces.push({ ...read, bytes: sumOf(inputs, ({ size }) => size) });
    });
  }
  return pieces.length === 1 ? pieces[0] : joinPieces(pieces, execution.scope);
}

function joinPieces(pieces: readonly Gathered[], scope: Scope): Gathered {
  const tables = pieces.map(({ table }) => table);
  const times = new Float64Array(sumOf(tables, (table) => table.times.length));
  const firstRows: number[] = [];
  let filled = 0;
  for (const table of tables) {
    firstRows.push(filled);
    times.set(table.times, filled);
    filled += table.times.length;
  }
  const names = new Set(tables.flatMap(({ fields }) => [...fields.keys()]));
  return {
    table: { times, fields: new Map([...names].map((name) => [name, joinField(name, tables, scope)])) },
    bytes: sumOf(pieces, ({ bytes }) => bytes),
    unparseable: sumOf(pieces, ({ unparseable }) => unparseable),
    firstUnparseable: pieces.flatMap(({ firstUnparseable }) => firstUnparseable),
    locate: (row) => {
      const index = firstRows.findLastIndex((firstRow) => firstRow <= row);
      return pieces[index].locate(row - firstRows[index]);
    },
  };
}

function joinField(name: string, tables: readonly RawTable[], scope: Scope): RawColumn {
  const types = new Set(tables.flatMap(({ fields }) => fields.get(name) ?? []).map(({ type }) => type));
  return [...types].map((type) => {
    const parts = tables.map(
      ({ fields, times }) =>
        fields.get(name)?.find((part) => part.type === type) ?? nullVector(type, times.length, scope),
    );
    return concatVectors(parts, scope);
  });
}
