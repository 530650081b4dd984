/** Writes the choices down as an ordinary Druid task. */
import { TIME_COLUMN } from '../../base/types.js';
import { condense, formatInterval, type Interval } from '../../time/interval.js';
import type { InputSourceSpec } from '../spec/input.js';
import type { TaskSpec } from '../task.js';
import type { TypedColumn } from './column-types.js';
import { anyIsPresent } from './expressions.js';
import { inputFormatOf } from './layout.js';
import type { TypeName } from './options.js';
import { NO_TIME, type Survey } from './survey.js';
import { spanOf, type TimeChoice, timeExpression } from './time-column.js';

/** Where the rows go. */
export interface Target {
  readonly dataSource: string;
  /** The types of the columns that the rows are added to. */
  readonly storedTypes: ReadonlyMap<string, TypeName>;
  /** Present when the rows replace the datasource: all the time that it covers. */
  readonly replaces?: readonly Interval[];
}

interface Choices {
  readonly survey: Survey;
  readonly inputSource: InputSourceSpec;
  readonly time: TimeChoice | undefined;
  readonly columns: readonly TypedColumn[];
  readonly target: Target;
  readonly maxBadRows: number;
}

export function writeSpec(choices: Choices): TaskSpec {
  const { survey, inputSource, time, columns, target, maxBadRows } = choices;
  const { layout, spareColumns } = survey;
  const { dataSource, replaces } = target;
  const timestampSpec = time?.formats.length === 1 ? { column: time.column, format: time.formats[0] } : NO_TIME;
  const transformSpec = transformSpecOf(choices, timestampSpec === NO_TIME);
  const spans = replaces && [...replaces, spanOf(time, survey)].filter(({ start, end }) => start < end);
  const width = layout.type === 'table' ? layout.names.length + spareColumns.length : undefined;
  const task = {
    type: 'index_parallel' as const,
    spec: {
      dataSchema: {
        dataSource,
        timestampSpec: { ...timestampSpec },
        ...(transformSpec && { transformSpec }),
        dimensionsSpec: { dimensions: columns.map(({ name, type }) => ({ type, name })) },
        granularitySpec: {
          segmentGranularity: 'month' as const,
          queryGranularity: 'none' as const,
          rollup: false,
          ...(spans && { intervals: condense(spans).map(formatInterval) }),
        },
      },
      ioConfig: {
        type: 'index_parallel',
        inputSource,
        inputFormat: inputFormatOf(layout, width),
        // A new datasource is appended to as well, so that the task can never hide rows that came first.
        ...(replaces ? { dropExisting: true } : { appendToExisting: true }),
      },
      tuningConfig: { type: 'index_parallel', maxParseExceptions: maxBadRows },
    },
  };
  // Druid needs the types of the two configs, which `TaskSpec` has no use for.
  return task;
}

function transformSpecOf({ survey, time, columns }: Choices, givesEveryRowATime: boolean) {
  const names = survey.columns.map(({ name }) => name);
  // A spreadsheet saves an empty row as bare delimiters, which a reader skips only because the row has no time.
  const keepsEmptyRows =
    givesEveryRowATime && survey.layout.type === 'table' && survey.countRowsWithValues(names) < survey.rowCount;
  const expressions = columns.flatMap(({ name, expression }) => (expression ? [{ name, expression }] : []));
  if (time && givesEveryRowATime) {
    const parsed = timeExpression(time);
    const expression = keepsEmptyRows ? `if(${anyIsPresent(names)}, ${parsed}, 0)` : parsed;
    expressions.unshift({ name: TIME_COLUMN, expression });
  }
  const conditions: string[] = [];
  if (keepsEmptyRows) conditions.push(`(${anyIsPresent(names)})`);
  if (survey.spareColumns.length > 0) conditions.push(`!(${anyIsPresent(survey.spareColumns)})`);
  if (expressions.length === 0 && conditions.length === 0) return undefined;
  return {
    transforms: expressions.map((transform) => ({ type: 'expression' as const, ...transform })),
    ...(conditions.length > 0 && { filter: { type: 'expression' as const, expression: conditions.join(' && ') } }),
  };
}
