/** Reads the first rows of a source twice: as the spec sees them, and as the input has them. */

import { invalidInput } from '../../base/errors.js';
import { type Json, type JsonObject, setField } from '../../base/json.js';
import type { Scope } from '../../base/memory.js';
import { nextTurn } from '../../base/timer.js';
import type { Execution } from '../../engine/execution.js';
import { type FieldSelection, selectFields } from '../fields.js';
import { decodeRows } from '../format/decode.js';
import { isNullMarks } from '../presence.js';
import { distinctValues, type RawTable } from '../raw.js';
import { joinLanes } from '../read/join.js';
import { type CollectedRows, RowCollector } from '../read/row-collector.js';
import { UnreadableInput } from '../read/text.js';
import { withSystemFields } from '../source/system-fields.js';
import { type Input, type TaskOrigin, withInputs } from '../source.js';
import type { SamplerConfig } from '../spec/sampler.js';
import type { EncodedSource, Format, IngestSpec } from '../spec/spec.js';

/** One row of the input, with what has become of it so far. */
export interface SampledRow {
  /** Absent when the format cannot read the row. */
  readonly input?: JsonObject;
  parsed?: ReadonlyMap<string, Json>;
  error?: string;
}

export interface FirstRows {
  readonly all: readonly SampledRow[];
  /** Those that have a time, in the order of `table`. */
  readonly timed: readonly SampledRow[];
  readonly table: RawTable;
}

/** Every field, with a time that no row can lack. */
const EVERY_FIELD: FieldSelection = {
  timestamp: { column: '\0', format: 'millis', missingValue: 0 },
  named: new Map(),
  allExcept: new Set(),
  textFields: new Set(),
  discoversText: false,
};

class EnoughRows extends Error {}

interface Outcome {
  /** Its line, and its rank among the rows of that line, since a JSON array may have all of them on one. */
  readonly place: string;
  readonly line: number;
  /** Why it was rejected, if it was. */
  readonly reason?: string;
}

/** Takes a number of rows, and keeps what became of each. */
class SampleCollector extends RowCollector {
  readonly outcomes: Outcome[] = [];
  private rank = 0;

  constructor(
    selection: FieldSelection,
    private readonly mostRows: number,
  ) {
    super(selection);
  }

  get isFull(): boolean {
    return this.rowsRead >= this.mostRows;
  }

  override endRow(): void {
    if (this.isFull) {
      this.passRow();
      return;
    }
    if (this.hasTime) this.noteOutcome();
    super.endRow();
  }

  override reject(explain: () => string): void {
    if (this.isFull) {
      this.passRow();
      return;
    }
    this.noteOutcome(explain());
    super.reject(explain);
  }

  private noteOutcome(reason?: string): void {
    const { line } = this;
    this.rank = this.outcomes.at(-1)?.line === line ? this.rank + 1 : 0;
    this.outcomes.push({ place: `${line}:${this.rank}`, line, reason });
  }

  private passRow(): void {
    this.restartRow();
    this.line++;
  }
}

export async function readFirstRows(
  request: { readonly spec: IngestSpec; readonly sources: readonly EncodedSource[]; readonly config: SamplerConfig },
  origin: TaskOrigin,
  execution: Execution,
): Promise<FirstRows> {
  const { spec, sources, config } = request;
  const deadline = config.timeoutMs > 0 ? Date.now() + config.timeoutMs : Number.POSITIVE_INFINITY;
  const all: SampledRow[] = [];
  const timed: SampledRow[] = [];
  const lanes: CollectedRows[] = [];
  const wantsMore = () => all.length < config.numRows && (all.length === 0 || Date.now() < deadline);

  async function sampleInput(input: Input): Promise<void> {
    const rows = new SampleCollector(selectFields(spec), config.numRows - all.length);
    const lane = await fill(rows, input, spec.format, selectFields(spec), execution);
    const records = await recordsByPlace(input, spec.format, rows.rowsRead, execution);
    for (const { place, line, reason } of rows.outcomes) {
      const row = { input: records.get(place), error: reason && `${input.name}, line ${line}: ${reason}` };
      all.push(row);
      if (reason === undefined) timed.push(row);
    }
    lanes.push(lane);
  }

  // One URL at a time, so that those past the sample are not downloaded.
  const singly = (source: EncodedSource): EncodedSource[] =>
    source.type === 'http' ? source.uris.map((uri) => ({ ...source, uris: [uri] })) : [source];
  for (const source of sources.flatMap(singly)) {
    if (!wantsMore()) break;
    await withInputs(source, origin, execution.signal, async (inputs) => {
      for (const input of inputs) if (wantsMore()) await sampleInput(input);
    });
  }
  return { all, timed, table: await joinLanes(lanes, execution) };
}

async function fill(
  rows: SampleCollector,
  input: Input,
  format: Format,
  selection: FieldSelection,
  execution: Execution,
) {
  const checkpoint = async () => {
    await nextTurn();
    execution.signal?.throwIfAborted();
    if (rows.isFull) throw new EnoughRows();
  };
  try {
    await decodeRows(rows, { input, format, selection, limits: execution.limits, checkpoint });
  } catch (error) {
    // What is wrong past the sample is no concern of it.
    if (!rows.isFull && error instanceof UnreadableInput) {
      throw invalidInput(`${input.name}, line ${rows.line + error.linesAhead}`, error.message);
    }
    if (!rows.isFull) throw error;
  }
  return withSystemFields(rows.take(), input, selection);
}

async function recordsByPlace(input: Input, format: Format, count: number, execution: Execution) {
  const unflattened = 'flattenSpec' in format ? { ...format, flattenSpec: undefined } : format;
  const rows = new SampleCollector(EVERY_FIELD, count);
  const lane = await fill(rows, input, unflattened, EVERY_FIELD, execution);
  const records = recordsOf(await joinLanes([lane], execution), format.type !== 'json', execution.scope);
  const kept = rows.outcomes.filter(({ reason }) => reason === undefined);
  return new Map(records.map((record, row) => [kept[row].place, record]));
}

function recordsOf({ times, fields }: RawTable, showsNulls: boolean, scope: Scope): JsonObject[] {
  const records = Array.from(times, (): JsonObject => ({}));
  for (const [name, column] of fields) {
    if (isNullMarks(name)) continue;
    const parts = column.map((part) => distinctValues(part, scope));
    records.forEach((record, row) => {
      const value = parts.map(({ values, indexes }) => values[indexes[row]]).find((held) => held !== null) ?? null;
      if (value !== null || showsNulls) setField(record, name, value);
    });
  }
  return records;
}
