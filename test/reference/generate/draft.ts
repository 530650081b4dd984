import type { Column, ColumnKind, Feature, Slot } from './feature.js';
import { Random } from './random.js';
import type { Table } from './table.js';

export const TEXT: ColumnKind[] = ['string', 'multi'];
export const NUMERIC: ColumnKind[] = ['long', 'float', 'double'];
export const SCALAR: ColumnKind[] = ['string', ...NUMERIC];
export const PLAIN: ColumnKind[] = [...TEXT, ...NUMERIC];

export const ORDERINGS = ['lexicographic', 'alphanumeric', 'numeric', 'strlen'];
export const ZONES = ['UTC', 'America/Los_Angeles', 'Europe/Berlin', 'Asia/Kathmandu', 'America/Sao_Paulo', '-03:30'];

const MAX_DEPTH = 3;
const ABSENT: Column = { name: 'absent', kind: 'string', values: [null, '', 'a'] };

/** One query in the making: its random choices, and the columns that it can refer to. */
export class Draft extends Random {
  columns: Column[];
  private depth = 0;

  constructor(
    seed: string,
    readonly table: Table,
    readonly features: Feature[],
  ) {
    super(seed);
    this.columns = [...table.columns];
  }

  /** Past a few levels of nesting, takes the slot's first production, which never nests. */
  make(slot: Slot, argument?: unknown) {
    const productions = this.features.flatMap((feature) => feature[slot] ?? []);
    const produce = this.depth < MAX_DEPTH ? this.pick(productions) : productions[0];
    this.depth++;
    const part = produce(this, argument);
    this.depth--;
    return part;
  }

  /** A column of one of the kinds or, now and then, one that no segment has. */
  column(kinds: ColumnKind[], accepts: (column: Column) => unknown = () => true): Column {
    const candidates = this.columns.filter((column) => kinds.includes(column.kind) && accepts(column));
    return candidates.length === 0 || this.chance(0.03) ? ABSENT : this.pick(candidates);
  }

  name(kinds: ColumnKind[]): string {
    return this.column(kinds).name;
  }

  /** A single value that the column may hold. */
  value(column: Column): unknown {
    return this.pick(column.values.flat());
  }

  /** The same as text, which is how the older filters take it. */
  text(column: Column): string | null {
    const value = this.value(column);
    return value === null ? null : String(value);
  }

  /** Starts and ends on, just beside or well away from the time of a row. */
  interval(): string {
    const { times, spanMillis } = this.table;
    const edges = this.list(2, 2, () => this.pick(times) + this.pick([0, 0, 1, -1, spanMillis, -spanMillis]));
    return edges
      .sort((a, b) => a - b)
      .map((millis) => new Date(millis).toISOString())
      .join('/');
  }
}
