/** An expression bound to the columns of one table: typed, with its conversions explicit and its constants folded. */
import type { Value } from '../base/types.js';
import type { Column, Derivation, Table } from '../segment/table.js';
import type { Vector } from '../segment/vector.js';
import type { Argument, Implementation } from './definition.js';

/** Enough for a worker to make the same implementation. */
export interface CallSite {
  readonly name: string;
  readonly args: readonly Argument[];
  readonly options: unknown;
}

export type Bound = Argument &
  (
    | { readonly kind: 'literal'; readonly constant: Value }
    | { readonly kind: 'column'; readonly name: string; readonly derivations?: readonly Derivation[] }
    | { readonly kind: 'variable'; readonly id: number }
    | { readonly kind: 'lambda'; readonly parameters: readonly number[]; readonly body: Bound }
    | { readonly kind: 'call'; readonly site: CallSite; readonly code: Implementation; readonly args: readonly Bound[] }
    | {
        readonly kind: 'each';
        readonly result: 'list' | 'any';
        /** Multi-value strings, and the variable that stands for one value of each. */
        readonly lists: readonly Bound[];
        readonly parameters: readonly number[];
        readonly body: Bound;
      }
  );

export type BoundOf<Kind extends Bound['kind']> = Extract<Bound, { kind: Kind }>;

/** What a bound column stands for, in the table that it was bound to or in some rows of that. */
export function columnIn(table: Table, { name, derivations = [] }: BoundOf<'column'>): Column {
  const derive = (column: Column, derivation: Derivation) => column.derive?.(derivation) as Column;
  return derivations.reduce(derive, table.columns.get(name) as Column);
}

export function vectorOfColumn(bound: BoundOf<'column'>, table: Table): Vector {
  return columnIn(table, bound).vector();
}

export function childrenOf(bound: Bound): readonly Bound[] {
  if (bound.kind === 'call') return bound.args;
  if (bound.kind === 'each') return [...bound.lists, bound.body];
  return bound.kind === 'lambda' ? [bound.body] : [];
}

export function columnsIn(root: Bound): BoundOf<'column'>[] {
  const all = new Set([root]);
  for (const bound of all) for (const child of childrenOf(bound)) all.add(child);
  return [...all].filter((bound) => bound.kind === 'column');
}

/** A column's name, or a variable's id. */
export type InputKey = string | number;

/** The columns and variables that the value depends on. With none, it is a constant. */
export function inputsOf(bound: Bound, known = new Map<Bound, Set<InputKey>>()): Set<InputKey> {
  return known.getOrInsertComputed(bound, () => {
    if (bound.kind === 'column') return new Set([bound.name]);
    if (bound.kind === 'variable') return new Set([bound.id]);
    const inputs = new Set(childrenOf(bound).flatMap((child) => [...inputsOf(child, known)]));
    if ('parameters' in bound) for (const id of bound.parameters) inputs.delete(id);
    return inputs;
  });
}

export function describe({ type, constant, range, isMultiValue }: Argument): Argument {
  return { type, constant, range, isMultiValue };
}
