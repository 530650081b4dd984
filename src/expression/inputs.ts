/** How a generated loop reads what an expression depends on: the columns at `row`, and the variables in scope. */
import type { Scope, TypedArray } from '../base/memory.js';
import { portable } from '../base/portable.js';
import { ByteDictionary, type Dictionary, NULL_CODE } from '../segment/dictionary.js';
import { readingOf } from '../segment/entry-reader.js';
import { type Column, originOf, type Table } from '../segment/table.js';
import type { ListVector, Vector } from '../segment/vector.js';
import { type Bound, type BoundOf, columnIn, type InputKey, inputsOf, vectorOfColumn } from './bound.js';
import { type Code, NEVER, unboxed } from './code.js';
import type { Leaf } from './domain.js';
import type { KernelBuilder } from './kernel.js';
import { entryReader, type HelperName, helper } from './runtime.js';

export interface RowSource {
  readonly table: Table;
  readonly scope: Scope;
  /** How many rows the loop will visit, which decides whether remembering results pays. */
  readonly visits: number;
}

export interface Variable {
  /** In the generated text. */
  readonly name: string;
  readonly leaf: Leaf;
}

export function captureHelper(name: HelperName, kernel: KernelBuilder): string {
  return kernel.capture(portable(helper, name), name);
}

export class Inputs {
  /** By id. */
  readonly variables = new Map<number, Variable>();
  private readonly columnLeaves = new Map<string, Leaf>();
  private readonly keys = new Map<Bound, Set<InputKey>>();

  constructor(
    private readonly kernel: KernelBuilder,
    private readonly rows?: RowSource,
  ) {}

  get source(): RowSource {
    if (!this.rows) throw new Error('A constant expression has no rows to read');
    return this.rows;
  }

  /** Nothing for a node that is neither a column nor a variable in scope. */
  leafOf(bound: Bound): Leaf | undefined {
    if (bound.kind === 'variable') return this.variables.get(bound.id)?.leaf;
    if (bound.kind !== 'column') return undefined;
    const key = JSON.stringify([bound.name, ...(bound.derivations ?? []).map((derivation) => derivation.key)]);
    return this.columnLeaves.getOrInsertComputed(key, () => this.leafOfColumn(columnIn(this.source.table, bound)));
  }

  /** The names in the generated text whose values decide the expression's. */
  namesReadBy(bound: Bound): string[] {
    const nameOf = (key: InputKey) => (typeof key === 'string' ? 'row' : this.nameOfVariable(key));
    return [...new Set(Array.from(inputsOf(bound, this.keys), nameOf))];
  }

  vectorOf(column: BoundOf<'column'>): Vector {
    return vectorOfColumn(column, this.source.table);
  }

  read(bound: BoundOf<'column' | 'variable'>): Code {
    const leaf = this.leafOf(bound) as Leaf;
    if (leaf.kind === 'coded') {
      const value = `${this.readerOf(leaf.dictionary)}(${leaf.code()})`;
      return { isNull: `(${leaf.code()} === ${NULL_CODE})`, value, isPure: false };
    }
    if (leaf.kind === 'numbers') {
      const isWide = bound.type === 'LONG' && !leaf.range;
      const value = isWide ? `${captureHelper('toLong', this.kernel)}(${leaf.value()})` : leaf.value();
      return { isNull: leaf.isNull(), value, isPure: !isWide };
    }
    if (bound.kind === 'column') return this.readList(this.vectorOf(bound) as ListVector);
    const name = this.nameOfVariable(bound.id);
    return { isNull: `(${name} === null)`, value: name, isPure: false };
  }

  private nameOfVariable(id: number): string {
    return (this.variables.get(id) as Variable).name;
  }

  /** Picked rows are read where they lie, which spares a copy that one thread would have to make. */
  private leafOfColumn(column: Column): Leaf {
    const { kernel } = this;
    const { picked } = column;
    const vector = originOf(column);
    const read = (array: TypedArray) => kernel.array(array)(picked ? kernel.array(picked.rows())('row') : 'row');
    if (vector.kind === 'lists') return { kind: 'open' };
    if (vector.kind === 'coded')
      return { kind: 'coded', dictionary: vector.dictionary, code: () => read(vector.codes) };
    const isNull = () => (vector.nulls ? `(${read(vector.nulls)} !== 0)` : NEVER);
    const value = () => read(vector.values);
    return { kind: 'numbers', range: vector.range, isNullable: vector.nulls !== undefined, value, isNull };
  }

  private readList(vector: ListVector): Code {
    const { kernel } = this;
    const offsets = kernel.array(vector.offsets);
    const value = `${this.readerOf(vector.dictionary)}(${kernel.array(vector.codes)('at')})`;
    const read = `(row) => {
      const values = [];
      for (let at = ${offsets('row')}; at < ${offsets('row + 1')}; at++) values.push(${value});
      return ${captureHelper('listOrNull', kernel)}(values);
    }`;
    return unboxed(`${kernel.declare('readList', read)}(row)`, kernel.temporary());
  }

  /** The name of a function that gives the value of a code. */
  private readerOf(dictionary: Dictionary): string {
    if (!(dictionary instanceof ByteDictionary)) {
      return this.kernel.capture({ value: (code: number) => dictionary.get(code) }, 'values');
    }
    const reading = readingOf(dictionary, this.source.visits, this.source.scope);
    return this.kernel.capture(portable(entryReader, reading), reading.manner);
  }
}
