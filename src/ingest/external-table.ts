/** Input as a table that SQL can query. It is read as a task reads it, and has the columns that the statement declares. */
import { invalidInput, notSupported } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { object, parseRequest, show } from '../base/schema.js';
import { type ColumnType, isNumeric, isSketch, TIME_COLUMN } from '../base/types.js';
import type { Execution } from '../engine/execution.js';
import type { Plan, RowSource } from '../engine/plan.js';
import { lazyColumn, type Table } from '../segment/table.js';
import { valueAt } from '../segment/vector.js';
import type { Batch, Overflow } from './batches.js';
import { asCast, asNumberMetric, asStrings, type Coercion } from './coercion.js';
import { convertColumn } from './convert.js';
import { type GatherOptions, gatherRows } from './gather.js';
import { RowLedger } from './ledger.js';
import { hasValues, type RawTable } from './raw.js';
import { IngestError, type IngestReport } from './report.js';
import { checkDistinct } from './spec/columns.js';
import { inputFormatSchema } from './spec/format.js';
import { inputSourceSchema, leavesOf } from './spec/input.js';
import type { Dimension, IngestSpec } from './spec/spec.js';
import { rawColumnNamed } from './transform.js';

export type InputAccess = Pick<GatherOptions, 'origin' | 'onProgress'>;

type TableOverflow = (table: Table, execution: Execution) => Promise<void>;

interface DeclaredColumn {
  readonly name: string;
  readonly type: ColumnType;
}

const inputSchema = object({ inputSource: inputSourceSchema, inputFormat: inputFormatSchema });
/** The time column of input that has none. */
const NO_FIELD = '\0';

export class ExternalTable implements RowSource {
  private readonly spec: IngestSpec;
  private readonly ledger: RowLedger;
  private whole: Promise<Table> | undefined;
  private planCount = 0;
  private startsWithHeader: boolean | undefined;
  private readonly filledColumns = new Set<string>();

  /** `input` has the `inputSource` and the `inputFormat`. `execution` is the statement's. */
  constructor(
    readonly input: JsonObject,
    readonly columns: readonly DeclaredColumn[],
    private readonly options: InputAccess & { readonly maxBadRows: number },
    private readonly execution: Execution,
  ) {
    const { inputSource: source, inputFormat: format } = parseRequest(inputSchema, input, 'input', execution.warn);
    if (leavesOf(source).some(({ type }) => type === 'druid')) {
      throw invalidInput('inputSource', 'a table function cannot read a datasource; name the datasource in FROM');
    }
    this.spec = { ...schemaToRead(columns), source, format, maxBadRows: options.maxBadRows };
    this.ledger = new RowLedger(this.spec);
  }

  /** For each place in the statement that reads the table. */
  plan(): Plan {
    this.planCount++;
    return { kind: 'external', source: this };
  }

  read(): Promise<Table> {
    this.whole ??= this.gather(this.execution);
    return this.whole;
  }

  /** Gives the last batch, and any before it to `overflow`. Rows that the statement needs twice come as one batch. */
  readInBatches(execution: Execution, overflow: TableOverflow): Promise<Table> {
    return this.whole || this.planCount > 1 ? this.read() : this.gather(execution, overflow);
  }

  /** What the rows read so far suggest about a misdescribed format. It is a sentence, or empty. */
  get advice(): string {
    if (this.startsWithHeader === undefined) return '';
    if (this.startsWithHeader) {
      return ' The first row looks like a header: set skipHeaderRows, or findColumnsFromHeader in EXTERN.';
    }
    const absent = this.columns.find(({ name }) => name !== TIME_COLUMN && !this.filledColumns.has(name));
    if (!absent) return '';
    const isDelimited = this.spec.format.type === 'delimited';
    const suspects = isDelimited ? 'its spelling, the delimiter and skipHeaderRows' : 'its spelling';
    return ` No row of the input has a value for ${show(absent.name)}: check ${suspects}.`;
  }

