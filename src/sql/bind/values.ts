/** Rows that are written out in the statement. */
import { vectorOf } from '../../segment/build-vector.js';
import { tableOf } from '../../segment/table.js';
import { castTo, commonSqlType } from '../cast.js';
import type { QueryBody } from '../syntax/tree.js';
import { nativeTypeOf } from '../types.js';
import { ExpressionBinder } from './expression.js';
import type { Relation } from './relation.js';
import { Scope } from './scope.js';
import type { StatementContext } from './statement.js';

/** What a SELECT without FROM reads. */
export const ONE_ROW: Relation = { plan: { kind: 'table', table: tableOf(1, []) }, columns: [], origin: 'system' };

export function bindValues(body: Extract<QueryBody, { kind: 'values' }>, statement: StatementContext): Relation {
  const { session, execution } = statement;
  const { rows } = body;
  const width = rows[0].length;
  const misfit = rows.find((row) => row.length !== width);
  if (misfit) throw statement.error(misfit[0], `This row has ${misfit.length} values; give ${width}, as in the first`);

  const binder = new ExpressionBinder(statement, { name: 'VALUES', scope: new Scope([]) });
  const columns = rows[0].map((_, index) => {
    const cells = rows.map((row) => binder.value(row[index]));
    const type = statement.at(body, () => commonSqlType(cells.map((cell) => cell.type)));
    const values = cells.map((cell) => session.constantOf(castTo(cell, type, session).expr) ?? null);
    const name = `EXPR$${index}`;
    return { name, id: statement.newId(name), type, vector: vectorOf(nativeTypeOf(type), values, execution.scope) };
  });
  for (const { id } of columns) session.computedColumns.add(id);
  const vectors = columns.map(({ id, vector }) => [id, vector] as const);
  return { plan: { kind: 'table', table: tableOf(rows.length, vectors) }, columns, origin: 'direct' };
}
