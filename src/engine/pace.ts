/** One row of an expression can take a nanosecond or a second, so the rows between checkpoints follow the clock. */

const FIRST_ROWS = 8;
/** This bounds the delay when slow rows come after quick ones. */
const MOST_ROWS = 2 ** 13;
const FACTOR = 4;
const TARGET_MILLIS = 5;

export class Pace {
  private rows = FIRST_ROWS;
  private startedAt?: number;

  /** Gives the number of rows to do before `stop`. */
  start(): number {
    this.startedAt = performance.now();
    return this.rows;
  }

  stop(): void {
    if (this.startedAt === undefined) return;
    const isQuick = performance.now() - this.startedAt < TARGET_MILLIS;
    this.rows = isQuick ? Math.min(MOST_ROWS, this.rows * FACTOR) : Math.ceil(this.rows / FACTOR);
  }
}