  /** Accounts only for what went wrong, since the query decides what becomes of the other rows. */
  get losses(): IngestReport {
    const report = this.ledger.report();
    return { ...report, rows: { ...report.rows, read: report.rows.unparseable } };
  }

  private async gather(execution: Execution, overflow?: TableOverflow): Promise<Table> {
    const handOver: Overflow | undefined = overflow && ((batch, held) => overflow(this.tableOf(batch, held), held));
    // A mistyped filter finds no file, and a REPLACE with no rows would delete the data.
    const last = await gatherRows(this.spec, { ...this.options, failOnLoss: true }, execution, handOver);
    return this.tableOf(last, execution);
  }

  /** A column is converted when it is first used, so a bad value in any other does no harm. */
  private tableOf(batch: Batch, { scope }: Execution): Table {
    const { table } = batch;
    const rowCount = table.times.length;
    this.ledger.add(batch);
    if (rowCount > 0) this.startsWithHeader ??= this.spec.format.type === 'delimited' && startsWithName(table);
    for (const [name, column] of table.fields) if (column.some(hasValues)) this.filledColumns.add(name);
    this.checkLosses();
    const convert = ({ name, type }: DeclaredColumn) => {
      const raw = rawColumnNamed(table, name, scope);
      const vector = convertColumn(raw, coercionTo(type), rowCount, scope, (row, value) =>
        this.ledger.noteUnreadable(row, name, value, type),
      );
      this.checkLosses();
      return vector;
    };
    const columns = this.columns.map((column) => [column.name, lazyColumn(() => convert(column))] as const);
    return { rowCount, columns: new Map(columns) };
  }

  private checkLosses(): void {
    const report = this.losses;
    const count = report.rows.unparseable + report.rows.processedWithError;
    if (count <= this.options.maxBadRows) return;
    const [{ file, line, reason }] = report.badRows;
    const problem = `${count} of the rows could not be read. The first is at ${file}, line ${line}: ${reason}`;
    const cure = 'Correct the input or the columns, or allow bad rows with maxParseExceptions in the context';
    throw new IngestError(`TooManyWarnings: CannotParseExternalData: ${problem}. ${cure}.${this.advice}`, report);
  }
}

function startsWithName({ fields }: RawTable): boolean {
  return [...fields].some(([name, column]) =>
    column.some((part) => String(valueAt(part, 0)).trim().toLowerCase() === name.toLowerCase()),
  );
}

/** The load that would keep these columns of every row. */
function schemaToRead(columns: readonly DeclaredColumn[]): Omit<IngestSpec, 'source' | 'format'> {
  const names = columns.map(({ name }) => name);
  checkDistinct(names, 'columns');
  for (const { name, type } of columns) {
    if (isSketch(type)) throw notSupported(`Reading ${type} from a file, as the column ${show(name)} asks,`);
    if (name !== TIME_COLUMN || type === 'LONG') continue;
    throw invalidInput('', `The column ${TIME_COLUMN} is a ${type}; declare it as BIGINT, which reads ISO times too`);
  }
  const dimensions = columns.map(
    ({ name, type }): Dimension => (isNumeric(type) ? { name, type } : { name, type: 'auto' }),
  );
  return {
    type: 'query_controller',
    dataSource: '',
    timestamp: { column: names.includes(TIME_COLUMN) ? TIME_COLUMN : NO_FIELD, format: 'auto', missingValue: 0 },
    dimensions: dimensions.filter(({ name }) => name !== TIME_COLUMN),
    transforms: [],
    metrics: [],
    segmentGranularity: { type: 'all' },
    queryGranularity: { type: 'none' },
    rollup: false,
    intervals: [],
    partitioning: { type: 'dynamic', maxRows: Number.POSITIVE_INFINITY },
    append: false,
  };
}

function coercionTo(type: ColumnType): Coercion {
  if (type === 'STRING') return asStrings('ARRAY');
  if (!isNumeric(type)) return asCast(type);
  const { read } = asNumberMetric(type);
  return { type, read: (value) => read(typeof value === 'boolean' ? Number(value) : value) };
}
