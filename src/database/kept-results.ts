/** The rows of the latest SELECT tasks. They are in memory only, so that no row outlives its datasource on disk. */
import { sumOf } from '../base/collections.js';

/** The newest result stays whatever its size. */
const MOST_CHARACTERS_KEPT = 2 ** 26;
const MOST_RESULTS_KEPT = 1000;

export interface KeptResult {
  /** Each is the text of a JSON array. */
  readonly rows: readonly string[];
  readonly characters: number;
}

export class KeptResults {
  /** Oldest first. */
  private byTaskId = new Map<string, KeptResult>();

  add(taskId: string, rows: readonly string[]): void {
    const result = { rows, characters: sumOf(rows, (row) => row.length) };
    let total = sumOf([...this.byTaskId.values(), result], ({ characters }) => characters);
    for (const [id, { characters }] of this.byTaskId) {
      if (total <= MOST_CHARACTERS_KEPT && this.byTaskId.size < MOST_RESULTS_KEPT) break;
      this.byTaskId.delete(id);
      total -= characters;
    }
    this.byTaskId.set(taskId, result);
  }

  list(): ReadonlyMap<string, KeptResult> {
    return new Map(this.byTaskId);
  }

  replaceAll(results: ReadonlyMap<string, KeptResult>): void {
    this.byTaskId = new Map(results);
  }

  find(taskId: string): KeptResult | undefined {
    return this.byTaskId.get(taskId);
  }
}
