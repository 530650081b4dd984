/** Gives raw fields the types of the schema: the dimensions to store, and the inputs of the metrics. */
import type { Aggregator } from '../aggregate/aggregator.js';
import { notSupported } from '../base/errors.js';
import type { Scope } from '../base/memory.js';
import { show } from '../base/schema.js';
import { type ColumnType, isNumeric, isSketch } from '../base/types.js';
import type { Execution } from '../engine/execution.js';
import type { Vector } from '../segment/vector.js';
import { asCast, asFlatStrings, asNumberDimension, asNumberMetric, asStrings, type Coercion } from './coercion.js';
import { convertColumn, naturalVector } from './convert.js';
import { fieldsOfMetric } from './fields.js';
import type { RowLedger } from './ledger.js';
import { isNullMarks, withTransformsWherePresent } from './presence.js';
import { firstRowWithValue, hasValues, naturalTypeOf, type RawColumn, type RawTable } from './raw.js';
import { type Selection, selectRows } from './select.js';
import { type Dimension, type Discovery, flatteningOf, type IngestSpec } from './spec/spec.js';
import { rawColumnNamed } from './transform.js';

export type NamedVectors = ReadonlyMap<string, Vector>;

export interface Metric {
  readonly aggregator: Aggregator;
  /** The fields that it reads. Two metrics may read one field as different types. */
  readonly inputs: NamedVectors;
}

/** The rows of a load, with the types of its schema. */
export interface TypedTable {
  /** What the other members were made from. */
  readonly raw: RawTable;
  readonly dimensions: NamedVectors;
  /** Those of the dimensions that took their type from their values, as they were read. */
  readonly autoColumns: ReadonlyMap<string, RawColumn>;
  readonly metrics: readonly Metric[];
}

/** Leaves out the rows that the spec does not want. `sourceRows` has the number in `input` of each that is left. */
export async function typeRows(input: RawTable, spec: IngestSpec, ledger: RowLedger, execution: Execution) {
  const selected = await selectRows(input, spec, ledger, execution);
  const selection = withTransformsWherePresent(selected, input, spec, execution.scope);
  const typer = new ColumnTyper(selection, ledger, execution.scope);
  const dimensions = typer.dimensions(spec, input.fields.keys());
  const metrics = spec.metrics.map((aggregator) => typer.metric(aggregator));
  const autoColumns = typer.autoColumns([...dimensions.keys()]);
  const typed: TypedTable = { raw: selection.table, dimensions, autoColumns, metrics };
  return { ...typed, sourceRows: selection.sourceRows };
}

class ColumnTyper {
  private readonly rowCount: number;
  private readonly metricInputs = new Map<string, Vector>();
  private readonly autoTyped = new Set<string>();

  constructor(
    private readonly selection: Selection,
    private readonly ledger: RowLedger,
    private readonly scope: Scope,
  ) {
    this.rowCount = selection.sourceRows.length;
  }

  /** `inputFields` are the fields that discovery may choose from, which transforms do not add to. */
  dimensions(spec: IngestSpec, inputFields: Iterable<string>): NamedVectors {
    const listed = spec.dimensions.map((dimension) => [dimension.name, this.dimension(dimension)] as const);
    const discovered = spec.discovery ? this.discover(spec, spec.discovery, inputFields) : [];
    return new Map([...listed, ...discovered]);
  }

  autoColumns(dimensions: readonly string[]): Map<string, RawColumn> {
    return new Map(dimensions.filter((name) => this.autoTyped.has(name)).map((name) => [name, this.raw(name)]));
  }

  metric(aggregator: Aggregator): Metric {
    const { field, mergeFolds = aggregator.folds } = aggregator;
    const readsSketches = field !== undefined && this.storedSketches(field.name) !== undefined;
    const names = [...new Set(fieldsOfMetric(aggregator))];
    const inputs = names.map(
      (name) => [name, this.metricInput(name, name === field?.name ? field.type : undefined)] as const,
    );
    return { aggregator: readsSketches ? { ...aggregator, folds: mergeFolds } : aggregator, inputs: new Map(inputs) };
  }

  private dimension(dimension: Dimension): Vector {
    const { name } = dimension;
    if (dimension.type === 'STRING') return this.convert(name, asStrings(dimension.multiValueHandling));
    if (dimension.type !== 'auto') return this.convert(name, asNumberDimension(dimension.type));
    if (!dimension.castTo) this.autoTyped.add(name);
    return this.convert(name, asCast(dimension.castTo ?? naturalTypeOf(this.raw(name))));
  }

  private discover({ format }: IngestSpec, { type, exclusions, keepsEmpty }: Discovery, names: Iterable<string>) {
    const excluded = new Set(exclusions);
    const flattening = flatteningOf(format);
    const found = (flattening?.useFieldDiscovery === false ? flattening.fields.map(({ name }) => name) : [...names])
      .filter((name) => !excluded.has(name) && !isNullMarks(name))
      .map(
        (name) =>
          [name, type === 'auto' ? this.dimension({ name, type }) : this.convert(name, asFlatStrings())] as const,
      );
    if (format.type !== 'json' || format.keepNullColumns || type === 'auto') {
      return found.filter(([, vector]) => keepsEmpty || hasValues(vector));
    }
    // In JSON, a field goes unnoticed until it has a value.
    const withValues = found.filter(([, vector]) => hasValues(vector));
    const firstRows = new Map(withValues.map(([name, vector]) => [name, firstRowWithValue(vector)]));
    return withValues.sort(([a], [b]) => Number(firstRows.get(a)) - Number(firstRows.get(b)));
  }

  private metricInput(name: string, type: ColumnType | undefined): Vector {
    const key = `${type} ${name}`;
    const vector =
      this.metricInputs.get(key) ??
      this.storedSketches(name) ??
      (type ? this.convert(name, metricCoercion(type)) : naturalVector(this.raw(name), this.rowCount, this.scope));
    this.metricInputs.set(key, vector);
    return vector;
  }

  /** Only a `druid` source gives these. */
  private storedSketches(name: string): Vector | undefined {
    const parts = this.selection.table.fields.get(name) ?? [];
    if (!parts.some(({ type }) => isSketch(type))) return undefined;
    if (parts.length > 1)
      throw notSupported(`A field that mixes stored sketches with other values, as ${show(name)} does,`);
    return parts[0];
  }

  private raw(name: string): RawColumn {
    return rawColumnNamed(this.selection.table, name, this.scope);
  }

  private convert(name: string, coercion: Coercion): Vector {
    return convertColumn(this.raw(name), coercion, this.rowCount, this.scope, (row, value) => {
      this.ledger.noteUnreadable(this.selection.sourceRows[row], name, value, coercion.type);
    });
  }
}

function metricCoercion(type: ColumnType): Coercion {
  if (isNumeric(type)) return asNumberMetric(type);
  return type === 'STRING' ? asStrings('ARRAY') : asCast(type);
}
