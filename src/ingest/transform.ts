/**
 * Evaluates the expressions of a `transformSpec` over raw columns. Druid types an expression anew for each row, so that
 * `price / 2` is 2 for 5 and 1.25 for 2.5. Here the rows are grouped by the types of their inputs, to the same effect.
 */

import { typeOfJson } from '../base/cast.js';
import { atField } from '../base/errors.js';
import type { Json } from '../base/json.js';
import type { Scope } from '../base/memory.js';
import { type ColumnType, JSON_TYPE, TIME_COLUMN } from '../base/types.js';
import { collect } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import type { NamedExpr } from '../engine/plan.js';
import { anyValue, columnsOf, type Expr } from '../expression/expr.js';
import { narrowNumbers, nullVector } from '../segment/build-vector.js';
import { concatVectors } from '../segment/concat.js';
import { NULL_CODE } from '../segment/dictionary.js';
import { type Table, tableOf, takeRows, vectorNamed } from '../segment/table.js';
import { takeVector } from '../segment/take.js';
import { lengthOf, type Vector } from '../segment/vector.js';
import { asCast, asNumberMetric, asStrings } from './coercion.js';
import { convertColumn } from './convert.js';
import {
  distinctValues,
  hasValues,
  isNested,
  naturalTypeOf,
  partOfEachRow,
  type RawColumn,
  type RawTable,
} from './raw.js';
import type { RowFilter } from './spec/spec.js';

/** Turns one part of a field into the vector that an expression sees. */
type Presenter = (name: string, part: TypedPart) => Vector;

/** Some rows of a field, whose values all have one type. */
interface TypedPart {
  readonly vector: Vector;
  readonly type: ColumnType;
}

/** A transform sees the input's fields, and never another transform's result. */
export async function evaluateTransform({ name, expr }: NamedExpr, table: RawTable, execution: Execution) {
  const present: Presenter = (_, part) => inOwnType(part, execution.scope);
  return naming(`transform "${name}"`, () => evaluate(expr, table, present, execution));
}

/** `results` stand in for the table's fields of the same names. */
export function withResults(table: RawTable, results: ReadonlyMap<string, RawColumn>, scope: Scope): RawTable {
  const fields = new Map([...table.fields, ...results]);
  const time = results.get(TIME_COLUMN);
  if (!time) return { times: table.times, fields };
  const millis = convertColumn(time, asNumberMetric('LONG'), table.times.length, scope);
  const times = new Float64Array(table.times.length).map((_, row) => {
    const value = millis.kind === 'numbers' && !millis.nulls?.[row] ? Number(millis.values[row]) : Number.NaN;
    return Number.isSafeInteger(value) ? value : Number.NaN;
  });
  return { times, fields };
}

/** 1 for each row that passes. */
export async function evaluateFilter({ condition, namedFields }: RowFilter, table: RawTable, execution: Execution) {
  const { scope } = execution;
  const rowCount = table.times.length;
  const present: Presenter = (name, part) =>
    namedFields.has(name) && part.vector.kind !== 'numbers'
      ? convertColumn([part.vector], asStrings('ARRAY'), rowCount, scope)
      : inOwnType(part, scope);
  const results = await naming('transformSpec.filter', () => evaluate(anyValue(condition), table, present, execution));
  const passes = new Uint8Array(rowCount);
  for (const result of results) {
    if (result.kind !== 'numbers') continue;
    for (let row = 0; row < rowCount; row++) if (result.values[row] > 0) passes[row] = 1;
  }
  return passes;
}

/** A field as an expression or an aggregator names it, where `__time` is the row's time. */
export function rawColumnNamed({ times, fields }: RawTable, name: string, scope: Scope): RawColumn {
  return name === TIME_COLUMN ? [narrowNumbers('LONG', times, undefined, scope)] : (fields.get(name) ?? []);
}

/** Puts `field` in front of a mistake that the work reports. */
function naming<T>(field: string, work: () => Promise<T>): Promise<T> {
  return work().catch((error) =>
    atField(field, () => {
      throw error;
    }),
  );
}

async function evaluate(expr: Expr, table: RawTable, present: Presenter, execution: Execution): Promise<RawColumn> {
  const { scope } = execution;
  const rowCount = table.times.length;
  if (rowCount === 0) return [];
  const partsOf = (name: string) => rawColumnNamed(table, name, scope).flatMap((part) => splitByType(part, scope));
  const inputs = [...columnsOf(expr)]
    .map((name) => ({ name, parts: partsOf(name).map((part) => present(name, part)) }))
    .filter(({ parts }) => parts.length > 0);
  const compute = async (input: Table) => {
    const columns = [{ name: 'result', expr }];
    const output = await collect({ kind: 'project', input: { kind: 'table', table: input }, columns }, execution);
    return vectorNamed(output, 'result');
  };
  const tableOfParts = (choose: (input: number) => number) =>
    tableOf(
      rowCount,
      inputs.map(({ name, parts }, index) => [name, parts[choose(index)]]),
    );
  if (inputs.every(({ parts }) => parts.length === 1)) return [await compute(tableOfParts(() => 0))].filter(hasValues);

  const partsByInput = inputs.map(({ parts }) => partOfEachRow(parts, rowCount));
  const groups = Map.groupBy(table.times.keys(), (row) => partsByInput.map((parts) => parts[row]).join());
  const pieces: Piece[] = [];
  for (const group of groups.values()) {
    const rows = scope.copy(Int32Array.from(group));
    const input = tableOfParts((index) => partsByInput[index][rows[0]]);
    pieces.push({ rows, vector: await compute(takeRows(input, rows, scope)) });
  }
  const piecesByType = Map.groupBy(pieces, ({ vector }) => vector.type);
  return [...piecesByType.values()].map((ofOneType) => scatter(ofOneType, rowCount, scope)).filter(hasValues);
}

/** The JSON part of a field may hold several types, such as lists of longs and lists of doubles. */
function splitByType(vector: Vector, scope: Scope): TypedPart[] {
  if (vector.kind !== 'coded' || vector.type !== JSON_TYPE) return [{ vector, type: naturalTypeOf([vector]) }];
  const typeOfCode = distinctValues(vector, scope).values.map(typeInExpression);
  const types = [...new Set(typeOfCode)].filter((type) => type !== undefined);
  if (types.length === 1) return [{ vector, type: types[0] }];
  return types.map((type) => {
    const codes = scope.copy(vector.codes);
    for (let row = 0; row < codes.length; row++) if (typeOfCode[codes[row]] !== type) codes[row] = NULL_CODE;
    return { vector: { ...vector, codes }, type };
  });
}

function typeInExpression(value: Json): ColumnType | undefined {
  if (Array.isArray(value) && value.every((element) => element === null)) return 'ARRAY<STRING>';
  const type = typeOfJson(value);
  return type && isNested(type) ? JSON_TYPE : type;
}

function inOwnType({ vector, type }: TypedPart, scope: Scope): Vector {
  return convertColumn([vector], asCast(type), lengthOf(vector), scope);
}

interface Piece {
  readonly rows: Int32Array;
  readonly vector: Vector;
}

/** Puts the values of each piece at its rows, with null everywhere else. */
function scatter(pieces: readonly Piece[], rowCount: number, scope: Scope): Vector {
  const positions = new Int32Array(rowCount);
  let position = 1;
  for (const { rows } of pieces) for (const row of rows) positions[row] = position++;
  const vectors = [nullVector(pieces[0].vector.type, 1, scope), ...pieces.map(({ vector }) => vector)];
  return takeVector(concatVectors(vectors, scope), positions, scope);
}
