/**
 * The columns that a scan computes for its answer. Each row shows the values and types of its own segment, so where
 * rows of segments with different schemas are sorted together, each schema has columns of its own.
 */
import { type ColumnType, internalName, TIME_COLUMN } from '../base/types.js';
import type { NamedExpr } from '../engine/plan.js';
import { column, type Expr } from '../expression/expr.js';
import { asLoaded, nullLike } from '../expression/functions/declared-type.js';
import type { VirtualColumn } from '../expression/virtual-column.js';
import { ownTypesName } from '../segment/own-types.js';
import type { Snapshot } from '../store/store.js';
import type { Piece, Source } from './source.js';

export interface ShownColumn {
  readonly name: string;
  readonly values: NamedExpr;
  /** The column whose type the signature reports, which can be `values`. Absent if the segment lacks this column. */
  readonly typed?: NamedExpr;
}

interface Request {
  /** Empty for all. */
  readonly columns: readonly string[];
  readonly virtualColumns: readonly VirtualColumn[];
}

export class ScanColumns {
  private readonly byPack = new Map<string | undefined, readonly ShownColumn[]>();
  private readonly bySchema = new Map<string, readonly ShownColumn[]>();

  constructor(
    private readonly request: Request,
    private readonly source: Source,
    private readonly snapshot: Snapshot,
  ) {}

  of(piece: Piece): readonly ShownColumn[] {
    return this.byPack.getOrInsertComputed(piece.segment?.pack, () => {
      const pack = piece.segment && this.snapshot.packOf(piece.segment);
      const mixed = pack?.provenance.mixed ?? [];
      const schema = JSON.stringify([pack?.columns.map(({ name, type }) => [name, type]), mixed]);
      return this.bySchema.getOrInsertComputed(schema, () => {
        const storedTypes = new Map(pack?.columns.map(({ name, type }) => [name, type]));
        const types = new Map(this.source.columnsOf(piece).map((name) => [name, storedTypes.get(name)]));
        return this.columnsFor(types, mixed);
      });
    });
  }

  private columnsFor(types: ReadonlyMap<string, ColumnType | undefined>, mixed: readonly string[]): ShownColumn[] {
    const { columns, virtualColumns } = this.request;
    const virtuals = new Map(virtualColumns.map((virtual) => [virtual.name, virtual]));
    const existing = new Map(types).set(TIME_COLUMN, 'LONG');
    // Each comes after those that it reads, so one that filters an absent column is absent too.
    for (const { name, isAbsent } of virtualColumns) {
      if (isAbsent?.(existing)) existing.delete(name);
      else existing.set(name, undefined);
    }
    const named = (label: string, expr: Expr) => ({
      name: internalName(`schema ${this.bySchema.size} ${label}`),
      expr,
    });
    return [...new Set(columns.length > 0 ? columns : [...types.keys(), ...virtuals.keys()])].map((name) => {
      const virtual = virtuals.get(name);
      const isMixed = !virtual && mixed.includes(name);
      const shown = isMixed ? asLoaded(column(name), column(ownTypesName(name))) : virtual?.shown;
      const values = named(`values of ${name}`, shown ?? column(name));
      if (!existing.has(name)) return { name, values };
      return { name, values, typed: shown ? named(`type of ${name}`, nullLike(column(name))) : values };
    });
  }
}
