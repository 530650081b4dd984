/**
 * Writes the Druid spec for an input that came without one. It stores nothing: the spec then runs as any task does.
 *
 *   origin -> layout -> survey -> time-column, decimal-mark, column-types -> spec
 */
import { DruidError, invalidInput } from '../../base/errors.js';
import { isJsonObject } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { TIME_COLUMN } from '../../base/types.js';
import { type Environment, inNewScope } from '../../engine/execution.js';
import type { OnProgress } from '../read/read.js';
import type { Input, TaskOrigin } from '../source.js';
import type { TaskSpec } from '../task.js';
import { type ColumnChoice, typeColumn } from './column-types.js';
import { chooseDecimalMark } from './decimal-mark.js';
import { describeLayout, layoutOf } from './layout.js';
import type { Settings } from './options.js';
import { inputSourceOf, type LoadInput, openInput } from './origin.js';
import { type Target, writeSpec } from './spec.js';
import { Survey } from './survey.js';
import { chooseTime, type TimeChoice } from './time-column.js';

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
    const layout = await layoutOf(input, settings);
    return await inNewScope(environment, async (execution) =>
      choose(await Survey.of(input, layout, execution, onProgress), input, request),
    );
  } catch (error) {
    if (!(error instanceof DruidError && error.message.endsWith('save the file as UTF-8'))) throw error;
    const example = error.message.includes('UTF-16') ? 'utf-16le' : 'windows-1252';
    throw invalidInput('', `${error.message}, or name its encoding, as in ${settings.spell('encoding', example)}`);
  }
}

function choose(survey: Survey, input: Input, { target, settings }: InferRequest): Inference {
  const longRows = countLongRows(survey, settings);
  for (const name of settings.types.keys()) survey.column(name);
  if (input.kind !== 'inline' && !settings.noTime) checkIsNoWrapper(survey, settings);
  const time = chooseTime(survey, settings);
  const others = survey.columns.filter(({ name }) => name !== time?.column);
  if (others.some(({ name }) => name === TIME_COLUMN)) {
    throw invalidInput(survey.file, `only the time can be called ${TIME_COLUMN}; rename that column`);
  }
  const { storedTypes } = target;
  const mayBeNumbers = others.filter(({ name }) => (settings.types.get(name) ?? storedTypes.get(name)) !== 'string');
  const mark = chooseDecimalMark(survey, mayBeNumbers, settings);
  const columns = others.map((column) => typeColumn(column, { survey, settings, mark, storedTypes }));
  const maxBadRows = settings.maxBadRows - longRows;
  return {
    format: describeLayout(survey.layout),
    time: time ?? null,
    columns: columns.map(({ name, type, note }) => ({ name, type, ...(note && { note }) })),
    spec: writeSpec({ survey, inputSource: inputSourceOf(input), time, columns, target, maxBadRows }),
  };
}

/** A web API puts its rows inside one object, as in `{"data": [...]}`, which would load as a single row. */
function checkIsNoWrapper(survey: Survey, { timeColumn, spell }: Settings): void {
  if (survey.rowCount > 1 || timeColumn !== undefined) return;
  const wrapper = survey.columns.find((column) =>
    [...column.values()].some(({ value }) => Array.isArray(value) && value.some(isJsonObject)),
  );
  if (!wrapper) return;
  const cure = `save that list alone, or to load one row give ${spell('timeColumn', 'NAME')} or ${spell('noTime')}`;
  throw survey.problemAt(0, `the file is one object, and the rows seem to be in its ${show(wrapper.name)}; ${cure}`);
}

/** A row with more cells than the header is a bad row, since its values may be in the wrong columns. */
function countLongRows(survey: Survey, { maxBadRows, spell }: Settings): number {
  const { layout, spareColumns } = survey;
  if (layout.type !== 'table' || spareColumns.length === 0) return 0;
  const rows = survey.rowsWithValues(spareColumns);
  if (rows.length <= maxBadRows) return rows.length;
  const problem = `the row has more cells than the header's ${layout.names.length}`;
  const cure = `put quotes around a value that holds ${show(layout.delimiter)}`;
  throw survey.problemAt(rows[0], `${problem}; ${cure}, or skip such rows with ${spell('maxBadRows', rows.length)}`);
}
