/** Input as a table that SQL can query. It is read as a task reads it, and has the columns that the statement declares. */
import { invalidInput, notSupported } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { object, parseRequest, show } from '../base/schema.js';
import { type ColumnType, isNumeric, isSketch, TIME_COLUMN } from '../base/types.js';
import type { Warn } from '../base/warnings.js';
import type { Execution } from '../engine/execution.js';
import { lazyColumn, type Table } from '../segment/table.js';
import { valueAt } from '../segment/vector.js';
import { asCast, asNumberMetric, asStrings, type Coercion } from './coercion.js';
import { convertColumn } from './convert.js';
import { type GatherOptions, gatherRows } from './gather.js';
import { RowLedger } from './ledger.js';
import { hasValues, type RawTable } from './raw.js';
import { emptyReport, IngestError, type IngestReport } from './report.js';
import { checkDistinct } from './spec/columns.js';
import { inputFormatSchema } from './spec/format.js';
import { inputSourceSchema, leavesOf } from './spec/input.js';
import type { Dimension, IngestSpec } from './spec/spec.js';
import { rawColumnNamed } from './transform.js';

export type InputAccess = Pick<GatherOptions, 'origin' | 'onProgress'>;

interface DeclaredColumn {
  readonly name: string;
  readonly type: ColumnType;
}

const inputSchema = object({ inputSource: inputSourceSchema, inputFormat: inputFormatSchema });
/** The time column of input that has none. */
const NO_FIELD = '\0';

export class ExternalTable {
  private readonly spec: IngestSpec;
  private table: Table | undefined;
  private ledger: RowLedger | undefined;
  /** Once the input is read, what suggests that its format was misdescribed. It is a sentence, or empty. */
  advice = '';

  /** `input` has the `inputSource` and the `inputFormat`. */
  constructor(
    readonly input: JsonObject,
    readonly columns: readonly DeclaredColumn[],
    private readonly options: InputAccess & { readonly maxBadRows: number },
    warn: Warn,
  ) {
    const { inputSource: source, inputFormat: format } = parseRequest(inputSchema, input, 'input', warn);
    if (leavesOf(source).some(({ type }) => type === 'druid')) {
      throw invalidInput('inputSource', 'a table function cannot read a datasource; name the datasource in FROM');
    }
    this.spec = { ...schemaToRead(columns), source, format, maxBadRows: options.maxBadRows };
  }

  /** A column is converted when it is first used, so a bad value in any other does no harm. */
  async read(execution: Execution): Promise<Table> {
    if (this.table) return this.table;
    const { scope } = execution;
    // A mistyped filter finds no file, and a REPLACE with no rows would delete the data.
    const read = await gatherRows(this.spec, { ...this.options, failOnLoss: true }, execution);
    const ledger = new RowLedger(this.spec);
    ledger.add(read);
    this.ledger = ledger;
    this.advice = adviceOn(read.table, this.columns, this.spec);
    this.checkLosses();
    const rowCount = read.table.times.length;
    const convert = ({ name, type }: DeclaredColumn) => {
      const raw = rawColumnNamed(read.table, name, scope);
      const vector = convertColumn(raw, coercionTo(type), rowCount, scope, (row, value) =>
        ledger.noteUnreadable(row, name, value, type),
      );
      this.checkLosses();
      return vector;
    };
    const columns = this.columns.map((column) => [column.name, lazyColumn(() => convert(column))] as const);
    this.table = { rowCount, columns: new Map(columns) };
    return this.table;
  }

  /** Accounts only for what went wrong, since the query decides what becomes of the other rows. */
  get losses(): IngestReport {
    const report = this.ledger?.report() ?? emptyReport(this.spec.dataSource);
    return { ...report, rows: { ...report.rows, read: report.rows.unparseable } };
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

function adviceOn({ fields, times }: RawTable, columns: readonly DeclaredColumn[], { format }: IngestSpec): string {
  if (times.length === 0) return '';
  const startsWithName = (name: string) =>
    fields.get(name)?.some((part) => String(valueAt(part, 0)).trim().toLowerCase() === name.toLowerCase());
  if (format.type === 'delimited' && columns.some(({ name }) => startsWithName(name))) {
    return ' The first row looks like a header: set skipHeaderRows, or findColumnsFromHeader in EXTERN.';
  }
  const absent = columns.find(({ name }) => name !== TIME_COLUMN && !fields.get(name)?.some(hasValues));
  if (!absent) return '';
  const suspects = format.type === 'delimited' ? 'its spelling, the delimiter and skipHeaderRows' : 'its spelling';
  return ` No row of the input has a value for ${show(absent.name)}: check ${suspects}.`;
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
