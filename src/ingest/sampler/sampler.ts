/** Druid's sampler: it takes the first rows of a source through the stages of a load, and stores nothing. */
import { converter } from '../../base/cast.js';
import { type Json, stringifyJson } from '../../base/json.js';
import { parseRequest, show } from '../../base/schema.js';
import { type ColumnType, isNumeric, JSON_TYPE, TIME_COLUMN, type Value } from '../../base/types.js';
import { type Environment, type Execution, inNewScope } from '../../engine/execution.js';
import { type Table, vectorNamed } from '../../segment/table.js';
import { type Vector, valuesOf } from '../../segment/vector.js';
import { bucketsOf } from '../../time/granularity.js';
import { typeRows } from '../columns.js';
import { RowLedger } from '../ledger.js';
import { rollUp } from '../rollup.js';
import type { TaskOrigin } from '../source.js';
import { samplerSchema } from '../spec/sampler.js';
import type { Dimension, IngestSpec } from '../spec/spec.js';
import { type FirstRows, readFirstRows, type SampledRow } from './first-rows.js';

/** Writes what happens to each row on the row itself. */
class SampleLedger extends RowLedger {
  constructor(
    spec: IngestSpec,
    private readonly rows: FirstRows,
  ) {
    super(spec);
  }

  override dropUnparseable(row: number, reason: string): void {
    this.rows.timed[row].error = reason;
  }

  override noteUnreadable(row: number, field: string, value: Json, type: ColumnType): void {
    this.rows.timed[row].error ??= `${show(value)} in the field ${show(field)} is not a ${type}`;
  }
}

/** Gives the body of Druid's response. */
export async function sample(input: unknown, origin: TaskOrigin, environment: Environment) {
  const request = parseRequest(samplerSchema, input, 'sampler', environment.warn);
  const { spec, config } = request;
  return inNewScope(environment, async (execution) => {
    const rows = await readFirstRows(request, origin, execution);
    const { kept, dimensions, stored } = await parseRows(rows, spec, execution);
    const read = withinBytes(
      rows.all.filter((row) => kept.has(row) || row.error !== undefined),
      config.maxClientResponseBytes,
    );
    const schemasOf = (typeOfDiscovered: (type: ColumnType) => string) =>
      [...dimensions].map(([name, { type }]) => {
        const listed = spec.dimensions.find((dimension) => dimension.name === name);
        return dimensionSchema(name, listed?.type ?? typeOfDiscovered(type), listed);
      });
    // A metric has a type only once it has been computed.
    const metrics = stored ? spec.metrics.map(({ name }) => [name, vectorNamed(stored, name)] as const) : [];
    const columns = [...dimensions, ...metrics].map(([name, { type }]) => ({ name, type }));
    return {
      numRowsRead: read.length,
      numRowsIndexed: read.filter(({ error }) => error === undefined).length,
      logicalDimensions: schemasOf((type) => (type === 'STRING' || isNumeric(type) ? type : 'auto')),
      physicalDimensions: schemasOf(() => spec.discovery?.type ?? 'STRING'),
      logicalSegmentSchema: [{ name: TIME_COLUMN, type: 'LONG' }, ...columns],
      // A row that was rolled up into an earlier one has neither.
      data: read.filter(({ parsed, error }) => parsed || error).map(responseRow),
    };
  });
}

/** Gives each stored row to the first of the input's rows that went into it. */
async function parseRows(rows: FirstRows, spec: IngestSpec, execution: Execution) {
  const ledger = new SampleLedger(spec, rows);
  const { raw, dimensions, metrics, sourceRows } = await typeRows(rows.table, spec, ledger, execution);
  const kept = Array.from(sourceRows, (row) => rows.timed[row]);
  if (kept.length === 0) return { kept: new Set(kept), dimensions, stored: undefined };

  const { start } = bucketsOf(spec.queryGranularity);
  const times = raw.times.map((time) => Math.max(start(time), Number.MIN_SAFE_INTEGER));
  const { table, firstRows } = await rollUp({ places: [], times, dimensions, metrics }, spec.rollup, execution);
  storedRowsOf(table).forEach((parsed, row) => {
    kept[firstRows[row]].parsed = parsed;
  });
  return { kept: new Set(kept), dimensions, stored: table };
}

function storedRowsOf(table: Table): Map<string, Json>[] {
  const columns = [...table.columns.keys()].map((name) => [name, cellsOf(vectorNamed(table, name))] as const);
  return Array.from(
    { length: table.rowCount },
    (_, row) => new Map(columns.map(([name, cells]) => [name, cells[row]])),
  );
}

function cellsOf(vector: Vector): Json[] {
  const values = valuesOf(vector);
  if (vector.type === 'STRING') return values as Json[];
  return values.map(converter(vector.type, JSON_TYPE) as (value: Value) => Json);
}

function responseRow({ input, parsed, error }: SampledRow) {
  return { input, parsed, unparseable: error === undefined ? undefined : true, error };
}

/** As in Druid, the row that passes the limit is the last. */
function withinBytes(rows: SampledRow[], mostBytes: number): SampledRow[] {
  if (mostBytes <= 0) return rows;
  let bytes = 0;
  for (const [index, row] of rows.entries()) {
    bytes += Buffer.byteLength(stringifyJson(responseRow(row)));
    if (bytes > mostBytes) return rows.slice(0, index + 1);
  }
  return rows;
}

function dimensionSchema(name: string, type: string, listed: Dimension | undefined) {
  return {
    type: type.toLowerCase(),
    name,
    multiValueHandling: listed?.type === 'STRING' ? listed.multiValueHandling : 'SORTED_ARRAY',
    createBitmapIndex: type === 'STRING' || type === 'auto',
  };
}
