/** The columns of a SELECT's result, and the ordinals and aliases by which its other clauses name them. */
import type { Node, Placed, SelectItem } from '../syntax/tree.js';
import type { Typed } from '../types.js';
import type { ExpressionBinder } from './expression.js';
import { referenceTo } from './relation.js';
import type { Scope } from './scope.js';
import type { StatementContext } from './statement.js';

/** One column of the result, with `*` spelled out. */
export interface Item extends Placed {
  readonly name: string;
  bind(binder: ExpressionBinder): Typed;
}

const ambiguity = (name: string) => `Column '${name}' is ambiguous; give each column an alias of its own`;

export class SelectList {
  readonly items: Item[] = [];

  constructor(
    written: readonly SelectItem[],
    private readonly scope: Scope,
    private readonly statement: StatementContext,
  ) {
    for (const item of written) {
      if (item.kind === 'value') this.addValue(item.value, item.alias);
      else this.addAll(item.qualifier, item);
    }
  }

  named(name: string, place: Placed): Item | undefined {
    const found = this.items.filter((item) => item.name === name);
    if (found.length <= 1 || this.scope.has(name)) return found[0];
    throw this.statement.error(place, ambiguity(name));
  }

  /** Druid refuses to order by a name that two items have, even if they are the same column. */
  warnOfAmbiguousOrder(name: string): void {
    if (this.items.filter((item) => item.name === name).length <= 1) return;
    this.statement.session.warn('sql-feature', ambiguity(name));
  }

  /** The item that a whole number, or a bare name, stands for. */
  standingFor(node: Node): Item | undefined {
    if (node.kind === 'name' && node.path.length === 1) return this.named(node.path[0], node);
    if (node.kind !== 'number' || !/^\d+$/.test(node.text)) return undefined;
    const item = this.items[Number(node.text) - 1];
    if (!item) throw this.statement.error(node, `Ordinal ${node.text} is out of range; use 1 to ${this.items.length}`);
    return item;
  }

  private addValue(value: Node, alias: string | undefined): void {
    const ownName = value.kind === 'name' ? value.path.at(-1) : undefined;
    // Druid numbers an unnamed column by the distinct names before it.
    const name = alias ?? ownName ?? `EXPR$${new Set(this.items.map((item) => item.name)).size}`;
    this.items.push({ name, at: value.at, bind: (binder) => binder.value(value) });
  }

  /** A name that is taken gets a number: `k`, `k0`, `k1`. */
  private addAll(qualifier: readonly string[], place: Placed): void {
    const columns = this.statement.at(place, () => this.scope.all(qualifier));
    if (columns.length === 0) throw this.statement.error(place, 'SELECT * requires a FROM clause');
    const taken = new Set(this.items.map(({ name }) => name));
    for (const each of columns) {
      let name = each.name;
      for (let suffix = 0; taken.has(name); suffix++) name = `${each.name}${suffix}`;
      taken.add(name);
      this.items.push({ name, at: place.at, bind: () => referenceTo(each) });
    }
  }
}
