/** The join datasource. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { oneOf, text } from '../base/schema.js';
import { TIME_COLUMN } from '../base/types.js';
import { collect } from '../engine/execute.js';
import { filtered, type JoinKey } from '../engine/plan.js';
import { and, column, columnsOf, conjunctsOf, type Expr } from '../expression/expr.js';
import { asOutputType } from '../expression/filter/functions.js';
import { filterSchema } from '../expression/filter/index.js';
import { expressionSchema } from '../expression/schema.js';
import type { Table } from '../segment/table.js';
import { ETERNITY } from '../time/interval.js';
import type { DataSource } from './source.js';

export const JOIN_FIELDS = {
  rightPrefix: text,
  condition: expressionSchema,
  joinType: oneOf(['INNER', 'LEFT', 'RIGHT', 'FULL']),
  leftFilter: v.nullish(filterSchema),
};

type JoinSpec = v.InferOutput<v.ObjectSchema<typeof JOIN_FIELDS, undefined>> & Record<'left' | 'right', DataSource>;

export function joinSource({ left, right, rightPrefix, condition, joinType, leftFilter }: JoinSpec): DataSource {
  if (TIME_COLUMN.startsWith(rightPrefix) || rightPrefix.startsWith(TIME_COLUMN)) {
    throw invalidInput('rightPrefix', `"${rightPrefix}" would hide the time column; use a prefix such as "r."`);
  }
  const { keys, constants } = splitCondition(condition, rightPrefix);
  return {
    open: async (intervals, execution) => {
      if (right.tables) {
        execution.warn('join-to-table', 'The right side of a join is a table; make it a scan subquery');
      }
      const leftSource = await left.open(intervals, execution);
      const rightSource = await right.open([ETERNITY], execution);
      const names = [...new Set(rightSource.pieces.flatMap((piece) => rightSource.columnsOf(piece)))];
      const columns = names.map((name) => ({ name: rightPrefix + name, expr: column(name) }));
      const input = rightSource.rowsOf(rightSource.pieces, true);
      const table = await collect({ kind: 'project', input, columns }, execution);
      return {
        pieces: leftSource.pieces,
        rowsOf: (pieces, inOrder) => ({
          kind: 'join',
          left: filtered(leftSource.rowsOf(pieces, inOrder), leftFilter),
          right: { kind: 'table', table },
          keys: keys.map((key) => inTypeOfRight(key, table)),
          leftCondition: constants.length > 0 ? and(constants) : undefined,
          keepsLeft: joinType === 'LEFT' || joinType === 'FULL',
          keepsRight: joinType === 'RIGHT' || joinType === 'FULL',
        }),
        columnsOf: (piece) => [...new Set([...leftSource.columnsOf(piece), ...columns.map(({ name }) => name)])],
      };
    },
  };
}

/** Druid reads the left value as it reads a dimension of the right's type, so the text `2.5` is no long. */
function inTypeOfRight(key: JoinKey, right: Table): JoinKey {
  const vector = key.right.kind === 'column' ? right.columns.get(key.right.name)?.vector() : undefined;
  return vector?.kind === 'numbers' ? { ...key, left: asOutputType(key.left, vector.type) } : key;
}

/** Druid joins only on constants, and on equalities between an expression of the left and a column of the right. */
function splitCondition(condition: Expr, rightPrefix: string): { keys: JoinKey[]; constants: Expr[] } {
  const isRight = (name: string) => name.startsWith(rightPrefix) && name !== rightPrefix;
  const keys: JoinKey[] = [];
  const constants: Expr[] = [];
  const keyOf = (left: Expr, right: Expr, matchesNull: boolean): JoinKey | undefined =>
    right.kind === 'column' && isRight(right.name) && ![...columnsOf(left)].some(isRight)
      ? { left, right, matchesNull }
      : undefined;
  for (const expr of conjunctsOf(condition)) {
    if (columnsOf(expr).size === 0) {
      constants.push(expr);
      continue;
    }
    const isEquality = expr.kind === 'call' && (expr.name === '==' || expr.name === 'notdistinctfrom');
    const [a, b] = isEquality ? expr.args : [];
    const key = isEquality && (keyOf(a, b, expr.name !== '==') ?? keyOf(b, a, expr.name !== '=='));
    if (!key) throw invalidInput('condition', `a join needs equalities such as x == "${rightPrefix}y", joined by &&`);
    keys.push(key);
  }
  return { keys, constants };
}
