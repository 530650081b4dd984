/** Brings the parts of an operator's input together. */
import type { Scope } from '../base/memory.js';
import { concatTables } from '../segment/concat.js';
import { type Table, tableOf } from '../segment/table.js';
import type { Vector } from '../segment/vector.js';
import { materialize } from './evaluate.js';
import { type Execution, withScope } from './execution.js';
import type { Part, View } from './view.js';

/** Reduces each part to a table, frees the part before opening the next, and joins the tables. */
export async function reduceParts(
  parts: readonly Part[],
  execution: Execution,
  reduce: (view: View, execution: Execution) => Promise<Table>,
): Promise<Table> {
  if (parts.length === 1) return reduce(await parts[0](execution), execution);
  const tables: Table[] = [];
  for (const part of parts) {
    const inPart = withScope(execution, execution.scope.child());
    const { rowCount, columns } = await reduce(await part(inPart), inPart);
    const copies = [...columns].map(([name, column]) => [name, copyOf(column.vector(), execution.scope)] as const);
    tables.push(tableOf(rowCount, copies));
    inPart.scope.close();
  }
  return concatTables(tables, execution.scope);
}

export function collectParts(parts: readonly Part[], execution: Execution): Promise<Table> {
  return reduceParts(parts, execution, materialize);
}

/** A dictionary needs no copy, since it lives as long as the query. */
function copyOf(vector: Vector, scope: Scope): Vector {
  switch (vector.kind) {
    case 'numbers':
      return { ...vector, values: scope.copy(vector.values), nulls: vector.nulls && scope.copy(vector.nulls) };
    case 'coded':
      return { ...vector, codes: scope.copy(vector.codes) };
    case 'lists':
      return { ...vector, offsets: scope.copy(vector.offsets), codes: scope.copy(vector.codes) };
  }
}
