/**
 * Writes the Druid spec for an input that came without one. It stores nothing: the spec then runs as any task does.
 *
 *   origin -> layout -> survey -> time-column, decimal-mark, column-types -> spec
 */
import { DruidError, invalidInput } from '../../base/errors.js';
import { isJsonObject, type Json } from '../../base/json.js';
import { show } from '../../base/schema.js';
import type { Steps } from '../../base/steps.js';
import { TIME_COLUMN } from '../../base/types.js';
import { inTurns } from '../../engine/checkpoint.js';
import type { Environment } from '../../engine/execution.js';
import type { OnProgress } from '../read/read.js';
import type { Input, TaskOrigin } from '../source.js';
import type { TaskSpec } from '../task.js';
import { type ColumnChoice, type TypedColumn, typeColumn } from './column-types.js';
import { chooseDecimalMark } from './decimal-mark.js';
import { describeLayout, layoutOf } from './layout.js';
import type { Settings } from './options.js';
import { inputSourceOf, type LoadInput, openInput } from './origin.js';
import { type Target, writeSpec } from './spec.js';
import { type Survey, withSurvey } from './survey.js';
import { chooseTime, rowsWithoutTime, type TimeChoice } from './time-column.js';

export interface InferRequest {
  readonly input: LoadInput;
  readonly target: Target;
  readonly settings: Settings;
  readonly onProgress?: OnProgress;
}

/** What was chosen for an input. */
export interface Inference {
  /** In words. */
  readonly format: string;
  /** Null when the input has none, and every row is at the start of 1970. */
  readonly time: TimeChoice | null;
  readonly columns: readonly ColumnChoice[];
  /** The equivalent Druid task. */
  readonly spec: TaskSpec;
}

export async function infer(request: InferRequest, origin: TaskOrigin, environment: Environment): Promise<Inference> {
  const { settings, onProgress } = request;
  const input = await openInput(request.input, settings.encoding, origin);
  try {
    const layout = await layoutOf(input, settings, environment.limits);
    const use = (survey: Survey) => inTurns(choose(survey, input, request, origin), environment);
    return await withSurvey(input, layout, environment, onProgress, use);
  } catch (error) {
    if (!(error instanceof DruidError && error.message.endsWith('save the file as UTF-8'))) throw error;
    const example = error.message.includes('UTF-16') ? 'utf-16le' : 'windows-1252';
    throw invalidInput('', `${error.message}, or name its encoding, as in ${settings.spell('encoding', example)}`);
  }
}

function* choose(
  survey: Survey,
  input: Input,
  { target, settings }: InferRequest,
  origin: TaskOrigin,
): Steps<Inference> {
  const longRows = findLongRows(survey, settings);
  for (const name of settings.types.keys()) survey.column(name);
  if (input.kind !== 'inline' && !settings.noTime) checkIsNoWrapper(survey, settings);
  const time = yield* chooseTime(survey, settings);
  if (!time) checkHasOneHeader(survey);
  // A row that is skipped, such as a total or a row of units, has no say in the types.
  const skipped = new Set([...longRows, ...(time && settings.maxBadRows > 0 ? rowsWithoutTime(time, survey) : [])]);
  const others = survey.columns
    .filter(({ name }) => name !== time?.column)
    .map(({ name }) => survey.columnWithout(name, skipped));
  if (others.some(({ name }) => name === '')) throw invalidInput(survey.file, 'a field has an empty name; rename it');
  if (others.some(({ name }) => name === TIME_COLUMN)) {
    throw invalidInput(survey.file, `only the time can be called ${TIME_COLUMN}; rename that column`);
  }
  const { storedTypes } = target;
  const mayBeNumbers = others.filter(({ name }) => (settings.types.get(name) ?? storedTypes.get(name)) !== 'string');
  const mark = yield* chooseDecimalMark(survey, mayBeNumbers, settings);
  const columns: TypedColumn[] = [];
  for (const column of others) {
    yield;
    columns.push(yield* typeColumn(column, { survey, settings, mark, storedTypes }));
  }
  const maxBadRows = settings.maxBadRows - longRows.length;
  return {
    format: describeLayout(survey.layout),
    time: time ?? null,
    columns: columns.map(({ name, type, note }) => ({ name, type, ...(note && { note }) })),
    spec: writeSpec({ survey, inputSource: inputSourceOf(input, origin), time, columns, target, maxBadRows }),
  };
}

/** A web API puts its rows inside one object, as in `{"data": [...]}`, which would load as a single row. */
function checkIsNoWrapper(survey: Survey, { timeColumn, spell }: Settings): void {
  if (survey.rowCount > 1 || timeColumn !== undefined) return;
  const wrapper = survey.columns.find((column) => [...column.values()].some(({ value }) => holdsRows(value)));
  if (!wrapper) return;
  const cure = `save that list alone, or to load one row give ${spell('timeColumn', 'NAME')} or ${spell('noTime')}`;
  throw survey.problemAt(0, `the file is one object, and the rows seem to be in its ${show(wrapper.name)}; ${cure}`);
}

function holdsRows(value: Json): boolean {
  if (Array.isArray(value)) return value.some(isJsonObject);
  return isJsonObject(value) && Object.values(value).some(holdsRows);
}

/** Files that were joined have a header each. Where there is a time column, a later one is a bad row anyway. */
function checkHasOneHeader(survey: Survey): void {
  const { layout, columns } = survey;
  if (layout.type !== 'table' || columns.length < 2) return;
  let headers: number[] | undefined;
  for (const { name } of columns) {
    const rows = new Set(survey.rowsWhere(name, (value) => typeof value === 'string' && value.trim() === name));
    headers = headers?.filter((row) => rows.has(row)) ?? [...rows];
    if (headers.length === 0) return;
  }
  throw survey.problemAt(headers?.[0] ?? 0, 'the header comes again here; remove it');
}

/** A row with more cells than the header is a bad row, since its values may be in the wrong columns. */
function findLongRows(survey: Survey, { maxBadRows, spell }: Settings): number[] {
  const { layout, spareColumns } = survey;
  if (layout.type !== 'table' || spareColumns.length === 0) return [];
  const count = survey.countRowsWithValues(spareColumns);
  if (count <= maxBadRows) return [...survey.rowsWithValues(spareColumns)];
  const [first] = survey.rowsWithValues(spareColumns);
  const problem = `the row has more cells than the header's ${layout.names.length}`;
  const cure = `put quotes around a value that holds ${show(layout.delimiter)}`;
  throw survey.problemAt(first, `${problem}; ${cure}, or skip such rows with ${spell('maxBadRows', count)}`);
}
