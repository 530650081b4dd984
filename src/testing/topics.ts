/** Topics in memory, each with one partition, and how far each supervisor has read them. A change makes a new value. */
import { sumOf } from '../base/collections.js';
import type { RowAccount } from '../ingest/report.js';

/** The messages of one call of `produce`. */
export interface Batch {
  readonly topic: string;
  readonly firstOffset: number;
  readonly messages: readonly string[];
  readonly bytes: number;
  /** When they were produced. */
  readonly time: number;
}

export interface Reader {
  /** What it was reading when it came this far. */
  readonly source: string;
  /** The offset of the next message. A topic that is absent is read from its start. */
  readonly offsets: ReadonlyMap<string, number>;
  /** Of all that it has read. */
  readonly totals: { readonly rows: RowAccount; readonly bytesRead: number };
}

export class Topics {
  static readonly NONE = new Topics([], new Map(), new Map());

  private constructor(
    /** Oldest first. */
    private readonly batches: readonly Batch[],
    /** The offset that each topic's next message gets. */
    readonly ends: ReadonlyMap<string, number>,
    /** By the id of the supervisor. As in Druid, one outlasts its supervisor, so a new one continues from there. */
    readonly readers: ReadonlyMap<string, Reader>,
  ) {}

  get bytes(): number {
    return sumOf(this.batches, ({ bytes }) => bytes);
  }

  withMessages(topic: string, messages: readonly string[], time: number): Topics {
    const firstOffset = this.ends.get(topic) ?? 0;
    const batch = { topic, firstOffset, messages, bytes: sumOf(messages, (text) => Buffer.byteLength(text)), time };
    const ends = new Map(this.ends).set(topic, firstOffset + messages.length);
    return new Topics([...this.batches, batch], ends, this.readers);
  }

  withReader(id: string, reader: Reader): Topics {
    return new Topics(this.batches, this.ends, new Map(this.readers).set(id, reader));
  }

  /** What the supervisor `id` has yet to read of the topics that it `reads`, oldest first. */
  unread(id: string, reads: (topic: string) => boolean): Batch[] {
    const offsets = this.readers.get(id)?.offsets;
    return this.batches.flatMap((batch) => {
      const skipped = Math.max(0, (offsets?.get(batch.topic) ?? 0) - batch.firstOffset);
      if (skipped >= batch.messages.length || !reads(batch.topic)) return [];
      return [{ ...batch, firstOffset: batch.firstOffset + skipped, messages: batch.messages.slice(skipped) }];
    });
  }

  /** Forgets the oldest of the batches that are `done` with, until at most `mostBytes` are left. */
  trimmed(mostBytes: number, isDone: (batch: Batch) => boolean): Topics {
    let excess = this.bytes - mostBytes;
    const kept = this.batches.filter((batch) => {
      if (excess <= 0 || !isDone(batch)) return true;
      excess -= batch.bytes;
      return false;
    });
    return new Topics(kept, this.ends, this.readers);
  }
}
