/** Brings the parts of an operator's input together. */
import type { Scope } from '../base/memory.js';
import { concatTables } from '../segment/concat.js';
import { type Table, tableOf } from '../segment/table.js';
import type { Vector } from '../segment/vector.js';
import { materialize } from './evaluate.js';
import { type Execution, withScope } from './execution.js';
import type { Part, View } from './view.js';

export type Reduction = (view: View, execution: Execution) => Promise<Table>;

/** Reduces each part to a table, frees the part before opening the next, and joins the tables. */
export async function reduceParts(parts: readonly Part[], execution: Execution, reduce: Reduction): Promise<Table> {
  const [table] = await reduceInSeveralWays(parts, execution, [reduce]);
  return table;
}

/** A table for each reduction, from one opening of the parts. */
export async function reduceInSeveralWays(parts: readonly Part[], execution: Execution, ways: readonly Reduction[]) {
  const isOnlyPart = parts.length === 1;
  const pieces = ways.map((): Table[] => []);
  for (const part of parts) {
    const inPart = isOnlyPart ? execution : withScope(execution, execution.scope.child());
    const view = await part(inPart);
    for (const [way, reduce] of ways.entries()) {
      const table = await reduce(view, inPart);
      pieces[way].push(isOnlyPart ? table : copyOfTable(table, execution.scope));
    }
    if (!isOnlyPart) inPart.scope.close();
  }
  return pieces.map((tables) => concatTables(tables, execution.scope));
}

export function collectParts(parts: readonly Part[], execution: Execution): Promise<Table> {
  return reduceParts(parts, execution, materialize);
}

function copyOfTable({ rowCount, columns }: Table, scope: Scope): Table {
  const copies = [...columns].map(([name, column]) => [name, copyOf(column.vector(), scope)] as const);
  return tableOf(rowCount, copies);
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
